"""How often each gate fails simulated code that is unchanged, and code that got slower."""

from harness import Bench, Table
from simulation import Program, Trials, record

VARIATIONS = [0.02, 0.05, 0.1]
CAPTURES = 400  # of each program, from which the trials draw
TRIALS = 400
CASES = [
    ("unchanged", "--fail-growth 10", 5),
    ("20% slower", "--fail-growth 10", 5),
    ("unchanged", "--fail-growth 0", 5),
    ("unchanged", "--fail-above 0", 5),
    ("unchanged", "--fail-above 0 --fail-on total", 5),
    ("one function 3 times slower", "--fail-above 1", 5),
    ("unchanged", "--fail-growth 10", 1),
]


def count_failures(bench: Bench, variation: float) -> list[str]:
    programs = {
        "unchanged": Program(variation),
        "20% slower": Program(variation, slowdown=1.2),
        "one function 3 times slower": Program(variation, tenth_slowdown=3),
    }
    captures = {
        name: record(bench.scratch / f"{name} {variation}", program, CAPTURES, seed)
        for seed, (name, program) in enumerate(programs.items())
    }
    failures = [
        Trials(bench.program, bench.scratch, TRIALS, runs).failures(
            captures["unchanged"], captures[code], gate
        )
        for code, gate, runs in CASES
    ]
    return [f"{count / TRIALS:.1%}" for count in failures]


def run(bench: Bench) -> list[Table]:
    titles = [f"Runs vary by {variation:.0%}" for variation in VARIATIONS]
    table = Table("How often a gate fails", ["Code", "Gate", "Captures a side", *titles])
    columns = [count_failures(bench, variation) for variation in VARIATIONS]
    for (code, gate, runs), *cells in zip(CASES, *columns, strict=True):
        table.add(code, f"`{gate}`", str(runs), *cells)
    return [table]
