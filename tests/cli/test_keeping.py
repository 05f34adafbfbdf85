"""No run loses or damages data while it reports success."""

import gzip
import os
import random
import resource
import signal
import subprocess

import pytest

from helpers import DATA, DEMO, PROGRAM, collapsed, info, run, seeds, top
from recording import STOPS, contents, converting, heed_stops, perf_text, wait_until

CPU_PROFILE = DATA.parent / "fuzz/inputs/pprof/seed"


@pytest.fixture
def old(tmp_path):
    """An archive of 7 samples, which must still be the same when the test ends."""
    path = tmp_path / "old.reel"
    run("convert", "-", "-o", path, stdin=perf_text(7))
    before = path.read_bytes()
    yield path
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)


def limit_files(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.parametrize("name", ["reel", "tachyon", "collapsed", "flamegraph"])
def test_an_empty_stream_replaces_nothing(old, name):
    assert "left as it was" in run("convert", "-", "-f", name, "-o", old, status=1).errors


def test_a_stream_that_fails_at_once_replaces_nothing(old):
    run("convert", "-", "-o", old, "--strict", stdin=b"a;b 1\nbroken\na 1\n", status=1)
    run("convert", "-", "-o", old, "--thread", 99, stdin=perf_text(9), status=1)
    for size in 10, 200:
        run("convert", "-", "-o", old, stdin=perf_text(900), preexec_fn=limit_files(size), status=1)


def test_a_stream_replaces_a_file_once_it_has_samples(tmp_path):
    path = tmp_path / "a.reel"
    run("convert", DEMO, "-o", path)
    with converting("-", "-o", path) as recorder:
        recorder.feed(perf_text(3))
        wait_until(lambda: contents(path) != (0, top(DEMO)["samples"]))
        assert contents(path) == (3, 3)
        assert recorder.end() == 0


@pytest.mark.parametrize("name", ["a.reel", "a.reel.gz"])
@pytest.mark.parametrize("is_silent", [False, True])
def test_a_second_writer_is_refused(tmp_path, name, is_silent):
    path = tmp_path / name
    with converting("-", "-o", path) as first:
        first.feed(b"\n" if is_silent else perf_text(3))
        for source in "-", DEMO:
            second = run("convert", source, "-o", path, stdin=perf_text(9), status=1)
            assert "another writer" in second.errors
        first.feed(perf_text(2, first=3))
        assert first.end() == 0
    assert contents(path) == (0, 2 if is_silent else 5)


def test_a_killed_writer_holds_nothing(tmp_path):
    path = tmp_path / "a.reel"
    with converting("-", "-o", path) as first:
        first.feed(perf_text(3))
        first.end(signal.SIGKILL)
    run("convert", "-", "-o", path, stdin=perf_text(9))
    assert (list(tmp_path.iterdir()), contents(path)) == ([path], (0, 9))


def test_a_file_in_a_folder_that_is_read_is_never_replaced(tmp_path):
    path = tmp_path / "host=a" / "a.reel"
    path.parent.mkdir()
    run("convert", DEMO, "-o", path)
    (tmp_path / "links").mkdir()
    (tmp_path / "links" / "b.reel").symlink_to(path)
    for source in [tmp_path, "--recursive"], [tmp_path / "links"]:
        assert "also an input" in run("convert", *source, "-o", path, status=1).errors


def test_two_outputs_never_meet_through_a_link(tmp_path):
    (tmp_path / "a.csv").symlink_to("b.folded")
    result = run("convert", DEMO, "-o", "a.csv", "-o", "b.folded", cwd=tmp_path, status=2)
    assert "same place" in result.errors


def test_a_recording_that_was_deleted_is_no_success(tmp_path):
    path = tmp_path / "a.reel"
    with converting("-", "-o", path) as recorder:
        recorder.feed(perf_text(3))
        wait_until(path.exists)
        path.unlink()
        assert recorder.end() == 1
    assert "deleted or replaced" in recorder.errors


@pytest.mark.parametrize(
    ("name", "flags", "kept"),
    [
        ("a.reel", [], 20_000),
        ("a.reel", ["--app"], 20_000),
        ("a.reel", ["--skip", 10], 19_990),
        ("a.reel", ["--skip", "50%"], 10_000),
        ("a.reel.gz", [], 20_000),
    ],
)
def test_a_signal_keeps_all_that_arrived(tmp_path, name, flags, kept):
    path = tmp_path / name
    text = perf_text(20_000)
    with converting("-", "-o", path, *flags) as recorder:
        recorder.feed(text[:-40_000])
        recorder.send_signal(signal.SIGSTOP)
        recorder.stdin.write(text[-40_000:])  # this much is still in the pipe
        recorder.send_signal(signal.SIGINT)
        recorder.send_signal(signal.SIGTERM)  # as from a supervisor that is stopped too
        assert -recorder.end(signal.SIGCONT) in STOPS
    assert contents(path) == (0, kept)
    assert ("a kill or a crash would lose" in recorder.errors) == (name != "a.reel" or bool(flags))


def test_a_signal_leaves_the_duration(tmp_path):
    with converting("-", "-o", tmp_path / "a.reel") as recorder:
        recorder.feed(perf_text(2001))
        assert recorder.end(signal.SIGINT) == -signal.SIGINT
    assert info(tmp_path / "a.reel")["duration_seconds"] == 2


def test_a_signal_says_what_it_cost(tmp_path):
    with converting("-", "-o", "a.bin", cwd=tmp_path) as recorder:
        recorder.feed(perf_text(3))
        assert recorder.end(signal.SIGINT) == -signal.SIGINT
    assert "a.bin: not written" in recorder.errors
    with converting("-", "-o", "a.reel.gz", cwd=tmp_path, preexec_fn=limit_files(50)) as recorder:
        recorder.feed(perf_text(3))
        assert recorder.end(signal.SIGTERM) == -signal.SIGTERM
    assert "cannot write" in recorder.errors
    assert not list(tmp_path.iterdir())


def test_a_signal_ends_the_wait_for_a_full_pipe():
    with converting(DEMO, "-f", "csv", stdout=subprocess.PIPE) as process:
        process.stdout.read(10)
        assert process.end(signal.SIGTERM) == -signal.SIGTERM


def test_a_signal_ends_a_question_in_work_that_never_looks_for_it(tmp_path):
    stuck = tmp_path / "c++filt"
    stuck.write_text("#!/bin/sh\ntouch started\nwhile kill -0 $PPID; do sleep 0.1; done\n")
    stuck.chmod(0o755)
    (tmp_path / "a.folded").write_text("_ZN3foo3barEv 1\n")
    command = [PROGRAM, "top", "a.folded", "--demangle"]
    variables = {**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}"}
    with subprocess.Popen(command, cwd=tmp_path, env=variables, preexec_fn=heed_stops) as process:
        try:
            wait_until((tmp_path / "started").exists)
            process.terminate()
            wait_until(lambda: process.poll() is not None)
        finally:
            process.kill()
    assert process.returncode == -signal.SIGTERM


def in_shell(script, directory):
    command = ["bash", "-c", script, PROGRAM, DEMO, CPU_PROFILE]
    return subprocess.run(command, cwd=directory, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("closed", ["2>&-", "<&- >&- 2>&-", ">&- 2>&-"])
def test_warnings_never_reach_the_output(tmp_path, closed):
    assert in_shell(f'"$0" convert "$2" -o a.bin {closed}', tmp_path).returncode == 0
    assert (tmp_path / "a.bin").read_bytes() == run("convert", CPU_PROFILE, "-f", "tachyon").stdout


@pytest.mark.parametrize("place", [">/dev/full", ">&-"])
@pytest.mark.parametrize(
    "words",
    [
        'verify "$1"',
        'top "$1"',
        'convert "$1" -f csv -o /dev/stdout',
        'replay "$1" --collapsed -o a.txt',
        "--help",
        "--version",
    ],
)
def test_a_result_that_cannot_be_shown_is_a_failure(tmp_path, words, place):
    result = in_shell(f'"$0" {words} {place}', tmp_path)
    assert (result.returncode, "cannot " in result.stderr) == (1, True)


def test_a_named_pipe_that_closes_early_is_a_failure(tmp_path):
    os.mkfifo(tmp_path / "fifo")
    with converting(DEMO, "-f", "csv", "-o", tmp_path / "fifo") as process:
        with (tmp_path / "fifo").open("rb") as reader:
            reader.read(10)
        assert process.end() == 1


@pytest.mark.parametrize("source", ["-", DEMO])
def test_a_replaced_file_keeps_its_owner_and_mode(tmp_path, source):
    path = tmp_path / "a.reel"
    path.write_text("old")
    owner = (1234, 5678) if os.geteuid() == 0 else (os.geteuid(), max(os.getgroups() or [-1]))
    os.chown(path, *owner)
    path.chmod(0o640)
    before = path.stat()
    run("convert", source, "-o", path, stdin=perf_text(3))
    after = path.stat()
    assert after.st_size != before.st_size
    assert (after.st_uid, after.st_gid, after.st_mode) == (before.st_uid, before.st_gid, 0o100640)


@pytest.mark.parametrize("data", [CPU_PROFILE.read_bytes(), b"a;b 3\n", perf_text(3)])
def test_samples_without_states_do_not_become_idle(data):
    capture = run("convert", "-", "-f", "tachyon", stdin=data).stdout
    shown = top("-", stdin=capture)
    assert (shown["idle_samples"], shown["samples"] > 0) == (0, True)


@pytest.mark.parametrize("flags", [["--app"], ["--skip", "50%"]])
def test_a_pipe_is_spooled_in_less_room_than_its_text(tmp_path, flags):
    rng = random.Random(1)
    lines = (f"tid:{rng.randrange(4)};main;f{rng.randrange(90)} 1\n" for _ in range(100_000))
    text = "".join(lines).encode()
    (tmp_path / "a.folded").write_bytes(text)
    piped = collapsed("-", *flags, stdin=text, preexec_fn=limit_files(len(text) // 4))
    assert piped == collapsed(tmp_path / "a.folded", *flags)


def test_counts_out_of_all_proportion_are_refused_for_tachyon(tmp_path):
    text = "".join(f"f{i} 134217728\n" for i in range(100)).encode()
    options = {"stdin": text, "preexec_fn": limit_files(1 << 16), "status": 1}
    assert "limit of 2^28" in run("convert", "-", "-o", tmp_path / "a.bin", **options).errors


FILTERS = {(): 1, ("--app",): 1, ("--skip", "50%"): 1 / 2, ("--thread", "7"): 1 / 3}
OUTPUTS = [
    *(("a.reel",), ("a.reel",), ("a.reel", "--append"), ("a.reel.gz",)),
    *(("a.bin",), ("a.folded",), ("a.folded.gz",), ("a.pb.gz",)),
]


@pytest.mark.parametrize("seed", seeds(48))
def test_any_mix_leaves_the_old_file_or_a_readable_one(tmp_path, seed):
    rng = random.Random(seed)
    is_pipe, has_old, has_bad_line = rng.random() < 0.7, rng.random() < 0.6, rng.random() < 0.2
    flags, share = rng.choice(list(FILTERS.items()))
    name, *settings = rng.choice(OUTPUTS)
    number = rng.choice([None, None, None, *STOPS, signal.SIGKILL])
    size_limit = rng.choice([None] * 5 + [300])
    count = rng.choice([0, 6, 600, 12_000])
    text = perf_text(count) + (b"broken\n\n" + perf_text(6, count)) * has_bad_line
    path, source = tmp_path / "out" / name, tmp_path / "in.perf"
    path.parent.mkdir()
    source.write_bytes(text)
    if has_old:
        run("convert", "-", "-o", path, stdin=perf_text(5))
    before = path.read_bytes() if has_old else None
    earlier = 5 if has_old and settings else 0

    options = {"preexec_fn": limit_files(size_limit)} if size_limit else {}
    words = ["-" if is_pipe else source, "-o", path, "--strict", *flags, *settings]
    with converting(*words, **options) as process:
        if is_pipe:
            process.feed(text)
        status = process.end(number if not size_limit else None)

    assert status in (0, 1, -(number or 0))
    assert list(path.parent.iterdir()) in ([], [path])
    after = path.read_bytes() if path.exists() else None
    is_recording = is_pipe and ".reel" in name
    was_stopped = -status in STOPS and count and not has_bad_line
    if status == 0 or (is_recording and was_stopped):
        assert not has_bad_line
        if count or earlier:
            assert contents(path) == (0, earlier + round(count * share))
        else:
            assert not (has_old and is_pipe)
    elif after != before:
        read_status, samples = contents(path)
        assert read_status == 0 or (read_status == 3 and (is_recording or settings))
        assert earlier <= samples <= earlier + count
        assert samples or not has_old
    if name.endswith(".gz") and after:
        gzip.decompress(after)
