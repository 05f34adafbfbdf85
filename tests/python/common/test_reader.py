"""BinaryReader and convert_binary_to_format, on any Python."""

import gc
import io
import os
import pickle
import signal
import sys
import threading
import warnings
from collections import Counter

import pytest

import stackreel
from helpers import DATA, DEMO, collapsed, info, parse_collapsed, run
from stackreel import BinaryReader, convert_binary_to_format


class Keeper:
    def __init__(self):
        self.calls = []

    def collect(self, stack_frames, timestamps_us):
        self.calls.append((stack_frames, timestamps_us))

    def counts(self):
        counts = Counter()
        for (interpreter,), times in self.calls:
            (thread,) = interpreter.threads
            counts[tuple(frame.funcname for frame in thread.frame_info)] += len(times)
        return counts


class Calling:
    def __init__(self, function):
        self.collect = function


def replay(source, collector, progress=None):
    with BinaryReader(source) as reader:
        return reader.replay_samples(collector, progress)


def kept(source):
    keeper = Keeper()
    replay(source, keeper)
    return keeper


def test_a_collector_gets_every_sample():
    with BinaryReader(DEMO) as reader:
        keeper = Keeper()
        assert reader.replay_samples(keeper) == reader.sample_count == info(DEMO)["samples"]
        assert keeper.counts().total() == reader.get_stats()["total_samples"] == reader.sample_count


def test_what_a_collector_keeps_is_what_it_was_given():
    seen = []
    replay(DEMO, Calling(lambda *call: seen.append(repr(call))))
    assert [repr(call) for call in kept(DEMO).calls] == seen


@pytest.mark.parametrize(
    "meddle",
    [
        lambda sample: sample.clear(),
        lambda sample: sample.__setitem__(0, None),
        lambda sample: sample[0].threads.append(None),
        lambda sample: sample[0].threads.__setitem__(0, (1, 2, [])),
        lambda sample: sample[0].threads[0].frame_info.reverse(),
    ],
)
def test_changing_a_sample_changes_no_later_one(meddle):
    seen = []
    replay(DEMO, Calling(lambda sample, _: (seen.append(repr(sample)), meddle(sample))))
    assert seen == [repr(sample) for sample, _ in kept(DEMO).calls]


@pytest.mark.parametrize(
    "part", [lambda s: s[0], lambda s: s[0].threads, lambda s: s[0].threads[0]]
)
def test_a_kept_part_never_changes(part):
    parts = []
    replay(DEMO, Calling(lambda sample, _: parts.append(part(sample))))
    assert parts == [part(sample) for sample, _ in kept(DEMO).calls]


def test_each_frame_is_one_object(tmp_path):
    for name in "ab":
        run("convert", DEMO, "-o", tmp_path / f"{name}.reel")
    calls = kept(tmp_path).calls
    frames = [frame for sample, _ in calls for frame in sample[0].threads[0].frame_info]
    assert len(set(map(id, frames))) == len(set(frames)) > 10
    assert pickle.loads(pickle.dumps(calls[0])) == calls[0]


def test_counted_stacks_and_file_objects():
    assert kept(io.BytesIO(b"main;work 20000\nmain 2\n")).counts() == {
        ("work", "main"): 20000,
        ("main",): 2,
    }


def test_a_pipe_is_counted_and_replayed(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    feeder = threading.Thread(target=pipe.write_bytes, args=[DEMO.read_bytes()])
    feeder.start()
    with BinaryReader(pipe) as reader:
        assert reader.sample_count == reader.replay_samples(Keeper()) > 0
    feeder.join()


def test_weights_that_a_collector_cannot_take():
    with pytest.warns(stackreel.ProfileWarning, match="cannot take.*bytes") as caught:
        kept(DATA / "pprof/go-heap.pb.gz")
    assert caught[0].filename == __file__
    with warnings.catch_warnings(action="error"), pytest.raises(stackreel.ProfileWarning):
        kept(DATA / "pprof/go-heap.pb.gz")


@pytest.mark.filterwarnings("ignore:left out")
@pytest.mark.parametrize("is_converting", [False, True])
def test_progress(tmp_path, is_converting):
    steps = []
    if is_converting:
        count = convert_binary_to_format(
            DEMO, tmp_path / "a", "jsonl", None, lambda *step: steps.append(step)
        )
    else:
        count = replay(DEMO, Keeper(), lambda *step: steps.append(step))
    assert (steps[0], steps[-1]) == ((0, count), (count, count))
    assert len(steps) > 2
    assert steps == sorted(steps)


@pytest.mark.filterwarnings("ignore:left out")
def test_convert(tmp_path):
    assert convert_binary_to_format(DEMO, tmp_path / "a", "collapsed") == info(DEMO)["samples"]
    assert parse_collapsed((tmp_path / "a").read_text()) == collapsed(DEMO)
    convert_binary_to_format(DEMO, tmp_path / "b", "reel", sample_interval_usec=250)
    with BinaryReader(tmp_path / "b") as reader:
        assert reader.get_info()["sample_interval_us"] == 250
    with pytest.raises(ValueError, match="Unknown output format: nope"):
        convert_binary_to_format(DEMO, tmp_path / "c", "nope")


@pytest.mark.parametrize("kind", [KeyError, StopIteration, KeyboardInterrupt, SystemExit])
def test_an_exception_comes_through_unchanged(tmp_path, kind):
    raised = kind("mine")

    def fail(done, _):
        if done != 0:
            raise raised

    for attempt in (
        lambda: replay(DEMO, Calling(fail)),
        lambda: replay(DEMO, Keeper(), fail),
        lambda: convert_binary_to_format(DEMO, tmp_path / "a", "collapsed", None, fail),
    ):
        with pytest.raises(kind) as caught:
            attempt()
        assert caught.value is raised
        assert "fail" in [entry.name for entry in caught.traceback]
    assert not list(tmp_path.iterdir())


def test_a_signal_stops_an_endless_replay():
    """The collector is a C function, so only the extension can notice the signal."""
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        endless = io.BytesIO(b"a;b 1000000000000000\n")
        with BinaryReader(endless) as reader, pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.05)
            reader.replay_samples(Calling(slice))
    finally:
        signal.signal(signal.SIGALRM, previous)


def test_errors(tmp_path):
    with pytest.raises(FileNotFoundError):
        kept(tmp_path / "none")
    with pytest.raises(TypeError, match="not int"):
        kept(3)
    with pytest.raises(TypeError, match="collect"):
        replay(DEMO, object())
    (tmp_path / "cut.bin").write_bytes(DEMO.read_bytes()[:-100])
    with pytest.raises(ValueError, match="cut.bin.*cut short") as caught:
        kept(tmp_path / "cut.bin")
    assert pickle.loads(pickle.dumps(caught.value)).kind == "damaged"


def test_use_after_close():
    with BinaryReader(DEMO) as reader:
        count = reader.replay_samples(Calling(lambda *_: reader.__exit__(None, None, None)))
    assert count == info(DEMO)["samples"]
    for use in (reader.get_info, reader.get_stats, lambda: reader.replay_samples(Keeper())):
        with pytest.raises(RuntimeError, match="Reader not open"):
            use()


def test_a_file_that_is_truncated_meanwhile_does_not_kill_the_process(tmp_path):
    path = tmp_path / "stacks.txt"
    path.write_text("".join(f"main;f{i:0400} 1\n" for i in range(12_000)))
    try:
        replay(path, Calling(lambda *_: os.truncate(path, 0)))
    except stackreel.Error as error:
        assert "stacks.txt" in str(error)
    assert path.stat().st_size == 0


@pytest.mark.filterwarnings("ignore::stackreel.ProfileWarning")
def test_repeated_replays_leak_no_objects():
    def fail(*_):
        raise KeyError

    def work():
        with BinaryReader(DEMO) as reader:
            reader.replay_samples(Keeper(), lambda *_: None)
            reader.replay_samples(Calling(slice))
            reader.get_info()
            with pytest.raises(KeyError):
                reader.replay_samples(Calling(fail))
        profile = stackreel.open(DEMO)
        profile.stacks()
        profile.__arrow_c_stream__()

    def blocks_after(rounds):
        for _ in range(rounds):
            work()
        gc.collect()
        return sys.getallocatedblocks(), sys.getrefcount(None)

    before, after = blocks_after(10), blocks_after(60)
    assert after[0] - before[0] < 45
    assert abs(after[1] - before[1]) < 500 or sys.version_info >= (3, 12)  # where None is immortal
