"""Whole processes beside CPython's replay, each writing a new file."""

import statistics
from pathlib import Path

from harness import LARGE_CAPTURES, Bench, Command, Table, seconds

FORMATS = ["collapsed", "pstats", "flamegraph", "gecko"]
ROUNDS = 3


def compare(bench: Bench, title: str, captures: list[Path]) -> Table:
    table = Table(title, ["Capture", "Format", "CPython, s", "stackreel, ms", "Times faster"])
    output = bench.scratch / "output"
    ratios = []
    for capture in captures:
        for name in FORMATS:
            words: Command = ["replay", f"--{name}", "-o", output, capture]
            peer: Command = [bench.python, "-m", "profiling.sampling", *words]
            rounds = [
                (
                    seconds(peer, runs=1, remove=output),
                    seconds([bench.program, *words], remove=output),
                )
                for _ in range(ROUNDS)
            ]
            theirs, ours = (statistics.median(times) for times in zip(*rounds, strict=True))
            ratios.append(theirs / ours)
            table.add(capture.stem, name, f"{theirs:.2f}", f"{ours * 1e3:.1f}", f"{ratios[-1]:.0f}")
    table.add("Geometric mean", "", "", "", f"**{statistics.geometric_mean(ratios):.0f}**")
    return table


def run(bench: Bench) -> list[Table]:
    return [compare(bench, "Against CPython's replay", [*map(bench.capture, LARGE_CAPTURES)])]
