"""perf.data, made up for what this machine cannot record, and read with no perf on the PATH."""

import gzip
import json
import os
import struct
from pathlib import Path

import pytest

from helpers import collapsed, info, run
from perf_files import BRANCHES, CALLCHAIN, RAW, READ, USER, USUAL, Recording, shell_session

SESSION = {
    "sh-7/7;[unknown <9000>];[sh <1010>];[[kernel.kallsyms] <ffff000000000040>]": 1,
    "sh-8/8;[sh <2010>]": 2,
    "sh-7/7;[sh <2010>]": 4,
    "app-8/8;[sh <3030>];[sh <1020>];[app <9010>]": 8,
    "app-8/9;[app <9020>]": 16,
}


def stacks(data: bytes, *flags: object, **options: object) -> object:
    return collapsed("-", "--addrs", *flags, stdin=data, env={"PATH": "/none"}, **options)


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("form", ["file", "pipe", "gzip", "-z", "-z aligned"])
def test_mappings_commands_and_forks_are_followed_in_time_order(
    tmp_path: Path, order: str, form: str
) -> None:
    recording = shell_session(order)
    if form.startswith("-z"):
        recording.compress(37, aligned=form != "-z")
    data = recording.pipe() if form == "pipe" else recording.file()
    data = gzip.compress(data) if form == "gzip" else data
    (tmp_path / "a $(b); c.data").write_bytes(data)
    assert stacks(data, "--tid") == SESSION
    assert collapsed(tmp_path / "a $(b); c.data", "--addrs", "--tid") == SESSION


def test_the_host_and_build_ids_are_kept() -> None:
    [capture] = json.loads(run("list", "--json", "-", stdin=shell_session().file()).text)[
        "captures"
    ]
    assert capture["properties"]["host"] == "mill-7"
    assert [(m["name"], m["build_id"]) for m in capture["modules"]] == [
        ("/opt/none/app", "ab" * 20)
    ]


def test_one_warning_names_the_modules_that_stay_unnamed() -> None:
    [warning] = run("top", "-", stdin=shell_session().file()).errors.splitlines()
    assert "app (77% of the weight: " in warning
    assert "sh (48%: no build id was recorded" in warning


def test_a_directory_of_threads_is_merged_in_time_order(tmp_path: Path) -> None:
    recording = shell_session()
    (tmp_path / "data.0").write_bytes(b"".join(recording.records[4:6]))
    (tmp_path / "data.1").write_bytes(b"".join(recording.records[7:]))
    del recording.records[3:]
    (tmp_path / "data").write_bytes(recording.file())
    assert collapsed(tmp_path, "--addrs", "--tid") == SESSION


def test_a_killed_recording_gives_its_whole_records() -> None:
    data = shell_session().file(finished=False)[:-12]
    assert "did not finish" in run("top", "-", stdin=data, status=3).errors
    assert stacks(data, "--tid", status=3) == {k: v for k, v in SESSION.items() if v < 16}


def test_a_finished_file_that_is_cut_anywhere_is_an_error() -> None:
    data = shell_session().file()
    for length in range(8, len(data), 23):
        errors = run("top", "-", stdin=data[:length], status=1).errors
        assert "cut short" in errors and "byte " in errors


def test_a_damaged_record_is_placed() -> None:
    recording = shell_session()
    recording.records.append(bytes(16))
    data = recording.file()
    offset = data.index(b"".join(recording.records)) + len(b"".join(recording.records)) - 16
    assert f"byte {offset}: no record" in run("top", "-", stdin=data, status=1).errors


def test_members_of_a_group_weigh_what_they_counted_since_the_last_sample() -> None:
    recording = Recording(["cycles", "instructions"], fields=USUAL | READ, read_fields=1 | 4 | 8)
    for time, (cycles, instructions) in enumerate([(10, 5), (30, 5), (70, 12)], 1):
        counters = recording.numbers([2, 999, cycles, 1, instructions, 2])
        recording.sample(time, 7, [USER, time], counters=counters)
    assert stacks(recording.file()) == {f":7;[unknown <{n}>]": 5 * 2**n for n in (1, 2, 3)}
    expected = {":7;[unknown <1>]": 5, ":7;[unknown <3>]": 7}
    assert stacks(recording.file(), "--event", "instructions") == expected


def test_off_cpu_totals_take_the_last_real_time() -> None:
    recording = Recording(["cycles", "offcpu-time"])
    recording.sample(10**9, 7, [USER, 1])
    recording.sample(2**64 - 2**32, 7, [USER, 2], event=2, period=500)
    assert stacks(recording.file(), "--event", "offcpu-time") == {":7;[unknown <2>]": 500}
    assert info("-", "--event", "offcpu-time", stdin=recording.file())["start_ns"] == 10**9


def test_off_cpu_samples_inside_raw_data() -> None:
    recording = Recording(["offcpu-time"], fields=USUAL & ~CALLCHAIN | RAW)
    raw = recording.pack("II", 7, 9) + recording.numbers([500, 3, USER, 0x20, 0x31, 0]) + bytes(4)
    recording.sample(5, 1, [], rest=recording.pack("I", len(raw)) + raw)
    assert stacks(recording.file(), "--tid") == {":9-7/9;[unknown <30>];[unknown <20>]": 500}


def test_a_call_stack_that_the_processor_kept() -> None:
    recording = Recording(fields=USUAL | BRANCHES, branch_fields=1 << 11)
    branches = recording.numbers([2, 0x20, 0x8, 0, 0x30, 0x18, 0])
    recording.sample(5, 7, [USER, 0x10, 0xBAD], rest=branches)
    assert stacks(recording.file()) == {":7;[unknown <30>];[unknown <20>];[unknown <10>]": 1}


def test_a_hardware_trace_points_to_perf_script() -> None:
    recording = Recording(["intel_pt//"])
    recording.add(70, bytes(8))
    recording.add(71, recording.numbers([24, 0, 0, 0, 0]))
    recording.records.append(b"\0" * 24)
    assert "Intel PT; run `perf script`" in run("top", "-", stdin=recording.file(), status=1).errors


def test_a_perf_map_names_jit_code_by_its_latest_entry(tmp_path: Path) -> None:
    recording = Recording()
    recording.mapping(1, 4194400, 0x1000, 0x1000, 0, "//anon")
    recording.sample(2, 4194400, [USER, 0x1010, 0x1101, 0x1801])
    assert "not in a perf map" in run("top", "-", stdin=recording.file()).errors
    (tmp_path / "perf-4194400.map").write_text("1000 200 old\n1008 10 JS:*new a.js:1\n")
    found = collapsed("-", "--debug-dir", tmp_path, stdin=recording.file())
    assert found == {":4194400;[perf-4194400.map];old;JS:*new a.js:1": 1}


def test_a_jitdump_names_code_as_it_was_at_the_time(tmp_path: Path) -> None:
    def entry(kind: int, time: int, numbers: list[int], name: bytes = b"") -> bytes:
        body = struct.pack(f"<{len(numbers) + 2}Q", 0, 0, *numbers) + name
        return struct.pack("<IIQ", kind, 16 + len(body), time) + body

    dump = tmp_path / "jit-7.dump"
    dump.write_bytes(
        struct.pack("<6I2Q", 0x4A695444, 1, 40, 62, 0, 7, 0, 0)
        + entry(0, 10, [0x1000, 16, 1], b"first\0" + bytes(16))
        + entry(1, 30, [0x1000, 0x1100, 16, 1])
        + entry(0, 31, [0x1000, 16, 2], b"second\0" + bytes(16))
    )
    recording = Recording()
    recording.add(80, recording.numbers([29, 1, 10**18, 0]))  # as with -k
    recording.mapping(1, 7, 0x1000, 0x1000, 0, "//anon")
    recording.mapping(2, 7, 0x9000, 0x1000, 0, str(dump))
    for time, address, period in [(20, 0x1004, 1), (40, 0x1004, 2), (50, 0x1104, 4)]:
        recording.sample(time, 7, [USER, address], period=period)
    assert stacks(recording.file()) == {":7;first": 5, ":7;second": 2}


def test_a_named_pipe_in_place_of_a_binary_is_not_opened(tmp_path: Path) -> None:
    os.mkfifo(tmp_path / "app")
    recording = Recording(build_ids={str(tmp_path / "app"): "cd" * 20})
    recording.mapping(1, 7, 0x1000, 0x1000, 0, str(tmp_path / "app"))
    recording.sample(2, 7, [USER, 0x1010])
    assert stacks(recording.file(), "--debug-dir", tmp_path) == {":7;[app <10>]": 1}
