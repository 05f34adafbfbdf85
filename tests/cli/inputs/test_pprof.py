"""Reading and writing pprof."""

import gzip
import struct

import pytest

from helpers import DATA, DEMO, collapsed, info, run, top
from protobuf import message, varint

GO_CPU = DATA / "pprof" / "go-cpu.pb.gz"
GO_HEAP = DATA / "pprof" / "go-heap.pb.gz"
REPORTED = DATA / "reported"
STRINGS = ["", "objects", "count", "space", "bytes", "outer", "inner", "/bin/app", "user", "ann"]


def profile(*more):
    return message(
        (1, message((1, 1), (2, 2))),
        (1, message((1, 3), (2, 4))),
        (2, message((1, 70), (1, 900), (2, 2), (2, 64), (3, message((1, 8), (2, 9))))),
        (2, message((1, varint(900)), (2, varint(1) + varint(-8)))),
        (2, message((2, 1), (2, 16))),
        (3, message((1, 5), (2, 0x7000), (3, 0x9000), (4, 0x1000), (5, 7))),
        (4, message((1, 70), (2, 5), (3, 0x7110))),
        (4, message((1, 900), (4, message((1, 2), (2, 8))), (4, message((1, 1), (2, 3))))),
        (5, message((1, 1), (2, 5))),
        (5, message((1, 2), (3, 6))),
        *((6, text.encode()) for text in STRINGS),
        *more,
    )


def test_metrics_labels_inlining_and_bare_addresses():
    assert collapsed("-", stdin=profile()) == {
        "outer;inner;[app]": 64,
        "outer;inner": -8,
        "[no stack]": 16,
    }
    flags = ("--metric", "objects", "--label", "user=ann", "--addrs")
    assert collapsed("-", *flags, stdin=profile()) == {"outer;inner;[app <7110>]": 2}


def test_the_default_sample_type_is_a_string_index():
    assert top("-", stdin=profile((14, STRINGS.index("objects"))))["total"] == 4


@pytest.mark.parametrize(
    ("name", "stacks"),
    [
        ("pprof-no-mapping.pb", {"main;load": 50}),
        ("future-field.pb", {"main;malloc;inner": 5}),
    ],
)
def test_files_that_pprof_reads(name, stacks):
    assert collapsed(REPORTED / name) == stacks


def test_zeros_after_the_gzip_data():
    padded = (REPORTED / "padded.gz").read_bytes()
    expected = collapsed("-", stdin=gzip.decompress(padded))
    assert collapsed(REPORTED / "padded.gz") == collapsed("-", stdin=padded) == expected != {}


def test_unknown_fields_are_skipped_wherever_they_are():
    unknown = message((16, 7), (77, b"text"), (1004, b"x")) + varint(20 << 3 | 5) + bytes(4)
    sample = (
        2,
        unknown + message((1, 900), (2, 1), (2, 8), (3, unknown + message((1, 8), (2, 9)))),
    )
    stacks = collapsed("-", stdin=unknown + profile(sample) + unknown)
    assert stacks["outer;inner;[app]"] == 64
    assert stacks["outer;inner"] == 0


def test_symbols_by_the_offset_in_the_module(tmp_path):
    (tmp_path / "nm").write_text("0000000000001100 T leaf\n")
    assert collapsed("-", "--symbols", tmp_path / "nm", stdin=profile())["outer;inner;leaf"] == 64


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (profile((2, message((1, 71), (2, 1), (2, 1)))), "a location that the file lacks"),
        (profile((2, message((2, 1)))), "fewer values"),
        (profile((2, message((2, b"\1\1\1")))), "more values"),
        (profile((4, message((1, 3), (4, message((1, 9)))))), "a function that the file lacks"),
        (profile((4, message((1, 70)))), "location is damaged: an earlier one has the same id"),
        ((REPORTED / "pprof-zero-ids.pb").read_bytes(), "function is damaged: it has the id 0"),
        ((REPORTED / "pprof-old.txt").read_bytes(), "old text form, as debug=1 and gperftools"),
        (b"--- mutex:\ncycles/second=1\n1 2 @ 0x1\n", "`go tool pprof -proto`"),
        (struct.pack("<5Q", 0, 3, 0, 10000, 0), "a CPU profile of gperftools"),
        ((REPORTED / "padded.gz").read_bytes() + b"junk", "gzip data is damaged"),
        (profile((5, message((1, 3), (2, 99)))), "a string that the file lacks"),
        (profile((4, message((1, 3), *[(4, b"")] * 1025))), "limit of 1024"),
        (profile(*[(1, b"")] * 40), "limit"),
        (profile((2, message((2, 1), (2, 1 << 62)))), "limit of 2^62"),
        (profile()[:-1], "cut short"),
        (profile() * 2, "concatenated"),
        (GO_CPU.read_bytes() * 2, "concatenated"),
    ],
)
def test_bad_profiles(content, cause):
    assert cause in run("top", "-", stdin=content, status=1).errors


@pytest.mark.parametrize(
    "source",
    [
        DEMO.read_bytes(),
        (DATA / "tachyon" / "names.bin").read_bytes(),
        (DATA / "tachyon" / "empty.bin").read_bytes(),
        GO_CPU.read_bytes(),
        GO_HEAP.read_bytes(),
        profile(),
        b"a;b 0.125\na;c 2\n",
        b"a b 1/2 [000] 1.0: 7 cycles:\n\tffffffff81000010 f ([kernel.kallsyms])\n"
        b"\t10 g (inlined)\n\t10 a->b (/tmp/perf-1.map)\n\t20 [unknown] (/a)\n\n"
        b"c 1/3 [001] 2.0: 9 cycles:\n",
    ],
    ids=["tachyon", "names", "empty", "cpu", "heap", "negative", "fractions", "perf"],
)
def test_our_export_reads_back(source):
    exported = run("convert", "-", "-f", "pprof", stdin=source).stdout
    assert gzip.decompress(exported)
    for flags in ([], ["--tid", "--kernel", "--jit", "--addrs"]):
        expected = run("convert", "-", "-f", "collapsed", *flags, stdin=source).text
        assert run("convert", "-", "-f", "collapsed", *flags, stdin=exported).text == expected


def test_threads_states_and_all_metrics_survive(tmp_path):
    exported = tmp_path / "a.pb.gz"
    run("convert", DEMO, "-o", exported)
    assert collapsed(exported, "--state", "gil") == collapsed(DEMO, "--state", "gil")
    assert info(exported)["producer"] == info(DEMO)["producer"]
    run("convert", GO_HEAP, "-o", exported)
    assert info(exported)["metrics"] == info(GO_HEAP)["metrics"]
