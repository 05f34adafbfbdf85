"""What each filter adds to the time of `top`."""

from harness import LARGE_CAPTURES, Bench, Command, Table, seconds_in_turn

FILTERS = [
    "--state running",
    "--from 5s --to 25s",
    "--focus run",
    "--ignore wait",
    "--hide ^_",
    "--app",
    "--no-lines --merge-threads --strip-prefix /opt",
    "--reverse",
    "--skip 10%",
]


def run(bench: Bench) -> list[Table]:
    table = Table("What filters add to `top`", ["Filter", *LARGE_CAPTURES])
    columns = []
    for capture in LARGE_CAPTURES:
        top: Command = [bench.program, "top", bench.capture(capture)]
        plain, *filtered = seconds_in_turn([top, *([*top, *words.split()] for words in FILTERS)])
        columns.append([f"{taken / plain - 1:+.0%}" for taken in filtered])
    for words, *cells in zip(FILTERS, *columns, strict=True):
        table.add(f"`{words}`", *cells)
    return [table]
