"""Our results beside those of CPython 3.15's own replay."""

import json
import re
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from helpers import DATA, DEMO, collapsed, corpus, info, run, tool, top

CAPTURES = [DEMO, *sorted(DATA.glob("tachyon/[det]*.bin")), *corpus("tachyon/*.bin")]
NAMES = DATA / "tachyon/names.bin"
each_capture = pytest.mark.parametrize("capture", [*CAPTURES, NAMES])


def cpython(*arguments):
    command = [tool("python3.15"), "-m", "profiling.sampling", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, check=True).stdout.decode()


def both(tmp_path, capture, flag):
    cpython("replay", flag, "-o", tmp_path / "theirs", capture)
    run("replay", flag, "-o", tmp_path / "ours", capture)
    return (tmp_path / "ours").read_bytes(), (tmp_path / "theirs").read_bytes()


@each_capture
def test_collapsed(tmp_path, capture):
    ours, theirs = both(tmp_path, capture, "--collapsed")
    merged = Counter()
    for stack, count in re.findall(r"(?s)(tid:.*?) (\d+)\n(?=tid:|\Z)", theirs.decode()):
        merged[stack] += int(count)
    assert sum(merged.values()) == sum(collapsed(capture).values())
    # CPython escapes nothing, so lines with torn or hostile names cannot be the same.
    plain = [
        f"{stack} {count}"
        for stack, count in sorted(merged.items(), key=lambda item: (-item[1], item[0]))
        if re.fullmatch(r"tid:\d+(;(<\w+>|[^;:]+:[^;:]+:-?\d+))+", stack) and stack.isprintable()
    ]
    assert len(plain) >= len(merged) * (0.4 if capture == NAMES else 0.99)
    wanted = set(plain)
    assert [line for line in ours.decode().split("\n") if line in wanted] == plain


@each_capture
def test_sampled_pstats(tmp_path, capture):
    both(tmp_path, capture, "--pstats")
    script = (
        "import marshal as m; print(m.load(open('ours', 'rb')) == m.load(open('theirs', 'rb')))"
    )
    assert subprocess.check_output([tool("python3.15"), "-c", script], cwd=tmp_path) == b"True\n"


@each_capture
def test_jsonl(tmp_path, capture):
    ours, theirs = (
        [{**json.loads(line), "run_id": None} for line in text.splitlines()]
        for text in both(tmp_path, capture, "--jsonl")
    )
    assert ours == theirs


@each_capture
def test_cpython_reads_what_we_write(tmp_path, capture):
    run("convert", capture, "-o", tmp_path / "direct.bin", "-o", tmp_path / "a.reel")
    run("convert", tmp_path / "a.reel", "-o", tmp_path / "archived.bin", "--compression", "none")
    files = [capture, tmp_path / "direct.bin", tmp_path / "archived.bin"]
    command = [tool("python3.15"), Path(__file__).with_name("digest.py"), *files]
    lines = subprocess.check_output(command, text=True).splitlines()
    assert lines == lines[:1] * 3
    assert int(lines[0].split()[0]) == info(capture)["samples"]


SORTS = ["nsamples", "tottime", "cumtime", "sample-pct", "cumul-pct", "nsamples-cumul", "name"]
TABLES = [(DEMO, ["--sort", name, "--limit", "400"]) for name in SORTS]
TABLES += [(DEMO, flags) for flags in (["--no-summary"], ["-l", "0"], ["--limit=-3"])]
TABLES += [(capture, []) for capture in CAPTURES if isinstance(capture, Path)]


@pytest.mark.parametrize(("capture", "flags"), TABLES)
def test_the_table(capture, flags):
    theirs = re.sub(r"(  Compression:.*\n).*\n", r"\1", cpython("replay", capture, *flags))
    assert run("replay", capture, *flags).text == theirs


def record(directory, rate, script, *arguments, flags=()):
    output = directory / "out" / "capture.bin"
    output.parent.mkdir(parents=True)
    (directory / "app.py").write_text(script)
    cpython("run", "--binary", "-r", rate, "-o", output, *flags, directory / "app.py", *arguments)
    return output


WORKLOAD = """
import sys, time
def usual(): time.sleep(float(sys.argv[2]))
def unusual(): time.sleep(float(sys.argv[2]))
globals()[sys.argv[1]]()
"""
FOCUS = ["--focus", "usual$"]


def record_function(directory, rate, function):
    """A capture with a hundred samples in the function, however few a busy machine lets through."""
    for attempt in range(8):
        capture = record(directory / str(attempt), rate, WORKLOAD, function, 0.6 * 2**attempt)
        if top(capture, *FOCUS)["samples"] >= 100:
            return capture
    raise AssertionError(f"the recorder never sees {function}")


def test_the_gate_on_fresh_recordings(tmp_path):
    """Behind the focus, one function has all of each capture, so timing cannot move a share."""
    gate = [*FOCUS, "--fail-above", "50"]
    base = record_function(tmp_path / "one", "1khz", "usual")
    run("diff", base, record_function(tmp_path / "two", "250hz", "usual"), *gate)
    changed = record_function(tmp_path / "three", "250hz", "unusual")
    assert "unusual grew" in run("diff", base, changed, *gate, status=4).errors


FAMILY = """
import subprocess, sys, time
def parent_work(): subprocess.run([sys.executable, __file__, "child"])
def child_work(): time.sleep(3)
child_work() if sys.argv[1:] else parent_work()
time.sleep(0 if sys.argv[1:] else 1)
"""


def test_the_files_of_a_subprocess_recording_merge(tmp_path):
    output = record(tmp_path / "run", "1khz", FAMILY, flags=["--subprocesses"])
    files = list(output.parent.iterdir())
    report = top(output.parent)
    assert len(files) == 2
    assert {"parent_work", "child_work"} <= {row["name"] for row in report["rows"]}
    assert report["samples"] == sum(top(path)["samples"] for path in files)
