"""Programs written against a release keep working, and so do the manual's examples."""

import re
import shutil
import subprocess
import sys

import pytest

from helpers import DEMO, ROOT

IS_NEWEST = sys.version_info >= (3, 15)


def run_python(folder, *words):
    result = subprocess.run([sys.executable, *words], cwd=folder, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize("program", sorted(ROOT.glob("tests/abi/v*/program.py")))
def test_old_programs_run(tmp_path, program):
    shown = run_python(tmp_path, program, "record" if IS_NEWEST else "tables")
    assert shown == f"{program.parent.name} 1\n"


@pytest.mark.parametrize("page", [ROOT / "README.md", ROOT / "spec/python.md"])
def test_the_manuals_examples_run(tmp_path, page):
    shutil.copy(DEMO, tmp_path / "profile.bin")
    examples = re.findall(r"(?ms)^```python\n(.*?)^```", page.read_text())
    assert examples
    for example in examples:
        run_python(tmp_path, "-c", example)
