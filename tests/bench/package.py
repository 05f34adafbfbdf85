"""The Python package for the benchmarks that need it, built as `tests/python/run` builds it."""

import functools
import subprocess
from pathlib import Path

from harness import Command

ROOT = Path(__file__).resolve().parent.parent.parent
SCRIPTS = Path(__file__).resolve().parent / "python"


@functools.cache
def _build() -> None:
    script = ". convert/packaging/setup.sh; . tests/setup.sh"
    script += "; install_python_environments; build_python_package"
    subprocess.run(["bash", "-ec", f'root="$PWD"; {script}'], cwd=ROOT, check=True)


def python(version: str, *words: str | Path) -> Command:
    """A command for "315", or for "311", which has the data libraries."""
    _build()
    program = ROOT / ".cache" / f"python{version}/bin/python"
    return ["env", f"PYTHONPATH={ROOT}/build-python/site", program, "-B", *words]


def output(command: Command) -> str:
    words = [str(word) for word in command]
    result = subprocess.run(words, check=False, capture_output=True, text=True)
    if result.returncode:
        raise RuntimeError(f"{' '.join(words)} exited with {result.returncode}:\n{result.stderr}")
    return result.stdout
