"""Keeping an archive over time: --append and --rotate."""

import json
import os
import random
import resource
import signal
import time
from collections import Counter

import pytest

from captures import Sample, encode, stack
from decoder import reel_decoder
from helpers import DATA, DEMO, collapsed, run
from recording import contents, converting, perf_text, wait_until

START = "2026-03-01T10:00:00Z"
UTC = {"env": {**os.environ, "TZ": "UTC"}}


def captures(*paths, **options):
    return json.loads(run("list", "--json", *paths, **options).text)["captures"]


def archive(source, *flags, **options):
    return run("convert", source, "-f", "reel", *flags, **options).stdout


def append(path, count, *flags, **options):
    return run("convert", "-", "--append", "-o", path, *flags, stdin=perf_text(count), **options)


def record_starts(data):
    starts = [0]
    while starts[-1] < len(data):
        starts.append(starts[-1] + 20 + int.from_bytes(data[starts[-1] + 4 :][:4], "little"))
    return starts[:-1]


def test_appending_adds_captures_and_changes_no_old_byte(tmp_path):
    path = tmp_path / "a.reel"
    run("convert", DEMO, "--append", "-o", path, "--meta", "run=1")
    before, inode = path.read_bytes(), path.stat().st_ino
    assert not append(path, 9, "--meta", "run=2").errors
    run("convert", DEMO, DEMO, "--append", "-o", path, "--meta", "run=3", "--fsync")
    assert (path.read_bytes().startswith(before), path.stat().st_ino) == (True, inode)
    assert [(each["properties"]["run"], each["samples"]) for each in captures(path)] == [
        *(("1", 27737), ("2", 9), ("3", 27737), ("3", 27737))
    ]


@pytest.mark.parametrize("inputs", [1, 2])
def test_appending_after_a_kill_at_any_byte(tmp_path, inputs):
    source, path = tmp_path / "in.perf", tmp_path / "a.reel"
    source.write_bytes(perf_text(60))
    old = archive("-", stdin=perf_text(5))
    new = archive(*[source] * inputs, "--chunk-rows", 20, "--segment-rows", 40)
    starts = record_starts(new)
    for cut in sorted({at + into for at in starts for into in (0, 2, 24)} | {len(new) - 1}):
        path.write_bytes(old + new[:cut])
        kept = contents(path)[1]
        path.write_bytes(old + new[:cut] + bytes(9 if cut % 2 and cut < starts[-1] else 0))
        assert ("did not finish" in append(path, 3).errors) == (cut > 0)
        assert path.read_bytes().startswith(old)
        assert contents(path) == (0, kept + 3)
        marked = [each for each in captures(path) if "unfinished" in each["properties"]]
        assert bool(marked) == (cut >= starts[1])
    run("convert", "-", "-f", "reel", stdin=path.read_bytes())
    if inputs == 1:
        assert len(reel_decoder.decode(path.read_bytes())) == 3


def test_a_live_append_holds_the_file_and_survives_a_kill(tmp_path):
    path = tmp_path / "a.reel"
    for round_ in 1, 2:
        with converting("-", "--append", "-o", path) as recorder:
            recorder.feed(perf_text(4))
            wait_until(lambda kept=4 * round_: contents(path) == (3, kept))
            assert "another writer" in append(path, 1, status=1).errors
            assert "another writer" in run("convert", DEMO, "-o", path, status=1).errors
            recorder.end(signal.SIGKILL)
    append(path, 1)
    assert contents(path) == (0, 9)


@pytest.mark.parametrize(
    "make",
    [
        lambda whole: b"notes\n",
        lambda whole: bytes(100),
        lambda whole: DEMO.read_bytes(),
        lambda whole: b"notes\n" + whole,
        lambda whole: whole + b"notes\n",
        lambda whole: whole[:-30] + b"x" + whole[-29:],
        lambda whole: whole[:150] + whole[:-9],
    ],
)
def test_only_a_sound_archive_is_appended_to(tmp_path, make):
    path = tmp_path / "a.reel"
    before = make(archive(DEMO))
    path.write_bytes(before)
    assert "nothing is appended" in append(path, 3, status=1).errors
    assert path.read_bytes() == before


def test_a_failed_append_changes_nothing(tmp_path):
    path = tmp_path / "a.reel"
    before = archive(DEMO)

    def limit_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 100,) * 2)

    path.write_bytes(before)
    run("convert", DEMO, "--append", "-o", path, preexec_fn=limit_size, status=1)
    append(path, 900, preexec_fn=limit_size, status=1)
    append(path, 0, status=1)
    run("convert", DEMO, DATA / "golden/missing.reel", "--append", "-o", path, status=1)
    run("convert", path, "--append", "-o", path, status=1)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--append -f reel", "regular file"),
        ("--append -o a.reel.gz", "gzip"),
        ("--append -o a.csv", "no setting 'append'"),
        ("--rotate 1s -f reel", "regular file"),
        ("--rotate 1s -o a.reel.gz", "gzip"),
        ("--rotate 60 -o a.reel", "neither"),
        ("--rotate 0s -o a.reel", "neither"),
        ("--rotate 1s --level 9 -o a.reel", "--level"),
    ],
)
def test_wrong_usage(tmp_path, words, cause):
    assert cause in run("convert", DEMO, *words.split(), cwd=tmp_path, status=2).errors
    assert not list(tmp_path.iterdir())


@pytest.fixture
def minute(tmp_path_factory):
    """55 seconds of three threads, each of which comes whole before the next."""
    rng = random.Random(1)
    samples = [
        Sample(stack(f"main;second{i // 100};f{rng.randrange(50)}"), i * 10_000, tid)
        for tid in (1, 2, 3)
        for i in range(5500)
    ]
    folder = tmp_path_factory.mktemp("input")
    (folder / "a.bin").write_bytes(encode(samples))
    run(
        "convert", folder / "a.bin", "--interval", "10ms", "--start", START, "-o", folder / "a.reel"
    )
    return folder / "a.reel"


@pytest.mark.parametrize("way", ["file", "pipe"])
def test_each_period_has_its_own_samples_start_and_duration(tmp_path, minute, way):
    words = ["--rotate", "10s", "-o", "%F/%H%M%S.reel", "--meta", "host=a"]
    source = "-" if way == "pipe" else minute
    run("convert", source, *words, stdin=minute.read_bytes(), cwd=tmp_path, **UTC)
    pieces = sorted((tmp_path / "2026-03-01").iterdir())
    assert [piece.stem for piece in pieces] == [f"1000{i}0" for i in range(6)]
    for i, piece in enumerate(pieces):
        (capture,) = captures(piece)
        assert capture["start"].startswith(f"2026-03-01T10:00:{i}0")
        assert capture["duration_seconds"] == (10 if i < 5 else 5)
        assert capture["properties"]["host"] == "a"
        assert collapsed(piece) == collapsed(minute, "--from", f"{i}0s", "--to", f"{i + 1}0s")
    window = ["--from", "15s", "--to", "32s"]
    assert collapsed(*pieces, *window) == collapsed(minute, *window)


def test_more_periods_than_can_be_open_lose_nothing(tmp_path, minute):
    run("convert", minute, "--rotate", "500ms", "-o", tmp_path / "a.reel")
    assert collapsed(tmp_path) == collapsed(minute)
    assert sum(each["duration_seconds"] for each in captures(tmp_path)) == pytest.approx(55)


@pytest.mark.parametrize("way", ["file", "pipe"])
def test_files_keep_near_their_size_and_replace_nothing(tmp_path, way):
    rng = random.Random(1)
    names = [b"main"] * 3000 + [rng.randbytes(8).hex().encode() for _ in range(3000)]
    text = b"".join(perf_text(1, i).replace(b"main", name) for i, name in enumerate(names))
    folder, source = tmp_path / "out", tmp_path / "in.perf"
    folder.mkdir()
    source.write_bytes(text)
    (folder / "a.reel").write_text("precious")
    words = ["--rotate", "8K", "-o", folder / "a.reel", "--interval", "1ms"]
    run("convert", "-" if way == "pipe" else source, *words, stdin=text)
    assert (folder / "a.reel").read_text() == "precious"
    pieces = sorted(folder.glob("a_*.reel"))
    assert len(pieces) > 2
    assert all(8192 <= piece.stat().st_size < 2 * 8192 for piece in pieces[:-1])
    assert sum(map(collapsed, pieces), Counter()) == collapsed(source)
    for piece in pieces:
        (capture,) = captures(piece)
        assert capture["duration_seconds"] == pytest.approx(capture["samples"] / 1000, abs=0.0011)
        assert capture["start"] is None


def test_files_whose_times_overlap_add_up_to_the_duration(tmp_path):
    run("convert", DEMO, "--rotate", "2K", "-o", tmp_path / "a.reel")
    pieces, (whole,) = captures(tmp_path), captures(DEMO)
    assert len(pieces) > 2
    total = sum(piece["duration_seconds"] for piece in pieces)
    assert total == pytest.approx(whole["duration_seconds"])
    part = ["--from", "500ms", "--to", "1500ms"]
    assert collapsed(tmp_path, *part) == collapsed(DEMO, *part)


def test_a_size_that_is_never_reached_costs_little(tmp_path):
    whole = len(archive(DEMO))
    run("convert", DEMO, "--rotate", f"{2 * whole}B", "-o", tmp_path / "a.reel")
    (piece,) = tmp_path.iterdir()
    assert piece.stat().st_size < 1.5 * whole


@pytest.mark.parametrize("feed", [perf_text, lambda count, first: b"a;b 1\n" * count])
def test_a_silent_pipe_still_rotates(tmp_path, feed):
    with converting("-", "--rotate", "300ms", "-o", "%s.reel", cwd=tmp_path) as recorder:
        recorder.feed(feed(3, 0))
        wait_until(lambda: contents(tmp_path) == (0, 3))
        closed = {path: path.read_bytes() for path in tmp_path.iterdir()}
        recorder.feed(feed(4, 2000))
        assert recorder.end(signal.SIGTERM) == -signal.SIGTERM
    assert contents(tmp_path) == (0, 7)
    assert all(path.read_bytes() == before for path, before in closed.items())
    assert captures(min(closed))[0]["duration_seconds"] == 0.3
    assert all(abs(int(path.stem[:10]) - time.time()) < 600 for path in tmp_path.iterdir())


def test_captures_without_times_go_whole_to_the_period_of_their_start(tmp_path):
    folder = tmp_path / "out"
    for hour in 10, 11, 13:
        words = ["--start", f"2026-03-01T{hour}:00:00Z", "-o", tmp_path / f"{hour}.reel"]
        (tmp_path / "a.folded").write_text(f"main {hour}\n")
        run("convert", tmp_path / "a.folded", *words)
    inputs = sorted(tmp_path.glob("*.reel"))
    run("convert", *inputs, "--rotate", "2h", "-o", folder / "%H.reel", **UTC)
    found = {path.stem: [each["samples"] for each in captures(path)] for path in folder.iterdir()}
    assert found == {"10": [10, 11], "12": [13]}
    words = ["--rotate", "1h", "-o", folder / "%H.reel"]
    assert "--start" in run("convert", tmp_path / "a.folded", *words, status=1).errors


def test_a_restarted_recorder_can_go_on_in_the_same_file(tmp_path):
    for count in 3, 4:
        append(tmp_path / "day.reel", count, "--rotate", "24h")
    assert list(tmp_path.iterdir()) == [tmp_path / "day.reel"]
    assert contents(tmp_path) == (0, 7)


def test_rotation_counts_the_captures_that_have_no_samples(tmp_path):
    (tmp_path / "idle.bin").write_bytes(encode([]))
    result = run(
        "convert", tmp_path / "idle.bin", DEMO, "--rotate", "64M", "-o", tmp_path / "a.reel"
    )
    assert "left out 1 capture with no samples" in result.errors
    assert collapsed(tmp_path / "a.reel") == collapsed(DEMO)
