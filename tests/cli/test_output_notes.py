"""What an output cannot show is said, and is never shown wrongly."""

import json
import re

import pytest

from captures import Frame, Sample, encode
from helpers import DATA, DEMO, collapsed, run, top

REPORTED = DATA / "reported"
NEGATIVE = REPORTED / "negative.pb"


@pytest.mark.parametrize("form", ["svg", "speedscope"])
def test_an_output_that_cannot_hold_negatives_says_so(form):
    result = run("convert", NEGATIVE, "-f", form)
    assert "-500 bytes are left out" in result.errors
    assert collapsed("-", stdin=result.stdout) == {"main;load": 700}
    assert "negative" not in run("convert", DEMO, "-f", form).errors


def test_shares_of_a_drawing_are_of_the_sum_of_magnitudes():
    titles = re.findall("<title>(.*?%.)</title>", run("convert", NEGATIVE, "-f", "svg").text)
    assert titles[0] == "all (700 bytes, 58%)"
    assert "load (700 bytes, 58.33%)" in titles


def test_shares_of_a_ranking_are_too():
    assert re.search(r"58\.3% +700 B +58\.3% +700 B +load", run("top", NEGATIVE).text)


def test_only_the_collector_counts_as_gc():
    assert top(REPORTED / "gc-name.folded", "--state", "gc")["total"] == 0
    assert top(REPORTED / "austin-gc.txt", "--state", "gc")["total"] == 400


def test_gecko_shows_the_heaviest_threads():
    text = "".join(f"tid:{tid};main;f {1 + tid * 7 % 20}\n" for tid in range(20))
    profile = json.loads(run("convert", "-", "-f", "gecko", stdin=text.encode()).text)
    weights = [sum(thread["samples"]["weight"]) for thread in profile["threads"]]
    assert [weights[i] for i in profile["meta"]["initialSelectedThreads"]] == [20]
    assert [weights[i] for i in profile["meta"]["initialVisibleThreads"]] == [*range(20, 5, -1)]


@pytest.mark.parametrize(("minor", "name"), [(15, "UNARY_NEGATIVE"), (16, "opcode 39")])
def test_opcodes_of_another_version_are_numbers(minor, name):
    capture = bytearray(encode([Sample((Frame("app.py", "main", 2, 39),), 1000)]))
    capture[9] = minor
    result = run("convert", "-", "-f", "gecko", stdin=bytes(capture))
    assert f'"opname":"{name}"' in result.text
    assert ("not of CPython 3.16" in result.errors) == (minor == 16)


def test_replay_names_the_compression(tmp_path):
    (tmp_path / "plain.bin").write_bytes(encode([Sample((Frame("app.py", "main", 2),), 1000)]))
    assert " us\n  Compression: none\n" in run("replay", tmp_path / "plain.bin").text
    run("convert", DEMO, "-o", tmp_path / "small.bin")
    assert " us\n  Compression: zstd\n" in run("replay", tmp_path / "small.bin").text
