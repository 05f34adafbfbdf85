"""This build and an earlier one, taking turns. It needs --previous."""

import statistics
from pathlib import Path

import workloads
from bench_fleet import copy_files
from bench_fresh import record
from bench_replay import FORMATS
from harness import Bench, Command, Table, seconds_in_turn


def run(bench: Bench) -> list[Table]:
    if not bench.previous:
        return []
    programs = [bench.previous, bench.program]
    header = ["Work", "Earlier build, ms", "This one, ms", "Times as fast"]
    table = Table("Against an earlier build", header)

    def add(name: str, words: Command, runs: int, output: Path | None = None) -> float:
        old, new = seconds_in_turn([[program, *words] for program in programs], runs, output)
        table.add(name, f"{old * 1e3:.1f}", f"{new * 1e3:.1f}", f"{old / new:.2f}")
        return old / new

    folder = copy_files(bench)
    add("`top` on 1,200 Go profiles", ["top", folder], 61)
    add("The same with `--jobs 1`", ["top", folder, "--jobs", "1"], 31)
    output = bench.scratch / "output"
    ratios = [
        add(f"{capture.stem}, {name}", ["replay", f"--{name}", "-o", output, capture], 201, output)
        for capture in (record(bench, workload) for workload in workloads.WORKLOADS)
        for name in FORMATS
    ]
    table.add("Fresh captures: geometric mean", "", "", f"{statistics.geometric_mean(ratios):.2f}")
    return [table]
