"""Many small Go profiles on one core: against gunzip, and against go tool pprof."""

import shutil

from harness import Bench, Table, seconds_in_turn

COPIES = 20


def run(bench: Bench) -> list[Table]:
    folder = bench.scratch / "fleet"
    folder.mkdir()
    for number, path in enumerate(sorted(bench.corpus.glob("fleet/**/*.pb.gz")) * COPIES):
        shutil.copyfile(path, folder / f"{number:04}.pb.gz")
    files = sorted(folder.iterdir())
    commands = {
        "`stackreel top --jobs 1`": [bench.program, "top", folder, "--jobs", "1"],
        "`gzip -t`": ["gzip", "-t", *files],
        "`go tool pprof -top`": ["go", "tool", "pprof", "-top", "-symbolize=none", *files],
    }
    times = seconds_in_turn(list(commands.values()), runs=5)
    table = Table(f"{len(files):,} Go profiles", ["Command", "Seconds", "Times stackreel's"])
    for name, taken in zip(commands, times, strict=True):
        table.add(name, f"{taken:.2f}", f"{taken / times[0]:.1f}")
    return [table]
