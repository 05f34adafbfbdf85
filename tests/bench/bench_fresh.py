"""The same as the replay benchmark, on captures that are recorded on the spot. Needs no corpus."""

import subprocess
from pathlib import Path

import workloads
from bench_replay import compare
from harness import Bench, Command, Table

SECONDS = "10"
TRIES = 4  # CPython's recorder sometimes fails by itself


def record(bench: Bench, name: str) -> Path:
    output = bench.scratch / f"{name}.bin"
    flags = ["--binary", "--all-threads", "-r", "40khz", "-d", SECONDS]
    words: Command = [bench.python, "-m", "profiling.sampling", "run", *flags, "-o", output]
    for _ in range(TRIES):
        result = subprocess.run([*words, workloads.__file__, name], capture_output=True, text=True)
        if result.returncode == 0:
            return output
    raise RuntimeError(f"CPython could not record {name}: {result.stderr}")


def run(bench: Bench) -> list[Table]:
    captures = [record(bench, name) for name in workloads.WORKLOADS]
    return [compare(bench, "Against CPython's replay, on fresh captures", captures)]
