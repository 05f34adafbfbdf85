import shutil
import subprocess

import pytest

from helpers import BUILD, DEMO, ROOT, shell, tool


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
        export CMAKE_BUILD_TYPE=None  # what is built here need not be fast, only soon done
        prefix={prefix} libraries={libraries} examples={ROOT}/tests/examples
    """
    return lambda script: shell(setup + script, tmp_path)


@pytest.fixture(scope="session")
def git_url(tmp_path_factory):
    """A repository of the tree as it is now, committed or not."""
    folder = tmp_path_factory.mktemp("origin")
    for name in ("format", "reader", "writer", "convert", "spec", "tests/data", "tests/examples"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("CMakeLists.txt", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    identity = "-c user.name=test -c user.email=test@example.invalid"
    shell(f"{tool('git')} init -q -b main; git add .; git {identity} commit -q -m tree", folder)
    return folder.as_uri()
