"""Timing whole processes, and printing the results as Markdown.

Every bench_*.py beside this file has `def run(bench: Bench) -> list[Table]`.
"""

import os
import statistics
import struct
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

Command = Sequence[str | Path]

LARGE_CAPTURES = ["hotloop-100khz", "service-1khz", "symbolic-10khz"]
CAPTURES = [*LARGE_CAPTURES, "symbolic-opcodes"]


@dataclass
class Bench:
    build: Path
    corpus: Path
    python: str  # CPython 3.15
    scratch: Path
    previous: Path | None = None  # the program of an earlier release

    @property
    def program(self) -> Path:
        return self.build / "stackreel"

    def capture(self, name: str) -> Path:
        return self.corpus / "tachyon" / f"{name}.bin"

    def lengthened(self, name: str, times: int) -> Path:
        """A capture with its records repeated: more samples, and the same distinct stacks."""
        data = self.capture(name).read_bytes()
        samples, threads, strings_at, frames_at = struct.unpack_from("<QIQQ", data, 28)
        records = data[64:strings_at]
        added = len(records) * (times - 1)
        counts = struct.pack(
            "<QIQQ", samples * times, threads, strings_at + added, frames_at + added
        )
        footer = struct.pack("<Q16x", len(data) + added)
        output = self.scratch / f"{name}-{times}.bin"
        with output.open("wb") as file:
            file.writelines([data[:28], counts, data[56:64], *[records] * times])
            file.writelines([data[strings_at:-24], footer])
        return output

    def repeated(self, archive: Path, copies: int) -> Path:
        """Joined copies, each with a property of its own so that all of them count."""
        path = self.scratch / f"{archive.stem}-{copies}.reel"
        with path.open("wb") as joined:
            for copy in range(copies):
                words: Command = ["convert", archive, "--meta", f"copy={copy}", "-f", "reel"]
                subprocess.run(
                    [self.program, *words], stdout=joined, stderr=subprocess.DEVNULL, check=True
                )
        return path

    def convert(self, source: Path, name: str, *flags: str) -> Path:
        """Converts into the scratch directory."""
        output = self.scratch / name
        seconds([self.program, "convert", source, "-o", output, *flags], runs=1, remove=output)
        return output


@dataclass
class Table:
    title: str
    header: list[str]
    rows: list[list[str]] = field(default_factory=list)

    def add(self, *cells: str) -> None:
        self.rows.append(list(cells))

    def markdown(self) -> str:
        lines = [self.header, ["---"] + ["---:"] * (len(self.header) - 1), *self.rows]
        return f"### {self.title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def seconds(command: Command, runs: int = 11, remove: Path | None = None) -> float:
    """The median wall time of a whole process. `remove` is deleted, untimed, before each run."""
    arguments = [str(word) for word in command]
    silence = [(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_WRONLY, 0) for fd in (1, 2)]
    times = []
    for _ in range(runs):
        if remove:
            remove.unlink(missing_ok=True)
        start = time.perf_counter()
        pid = os.posix_spawnp(arguments[0], arguments, os.environ, file_actions=silence)
        _, status = os.waitpid(pid, 0)
        times.append(time.perf_counter() - start)
        if status:
            raise RuntimeError(f"failed: {' '.join(arguments)}")
    return statistics.median(times)


def seconds_in_turn(
    commands: Sequence[Command], runs: int = 21, remove: Path | None = None
) -> list[float]:
    """Medians of commands that take turns, so that changes in load hit all alike."""
    rounds = [[seconds(command, 1, remove) for command in commands] for _ in range(runs)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def peak_megabytes(command: Command, stdin: int | None = None) -> float:
    """Peak RSS, mapped pages included. By GNU time: a child of Python inherits Python's."""
    result = subprocess.run(
        ["time", "-f", "%M", *map(str, command)],
        stdin=stdin,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        check=True,
    )
    return int(result.stderr.split()[-1]) * 1024 / 1e6
