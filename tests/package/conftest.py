import shutil
import subprocess

import pytest

from helpers import BUILD, DEMO, ROOT, shell


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """An installed tree, moved after installing, because it must work from anywhere."""
    folder = tmp_path_factory.mktemp("install")
    subprocess.run(["cmake", "--install", BUILD, "--prefix", folder / "first"], check=True)
    return (folder / "first").rename(folder / "moved")


@pytest.fixture
def user(tmp_path, prefix):
    """Runs a script as a user of the installed tree, in a directory that holds profile.bin."""
    shutil.copy(DEMO, tmp_path / "profile.bin")
    (libraries,) = (path.parent for path in prefix.glob("**/libstackreel.so"))
    setup = f"""
        export PATH={prefix}/bin:$PATH PKG_CONFIG_PATH={libraries}/pkgconfig
        export LD_LIBRARY_PATH={libraries} CMAKE_PREFIX_PATH={prefix}
        prefix={prefix} libraries={libraries} examples={ROOT}/tests/examples
    """
    return lambda script: shell(setup + script, tmp_path)
