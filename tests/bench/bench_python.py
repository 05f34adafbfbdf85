"""The Python package beside CPython's own reader and recorder."""

import json
import os
import signal
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

from harness import LARGE_CAPTURES, Bench, Table
from package import SCRIPTS, output, python

WORKLOAD = SCRIPTS / "workload.py"
RECORD = ["-m", "stackreel", "record", "-r", "10khz"]
# BENCH_RECORDER_SECONDS=600 shows that its memory stays flat.
LONG_SECONDS = int(os.environ.get("BENCH_RECORDER_SECONDS", "10"))


def replays(bench: Bench) -> Table:
    table = Table(
        "Into an empty Python collector",
        ["Capture", "CPython, ms", "stackreel, ms", "Times faster"],
    )
    ratios = []
    for name in LARGE_CAPTURES:
        command = python("315", SCRIPTS / "replay.py", bench.capture(name))
        theirs, ours = map(float, output(command).split())
        ratios.append(theirs / ours)
        table.add(name, f"{theirs * 1e3:.0f}", f"{ours * 1e3:.0f}", f"{ratios[-1]:.1f}")
    table.add("Geometric mean", "", "", f"**{statistics.geometric_mean(ratios):.1f}**")
    return table


def describe(bench: Bench, path: Path) -> Any:
    command = [str(bench.program), "info", "--json", str(path)]
    return json.loads(subprocess.run(command, capture_output=True, check=False).stdout)


def rates(bench: Bench) -> Table:
    table = Table("Recording", ["Asked", "CPython --binary, Hz", "stackreel, Hz", "Share"])
    path = bench.scratch / "recording"
    recorders = [["-m", "profiling.sampling", "run", "--binary"], RECORD[:3]]

    def rate(recorder: list[str], asked: str) -> float:
        try:
            output(python("315", *recorder, "-r", asked, "-o", path, WORKLOAD, "2"))
        except RuntimeError as failure:
            # CPython's own recorder dies when a torn read gives it a name that is not Unicode.
            if recorder is recorders[0] and "UnicodeEncodeError" in str(failure):
                return rate(recorder, asked)
            raise
        return float(describe(bench, path)["attempts_per_second"])

    for asked in ("10khz", "1000khz"):
        rounds = [[rate(recorder, asked) for recorder in recorders] for _ in range(9)]
        theirs, ours = (statistics.median(each) for each in zip(*rounds, strict=True))
        table.add(asked, f"{theirs:,.0f}", f"{ours:,.0f}", f"{ours / theirs:.1%}")
    return table


def resident_megabytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6


def killed(bench: Bench) -> Table:
    path = bench.scratch / "killed.reel"
    command = python("315", *RECORD, "-o", path, WORKLOAD, str(LONG_SECONDS + 10))
    with subprocess.Popen([str(word) for word in command], stdout=subprocess.PIPE) as recorder:
        assert recorder.stdout
        program = int(recorder.stdout.readline())
        start = time.monotonic()
        sizes = []
        for step in range(1, 101):
            time.sleep(max(0, start + LONG_SECONDS * step / 100 - time.monotonic()))
            sizes.append(resident_megabytes(recorder.pid))
        recorder.kill()
        os.kill(program, signal.SIGKILL)
    table = Table(
        "A recorder that is killed, at 10 kHz",
        ["Killed after, s", "Left in the file, s", "Peak MB, first half", "Peak MB, second half"],
    )
    facts = describe(bench, path)
    left = (facts["last_sample_ns"] - facts["first_sample_ns"]) / 1e9
    table.add(str(LONG_SECONDS), f"{left:.2f}", f"{max(sizes[:50]):.0f}", f"{max(sizes[50:]):.0f}")
    return table


def run(bench: Bench) -> list[Table]:
    return [replays(bench), rates(bench), killed(bench)]
