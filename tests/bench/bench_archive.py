"""The .reel archive: its size, the cost of writing and reading it, seeking, and memory."""

import json
import statistics
import subprocess
from pathlib import Path

from harness import CAPTURES, LARGE_CAPTURES, Bench, Table, peak_megabytes, seconds, seconds_in_turn

INTERVALS = dict(zip(CAPTURES, ["10us", "1ms", "100us", "1ms"], strict=True))
CHURN_SAMPLES = 100_000_000

# Prints the nanoseconds that CPython's BinaryWriter takes for each of a capture's first samples.
CPYTHON_WRITER = """
import sys, time, _remote_debugging
from profiling.sampling.binary_reader import BinaryReader

class Keeper(list):
    def collect(self, interpreters, times):
        if len(self) < 200_000:
            self.extend((interpreters, each) for each in times)

samples = Keeper()
with BinaryReader(sys.argv[1]) as reader:
    reader.replay_samples(samples)
writer = _remote_debugging.BinaryWriter(sys.argv[2], 1000, 0, compression=1)
write = writer.write_sample
start = time.perf_counter_ns()
for interpreters, each in samples:
    write(interpreters, each)
writer.finalize()
print((time.perf_counter_ns() - start) / len(samples))
"""


# Prints the samples a second that CPython's reader gives a collector that does nothing.
CPYTHON_READER = """
import sys, time
from profiling.sampling.binary_reader import BinaryReader

class Empty:
    def collect(self, interpreters, times):
        pass

start = time.perf_counter()
with BinaryReader(sys.argv[1]) as reader:
    count = reader.replay_samples(Empty())
print(count / (time.perf_counter() - start))
"""


def number(*command: str | Path) -> float:
    return float(subprocess.check_output([str(word) for word in command]))


def overall(bench: Bench, nanoseconds: list[float]) -> float:
    """The cost of a sample over all the captures, from its cost in each."""
    facts = (
        subprocess.check_output([bench.program, "info", "--json", bench.capture(name)])
        for name in CAPTURES
    )
    return statistics.fmean(nanoseconds, [json.loads(text)["samples"] for text in facts])


def helper(bench: Bench) -> Path:
    return bench.build / "tests" / "bench_archive"


def sizes(bench: Bench) -> Table:
    kinds = ["fast", "default", "max", "times rounded", "a flush a second"]
    table = Table(
        "Archive size: times smaller than CPython's file", ["Capture", "Bytes at default", *kinds]
    )
    ratios = []
    for name in CAPTURES:
        capture = bench.capture(name)
        files = [bench.convert(capture, f"{level}.reel", "--level", level) for level in kinds[:3]]
        files.append(bench.convert(capture, "rounded.reel", "--time-resolution", INTERVALS[name]))
        files.append(bench.scratch / "flushed.reel")
        number(helper(bench), "flushed", capture, files[-1])
        ratios.append([capture.stat().st_size / file.stat().st_size for file in files])
        table.add(name, f"{files[1].stat().st_size:,}", *(f"{r:.2f}" for r in ratios[-1]))
    fast, default, *rest = (
        f"{statistics.geometric_mean(each):.2f}" for each in zip(*ratios, strict=True)
    )
    table.add("geometric mean", "", fast, f"**{default}**", *rest)
    return table


def reading(bench: Bench) -> Table:
    table = Table("pstats from an archive", ["Capture", "From .bin", "From .reel", "Ratio"])
    for name in CAPTURES:
        paths = bench.capture(name), bench.convert(bench.capture(name), "read.reel")
        before, after = seconds_in_turn(
            [[bench.program, "convert", path, "-f", "pstats"] for path in paths]
        )
        table.add(name, f"{before * 1e3:.1f} ms", f"{after * 1e3:.1f} ms", f"{after / before:.2f}")
    return table


def counting(bench: Bench) -> Table:
    header = ["Capture", "A counting collector, from .reel", "CPython, an empty collector"]
    table = Table("Replay: million samples a second", header)
    ours, theirs = [], []
    for name in CAPTURES:
        ours.append(number(helper(bench), "count", bench.convert(bench.capture(name), "read.reel")))
        theirs.append(1e9 / number(bench.python, "-c", CPYTHON_READER, bench.capture(name)))
        table.add(name, f"{1e3 / ours[-1]:.0f}", f"{1e3 / theirs[-1]:.2f}")
    table.add(
        "all four", f"{1e3 / overall(bench, ours):.0f}", f"{1e3 / overall(bench, theirs):.2f}"
    )
    return table


def writing(bench: Bench) -> Table:
    header = ["Capture", "By id", "By names", "CPython's BinaryWriter"]
    table = Table("Writing at `fast`: nanoseconds a sample", header)
    costs = []
    for name in CAPTURES:
        capture = bench.capture(name)
        ours = [number(helper(bench), way, capture) for way in ("ids", "names")]
        theirs = number(bench.python, "-c", CPYTHON_WRITER, capture, bench.scratch / "theirs.bin")
        costs.append([*ours, theirs])
        table.add(name, *(f"{ns:,.0f}" for ns in costs[-1]))
    table.add(
        "all four", *(f"{overall(bench, list(way)):,.0f}" for way in zip(*costs, strict=True))
    )
    return table


def seeking(bench: Bench) -> Table:
    header = ["Capture, repeated", "Samples", "The hour", "One second", "Ratio"]
    table = Table("One second out of an hour, as collapsed stacks (mean of five places)", header)
    for name in LARGE_CAPTURES:
        archive = bench.scratch / "hour.reel"
        samples = number(helper(bench), "hour", bench.capture(name), archive)
        command: list[str | Path] = [bench.program, "convert", archive, "-f", "collapsed"]
        whole = seconds(command, runs=3)
        part = statistics.mean(
            seconds([*command, "--from", f"{start}s", "--to", f"{start + 1}s"])
            for start in range(500, 3600, 739)
        )
        times = f"{whole * 1e3:.0f} ms", f"{part * 1e3:.1f} ms"
        table.add(name, f"{samples:,.0f}", *times, f"1/{whole / part:.0f}")
    return table


def memory(bench: Bench) -> Table:
    table = Table(f"{CHURN_SAMPLES:,} samples, no two with the same stack", ["Step", "Peak RSS"])
    archive = bench.scratch / "churn.reel"
    written = peak_megabytes([helper(bench), "churn", str(CHURN_SAMPLES), archive])
    table.add("write", f"{written:.0f} MB")
    table.add("read (`verify`)", f"{peak_megabytes([bench.program, 'verify', archive]):.0f} MB")
    return table


def run(bench: Bench) -> list[Table]:
    return [
        sizes(bench),
        reading(bench),
        counting(bench),
        writing(bench),
        seeking(bench),
        memory(bench),
    ]
