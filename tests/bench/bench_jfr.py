"""Folding a JFR recording, against the JDK's `jfr print`."""

import gzip

from harness import Bench, Command, Table, peak_megabytes, seconds_in_turn

NAME = "async-profiler.jfr"


def run(bench: Bench) -> list[Table]:
    path = bench.scratch / NAME
    path.write_bytes(gzip.decompress((bench.corpus / "jfr" / f"{NAME}.gz").read_bytes()))
    # All but a few of its samples are of the wall clock.
    fold: Command = [bench.program, "convert", path, "--metric", "wall", "-f", "collapsed"]
    peer: Command = ["jfr", "print", "--events", "jdk.ExecutionSample", path]
    ours, theirs = seconds_in_turn([fold, peer], runs=11)
    table = Table(
        "A JFR recording",
        ["File", "MB", "`jfr print`, s", "stackreel, ms", "Times faster", "Peak RSS, MB"],
    )
    figures = [f"{theirs:.2f}", f"{ours * 1000:.1f}", f"{theirs / ours:.0f}"]
    table.add(NAME, f"{path.stat().st_size / 1e6:.1f}", *figures, f"{peak_megabytes(fold):.0f}")
    return [table]
