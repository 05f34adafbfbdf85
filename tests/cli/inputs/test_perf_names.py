"""Naming the frames of made-up perf.data, from kallsyms and from --symbols."""

import csv
import io
import random
from pathlib import Path

from helpers import collapsed, run
from perf_files import KERNEL, USER, Recording


def test_another_kernel_is_not_named_from_this_one() -> None:
    start = 0xFFFFFFFF81000000
    for build_ids in ({}, {"[kernel.kallsyms]": "ef" * 20}):
        recording = Recording(build_ids=build_ids)
        recording.mapping(0, -1, start, 0x123456, start, "[kernel.kallsyms]_text")
        recording.sample(2, 7, [KERNEL, start + 0x1000])
        assert collapsed("-", stdin=recording.file()) == {":7;[[kernel.kallsyms]]": 1}


def test_perfs_copy_of_kallsyms_serves_any_boot(tmp_path: Path) -> None:
    cached = tmp_path / ".debug" / ".build-id" / "ef" / ("ef" * 19)
    cached.mkdir(parents=True)
    (cached / "kallsyms").write_text(
        "ffffffff81000000 T _text\nffffffff81000100 T schedule\nffffffff81000200 t idle\n"
    )
    start = 0xFFFFFFFF9A000000
    recording = Recording(build_ids={"[kernel.kallsyms]": "ef" * 20})
    recording.mapping(0, -1, start, 0x1000, start, "[kernel.kallsyms]_text")
    recording.sample(2, 7, [KERNEL, start + 0x110, start + 0x210])
    found = collapsed("-", stdin=recording.file(), env={"HOME": str(tmp_path)})
    assert found == {":7;idle;schedule": 1}
    assert collapsed("-", "--symbols", cached / "kallsyms", stdin=recording.file()) == found


def test_frames_that_can_be_named_may_come_after_many_that_cannot(tmp_path: Path) -> None:
    recording = Recording()
    recording.mapping(1, 7, 0x1000, 0x1000, 0x1000, "/opt/none/app")
    for time in range(2, 9002):
        recording.sample(time, 7, [USER, 0x1110 if time > 9000 else 0x1010])
    (tmp_path / "app.nm").write_text("0000000000001100 T late\n")
    flags = ["--symbols", tmp_path / "app.nm"]
    run("convert", "-", *flags, "-o", tmp_path / "a.reel", stdin=recording.file())
    expected = {":7;[app <1010>]": 8999, ":7;late": 1}
    assert collapsed("-", "--addrs", *flags, stdin=recording.file()) == expected
    assert collapsed(tmp_path / "a.reel", "--addrs") == expected


def test_every_line_of_kallsyms_is_found(tmp_path: Path) -> None:
    """The last alias counts, data names nothing, and modules follow in no order."""
    rng = random.Random(5)
    start = 0xFFFFFFFF81000000
    lines = ["0000000000000000 A fixed_percpu_data", f"{start:x} T _text"]
    recording = Recording(build_ids={"[kernel.kallsyms]": "ef" * 20})
    recording.mapping(0, -1, start, 0x100000, start, "[kernel.kallsyms]_text")
    expected = {":7;[[kernel.kallsyms]]": 1}
    for number in range(1, 300):
        address = start + 0x100 * number
        name = f"f{number}" + "x" * rng.randrange(60)
        lines += [f"{address:x} T alias{alias}" for alias in range(rng.randrange(3))]
        lines += [f"{address:x} {rng.choice('tTwW')} {name}"]
        lines += [f"{address + 0x80:x} d table"] * rng.randrange(2)
        for offset in (0, 0xFF):
            recording.sample(2, 7, [KERNEL, address + offset])
        expected[f":7;{name}"] = 2
    recording.sample(2, 7, [KERNEL, start + 0xF0000])
    lines += [f"{start + rng.randrange(0x20000):x} t other\t[module]" for _ in range(900)]
    cached = tmp_path / ".debug" / ".build-id" / "ef" / ("ef" * 19)
    cached.mkdir(parents=True)
    (cached / "kallsyms").write_text("\n".join(lines) + "\n")
    assert collapsed("-", stdin=recording.file(), env={"HOME": str(tmp_path)}) == expected


def test_samples_that_wait_for_names_keep_their_order_and_values(tmp_path: Path) -> None:
    """More of them than the stage holds at once, with new frames all the way."""
    count = 250_000
    recording = Recording()
    recording.mapping(1, 7, 0x1000, 0x10000, 0x1000, "/opt/none/app")
    for number in range(count):
        recording.sample(2 + number, 7, [USER, 0x1000 + number // 1000 * 16], period=1 + number % 7)
    (tmp_path / "perf.data").write_bytes(recording.file())
    (tmp_path / "app.nm").write_text(
        "".join(f"{0x1000 + 16 * n:016x} T f{n}\n" for n in range(250))
    )
    words = ["convert", tmp_path / "perf.data", "--symbols", tmp_path / "app.nm", "-f", "csv"]
    text = run(*words, "--jobs", "2").stdout
    assert text == run(*words, "--jobs", "1").stdout
    rows = list(csv.DictReader(io.StringIO(text.decode())))
    assert [(row["stack"], int(row["cpu-clock"])) for row in rows] == [
        (f"f{number // 1000}", 1 + number % 7) for number in range(count)
    ]
