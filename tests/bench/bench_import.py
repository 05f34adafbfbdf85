"""Reading perf script: speed against wc -l, memory from a pipe, and the archive's size."""

import subprocess
from pathlib import Path

from harness import Bench, Table, peak_megabytes, seconds


def piped_megabytes(bench: Bench, text: Path, copies: int, archive: Path) -> float:
    with subprocess.Popen(["cat", *[text] * copies], stdout=subprocess.PIPE) as cat:
        assert cat.stdout
        return peak_megabytes([bench.program, "convert", "-", "-o", archive], cat.stdout.fileno())


def run(bench: Bench) -> list[Table]:
    packed = bench.corpus / "perf" / "sympy-native.txt.zst"
    text = bench.scratch / "sympy-native.txt"
    subprocess.run(["zstd", "-dq", packed, "-o", text], check=True)
    folded = bench.convert(text, "sympy-native.folded")

    speed = Table("Folding to collapsed stacks", ["Input", "MB", "Seconds", "Times `wc -l`"])
    for path in (text, folded):
        counting = seconds(["wc", "-l", path])
        folding = seconds([bench.program, "convert", path, "-f", "collapsed", "-o", "/dev/null"])
        size = path.stat().st_size / 1e6
        ratio = f"{folding / counting:.1f}"
        speed.add(
            path.name, f"{size:.0f}", f"{folding:.3f}", f"**{ratio}**" if path == text else ratio
        )

    piped = Table(
        "From a pipe into .reel", ["Input", "Peak RSS, MB", "Archive, KB", "Of the text's .zst"]
    )
    for copies in (1, 10):
        archive = bench.scratch / f"{copies}.reel"
        peak = piped_megabytes(bench, text, copies, archive)
        size = archive.stat().st_size
        share = size / (copies * packed.stat().st_size)
        piped.add(f"{text.name} x {copies}", f"{peak:.0f}", f"{size / 1e3:.0f}", f"{share:.0%}")
    return [speed, piped]
