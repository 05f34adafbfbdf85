"""From fresh perf.data to a flame graph page, against `perf script` and `samply import`."""

import json
import subprocess
from pathlib import Path

from harness import Bench, Command, Table, peak_megabytes, seconds, seconds_in_turn

LEDGER = Path(__file__).resolve().parent.parent / "data" / "programs" / "ledger.rs"
DWARF = ["--call-graph", "dwarf"]


def record(bench: Bench, name: str, flags: list[str], command: Command, duration: int) -> Path:
    """Stops the command once it has had that many seconds of processor time."""
    data = bench.scratch / name
    limited = f'ulimit -t {duration}; "$@"'
    perf = ["perf", "record", "-q", "-e", "cpu-clock", "-m", "256", "-o", str(data), *flags]
    subprocess.run(
        [*perf, "sh", "-c", limited + "; true", "sh", *map(str, command)],
        cwd=bench.scratch,
        stderr=subprocess.DEVNULL,
        check=True,
    )
    return data


def run(bench: Bench) -> list[Table]:
    ledger = bench.scratch / "ledger"
    rustc: Command = ["rustc", "-O", "-g", "-Cforce-frame-pointers=yes", LEDGER, "-o", ledger]
    seconds(rustc, runs=1)
    forever: Command = [ledger, "1000000"]
    recordings = {
        "Rust, `--call-graph dwarf`": record(bench, "d.data", [*DWARF, "-F4000"], forever, 5),
        "Rust, `-g`": record(bench, "g.data", ["-g", "-F20000"], forever, 11),
        "rustc, `--call-graph dwarf`": record(bench, "r.data", [*DWARF, "-F4000"], rustc, 60),
    }
    peers = ["`wc -l`, s", "`perf script`, s", "`samply import`, s"]
    faster = ["Times `perf script`", "Times samply"]
    speed = Table(
        "perf.data to a flame graph page",
        ["Recording", "Samples", "MB", *peers, "stackreel, s", *faster, "Peak RSS, MB"],
    )
    sizes = Table("perf.data as an archive", ["Recording", "MB", "`zstd -19`, KB", ".reel, KB"])
    for name, data in recordings.items():
        ours: Command = [bench.program, "convert", data, "-o", bench.scratch / "flame.html"]
        samply: Command = ["samply", "import", "--save-only", "-o", bench.scratch / "p.json", data]
        own, other, floor = seconds_in_turn([ours, samply, ["wc", "-l", data]], runs=11)
        # With inlined calls, perf's addr2line needs many minutes for rustc.
        flags = ["--no-inline"] if name.startswith("rustc") else []
        script = seconds(["perf", "script", "-i", data, *flags], runs=1)
        info = [str(bench.program), "info", "--json", str(data)]
        samples = json.loads(subprocess.run(info, capture_output=True, check=True).stdout)[
            "samples"
        ]
        megabytes = f"{data.stat().st_size / 1e6:.0f}"
        times = [f"{floor:.3f}", f"{script:.1f}", f"{other:.2f}", f"{own:.3f}"]
        ratios = [f"{script / own:.0f}", f"{other / own:.1f}"]
        if name == next(iter(recordings)):
            ratios = [f"**{ratio}**" for ratio in ratios]
        speed.add(name, f"{samples:,}", megabytes, *times, *ratios, f"{peak_megabytes(ours):.0f}")
        packed = bench.scratch / "packed.zst"
        seconds(["zstd", "-19", "-T0", "-f", data, "-o", packed], runs=1)
        files = [packed, bench.convert(data, f"{data.stem}.reel")]
        sizes.add(name, megabytes, *(f"{file.stat().st_size / 1e3:,.0f}" for file in files))

    large = record(bench, "large.data", [*DWARF, "-F10000"], forever, 25)
    memory = Table("A large perf.data", ["MB", "stackreel, s", "Peak RSS, MB"])
    convert: Command = [bench.program, "convert", large, "-o", bench.scratch / "flame.html"]
    figures = [f"{seconds(convert, runs=3):.2f}", f"{peak_megabytes(convert):.0f}"]
    memory.add(f"{large.stat().st_size / 1e6:,.0f}", *figures)
    return [speed, sizes, memory]
