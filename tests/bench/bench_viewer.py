"""The size of the HTML pages beside CPython's, and how fast Chromium draws a very large one."""

import gzip
import json
import random
import re
import statistics
import subprocess
import sys
from pathlib import Path

from harness import CAPTURES, Bench, Table, peak_megabytes, seconds

NODES = 1_000_000
FLEET_SIZE = 10_000
SYMPY_WORK = """
from sympy import *
x, y = symbols("x y")
for n in range(1, 5):
    integrate(x**n * exp(x) * sin(x), x)
    series(exp(sin(x)), x, 0, 5 + n)
    factor(expand((x + y + 1) ** (6 + n)))
"""


def size(path: Path) -> int:
    return sum(file.stat().st_size for file in (path.rglob("*") if path.is_dir() else [path]))


def add_sizes(table: Table, bench: Bench, name: str, capture: Path, page: str) -> None:
    theirs = bench.scratch / f"cpython-{capture.stem}-{page}"
    replay = [bench.python, "-m", "profiling.sampling", "replay"]
    seconds([*replay, f"--{page}", "-o", theirs, capture], runs=1)
    ours = size(bench.convert(capture, "page.html", "-f", page))
    kilobytes = (f"{count / 1000:,.0f}" for count in (size(theirs), ours))
    table.add(name, *kilobytes, f"{size(theirs) / ours:.1f}x")


def page_sizes(bench: Bench) -> Table:
    table = Table("Page size", ["Page", "CPython, KB", "stackreel, KB", "Smaller by"])
    for name in CAPTURES:
        add_sizes(table, bench, f"Flame graph of {name}", bench.capture(name), "flamegraph")
    if subprocess.run([bench.python, "-c", "import sympy"], capture_output=True).returncode:
        print(f"no heatmap: {bench.python} cannot import sympy", file=sys.stderr)
        return table
    script, capture = bench.scratch / "work.py", bench.scratch / "sympy.bin"
    script.write_text(SYMPY_WORK)
    record = [bench.python, "-m", "profiling.sampling", "run", "--binary", "--opcodes"]
    seconds([*record, "-o", capture, script], runs=1)
    add_sizes(table, bench, "Heatmap of a fresh SymPy recording", capture, "heatmap")
    return table


def write_tree(path: Path, fan_out: int, functions: int) -> Path:
    """Collapsed stacks that make a full tree of NODES nodes."""
    chance = random.Random(1)
    stacks = [""]
    with path.open("w") as out:
        for node in range(1, NODES + 1):
            parent = (node - 1) // fan_out
            stack = f"{stacks[parent]};work_{node % functions}".lstrip(";")
            if node <= NODES // fan_out:
                stacks.append(stack)
            else:
                out.write(f"{stack} {chance.randint(1, 9)}\n")
    return path


def time_page(page: Path, runs: int) -> list[str]:
    """The first paint, the median zoom and the slowest, in milliseconds."""
    command = ["node", str(Path(__file__).with_name("time_page.js")), str(page)]
    results = [json.loads(subprocess.check_output(command)) for _ in range(runs)]
    zooms = [time for each in results for time in each["zooms"]]
    paint = statistics.median(each["paint"] for each in results)
    return [f"{time:.0f}" for time in (paint, statistics.median(zooms), max(zooms))]


def drawing_times(bench: Bench) -> Table:
    header = [
        "A million stack nodes",
        "Page, MB",
        "First paint, ms",
        "Zoom, ms",
        "Slowest zoom, ms",
    ]
    table = Table("Drawing in Chromium", header)
    for fan_out, functions in [(2, 5000), (10, 50_000)]:
        page = bench.convert(
            write_tree(bench.scratch / "tree.folded", fan_out, functions), "tree.html"
        )
        times = time_page(page, runs=3)
        table.add(
            f"{fan_out} callees each, {functions:,} functions", f"{size(page) / 1e6:.1f}", *times
        )
    return table


def write_fleet(bench: Bench) -> Path:
    """The corpus's Go profiles over and over: 20 hosts, each with a capture every five minutes."""
    chance = random.Random(1)
    originals = []
    for original in sorted(bench.corpus.glob("fleet/*/*/*")):
        # The bytes before and after the value of field 9, time_nanos.
        parts = re.split(rb"(?<=\x48)[\x80-\xff]{8}\x18", gzip.decompress(original.read_bytes()))
        originals.append([gzip.compress(part) for part in parts])
    for index in range(FLEET_SIZE):
        start = (1_797_948_000 + index // 20 * 300) * 10**9
        varint = bytes(
            start >> shift & 127 | (128 if shift < 56 else 0) for shift in range(0, 63, 7)
        )
        tags = f"release=1.{index * 2 // FLEET_SIZE}/host=web-{index % 20}"
        path = bench.scratch / "fleet" / tags / f"{index}.pb.gz"
        path.parent.mkdir(parents=True, exist_ok=True)
        before, after = chance.choice(originals)
        path.write_bytes(before + gzip.compress(varint) + after)
    return bench.scratch / "fleet"


def many_captures(bench: Bench) -> Table:
    header = ["Captures", "Page, MB", "Peak memory, MB", "First paint, ms", "Zoom, ms"]
    table = Table("A page of many captures", [*header, "Slowest zoom, ms"])
    page = bench.scratch / "fleet.html"
    peak = peak_megabytes([bench.program, "convert", write_fleet(bench), "--recursive", "-o", page])
    table.add(f"{FLEET_SIZE:,}", f"{size(page) / 1e6:.1f}", f"{peak:.0f}", *time_page(page, runs=1))
    return table


def run(bench: Bench) -> list[Table]:
    return [page_sizes(bench), drawing_times(bench), many_captures(bench)]
