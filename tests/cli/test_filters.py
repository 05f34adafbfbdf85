"""Filters, merges and diffs, held against a naive reference that looks at one sample at a time."""

import json
import random
import re
from collections import Counter
from itertools import dropwhile, groupby

import pytest

from captures import ALL_MODE, CPU, EXCEPTION, GIL, GIL_WAIT, Frame, Sample, steady, write
from helpers import DATA, DEMO, collapsed, corpus, info, run, seeds, top

LIBRARY = "/usr/lib/python3.15/json.py"
FUNCTIONS = [("/srv/app/a.py", "alpha"), ("/srv/app/b.py", "beta"), ("/srv/apple/b.py", "gamma")]
FUNCTIONS += [(LIBRARY, "dumps"), (LIBRARY, "loads")]
GC = Frame("~", "<GC>", 0)
STATES = {
    "running": lambda sample: sample.state & (GIL | CPU),
    "idle": lambda sample: not sample.state & (GIL | CPU),
    "gil": lambda sample: sample.state & GIL,
    "cpu": lambda sample: sample.state & CPU,
    "gil-wait": lambda sample: sample.state & GIL_WAIT,
    "exception": lambda sample: sample.state & EXCEPTION,
    "gc": lambda sample: GC in sample.stack,
}
PATTERNS = ["alpha", "^(beta|dumps)$", "a$", "GC"]
CHOICES = {
    "--thread": ["1", "2", "3"],
    "--from": ["5ms", "20ms"],
    "--to": ["30ms", "0.05s"],
    "--skip": ["7", "10%", "33.3%", "9ms"],
    "--state": list(STATES),
    "--focus": PATTERNS,
    "--ignore": PATTERNS,
    "--hide": PATTERNS,
    "--strip-prefix": ["/srv/app", "/usr/lib/"],
    "--root": PATTERNS,
    "--rename": ["^(alpha|beta)$=greek", "a=", "(d|l)(.)=\\2\\1"],
    "--collapse-recursion": [None],
    **{switch: [None] for switch in ("--app", "--merge-threads", "--no-lines", "--reverse")},
}


def random_samples(rng):
    """Whole threads one after another, and so out of time order, as in real captures."""
    frames = [Frame(*function, line) for function in FUNCTIONS for line in (1, 2)] + [GC]
    return [
        Sample(
            (frames[0], *rng.choices(frames, k=rng.randrange(5))),
            tick * 1000,
            tid,
            rng.choice([0, GIL, CPU, GIL | CPU, GIL_WAIT, GIL | EXCEPTION]),
        )
        for tid in (1, 2, 3)
        for tick in sorted(rng.sample(range(60), 40))
    ]


def microseconds(text):
    return round(float(text.rstrip("ms")) * (1000 if text.endswith("ms") else 1e6))


def passes(sample, pattern):
    return any(re.search(pattern, frame.name) for frame in sample.stack)


def is_kept(sample, flags):
    tests = {
        "--thread": lambda value: sample.tid == int(value),
        "--from": lambda value: sample.time_us >= microseconds(value),
        "--to": lambda value: sample.time_us < microseconds(value),
        "--skip": lambda value: not value.endswith("s") or sample.time_us >= microseconds(value),
        "--state": lambda value: STATES[value](sample),
        "--focus": lambda value: passes(sample, value),
        "--ignore": lambda value: not passes(sample, value),
    }
    return all(tests[flag](value) for flag, value in flags.items() if flag in tests)


def rewritten(sample, flags):
    prefix = flags.get("--strip-prefix", "\0").rstrip("/") + "/"
    pattern, text = flags.get("--rename", "\0=").split("=")
    inside = dropwhile(
        lambda frame: not re.search(flags.get("--root", ""), frame.name), sample.stack
    )
    frames = [
        frame._replace(file=frame.file.removeprefix(prefix), name=re.sub(pattern, text, frame.name))
        for frame in inside
        if not ("--hide" in flags and re.search(flags["--hide"], frame.name))
        and not ("--app" in flags and not frame.file.startswith("/srv"))
    ]
    if "--collapse-recursion" in flags:
        frames = [list(calls)[-1] for _, calls in groupby(frames, key=lambda frame: frame[:2])]
    return sample._replace(stack=frames[::-1] if "--reverse" in flags else frames)


def reference(samples, flags):
    skip = flags.get("--skip", "s")
    if not skip.endswith("s"):
        count = int(len(samples) * float(skip[:-1]) / 100) if "%" in skip else int(skip)
        samples = sorted(samples, key=lambda sample: sample.time_us)[count:]
    kept = [rewritten(sample, flags) for sample in samples if is_kept(sample, flags)]
    return [sample for sample in kept if sample.stack]


def lines_of(samples, flags):
    def spell(frame):
        text = f"{frame.file.rsplit('/')[-1]}:{frame.name}"
        return frame.name if frame == GC else text + f":{frame.line}" * ("--no-lines" not in flags)

    def root(sample):
        return [] if "--merge-threads" in flags else [f"tid:{sample.tid}"]

    return Counter(";".join(root(sample) + [spell(f) for f in sample.stack]) for sample in samples)


def functions_of(samples):
    own = Counter(sample.stack[-1][:2] for sample in samples)
    totals = Counter(key for sample in samples for key in {frame[:2] for frame in sample.stack})
    return {key: (own[key], total) for key, total in totals.items()}


def random_flags(rng):
    flags = {
        flag: rng.choice(CHOICES[flag]) for flag in rng.sample(list(CHOICES), rng.randint(1, 4))
    }
    return flags, [word for pair in flags.items() for word in pair if word]


@pytest.mark.parametrize("seed", seeds(160))
def test_filters_agree_with_the_reference(tmp_path, seed):
    rng = random.Random(seed)
    samples = random_samples(rng)
    capture = write(tmp_path / "a.bin", samples, mode=ALL_MODE)
    flags, words = random_flags(rng)
    expected = reference(samples, flags)
    assert collapsed(capture, *words) == lines_of(expected, flags)
    run("convert", capture, "-o", tmp_path / "small.reel", *words)
    assert collapsed(tmp_path / "small.reel") == lines_of(expected, flags)
    rows = top("-", *words, stdin=capture.read_bytes())["rows"]
    assert {(r["file"], r["name"]): (r["self"], r["total"]) for r in rows} == functions_of(expected)


@pytest.mark.parametrize("seed", seeds(20))
def test_merges_and_diffs_agree_with_the_reference(tmp_path, seed):
    rng = random.Random(seed)
    sides = [random_samples(rng)[: rng.randint(50, 120)] for _ in range(2)]
    paths = [write(tmp_path / f"{i}.bin", side, mode=ALL_MODE) for i, side in enumerate(sides)]
    flags, words = random_flags(rng)
    assert collapsed(tmp_path, *words) == lines_of(reference(sides[0] + sides[1], flags), flags)

    kept = [reference(side, flags) for side in sides]
    base, new = map(functions_of, kept)
    rows = json.loads(run("diff", *paths, "-f", "json", *words).text)["rows"]
    assert {(row["file"], row["name"]) for row in rows} == set(base) | set(new)
    for row in rows:
        before, after = (side.get((row["file"], row["name"]), (0, 0)) for side in (base, new))
        for i, key in enumerate(("self", "total")):
            change = 100 * (after[i] / (len(kept[1]) or 1) - before[i] / (len(kept[0]) or 1))
            assert (row[key]["base"], row[key]["new"]) == (before[i], after[i])
            assert row[key]["change"] == pytest.approx(change, abs=1e-6)


PERF = b"".join(
    b"%s %d/%d 1.%d: 100 cpu-clock:\n\t10 %s (/bin/app)\n\n" % sample
    for sample in [(b"web worker", 7, 8, 1, b"f"), (b"db", 7, 9, 2, b"g"), (b"db", 5, 9, 3, b"h")]
)


@pytest.mark.parametrize(
    ("words", "names"),
    [
        (["--thread", "web worker"], "f"),
        (["--thread", "9"], "gh"),
        (["--thread", "8", "--thread", "db"], "fgh"),
        (["--process", "7"], "fg"),
        (["--process", "7", "--thread", "db"], "g"),
        (["--state", "running"], "fgh"),
        (["--skip", "34%"], "gh"),
        (["--from", "100ms", "--to", "200ms"], "g"),
    ],
)
def test_filters_on_named_threads_and_processes(words, names):
    assert "".join(row["name"] for row in top("-", *words, stdin=PERF)["rows"]) == names


def test_skipping_splits_a_counted_line():
    assert collapsed("-", "--skip", "5", stdin=b"a 3\nb 4\nc 1\n") == {"b": 2, "c": 1}
    threads = b"tid:1;a 1\ntid:2;b 1\ntid:1;c 1\ntid:2;d 1\n"
    assert collapsed("-", "--skip", "50%", stdin=threads) == {"tid:1;c": 1, "tid:2;d": 1}


@pytest.mark.parametrize("flag", ["--thread", "--process", "--focus", "--hide", "--strip-prefix"])
def test_a_filter_that_matches_nothing_says_so(flag):
    assert f"{flag} 999999 matches nothing" in run("top", DEMO, flag, "999999").errors


def test_filters_that_leave_nothing_say_so():
    assert "no sample is left" in run("top", DEMO, "--from", "1h").errors


@pytest.mark.parametrize(
    "words", ["--from 1s", "--skip 1s", "--state gil", "--label a=b", "--thread 1"]
)
def test_a_filter_that_needs_missing_data_is_refused(words):
    errors = run("top", "-", *words.split(), stdin=b"a;b 1\n", status=1).errors
    assert f"{words} needs" in errors


def test_wall_captures_have_no_cpu_state():
    assert "--state running" in run("top", DEMO, "--state", "cpu", status=1).errors


LIBRARY_FRAMES = (
    "_start;__libc_start_main;std::rt::lang_start;core::ops::FnOnce::call_once;"
    "<alloc::vec::Vec<T> as mine::Trait>::f;<T as core::fmt::Debug>::fmt;runtime.mallocgc;"
    "net/http.(*conn).serve;0x7f00deadbeef;[unknown];[libfoo.so];do_page_fault_[k];malloc;"
    "java/lang/Thread.run;threading.py:run:9"
)


def test_app_hides_libraries_of_many_languages():
    own = ["mine::work", "<mine::T as core::fmt::Debug>::fmt", "main.handler", "App::run"]
    text = "".join(f"{LIBRARY_FRAMES};{name};{LIBRARY_FRAMES} 1\n" for name in own)
    assert collapsed("-", "--app", stdin=text.encode()) == dict.fromkeys(own, 1)


def test_app_shows_everything_when_nothing_is_left(tmp_path):
    capture = write(tmp_path / "a.bin", steady({(Frame(LIBRARY, "dumps"),): 2}))
    result = run("top", capture, "--app")
    assert "everything is shown" in result.errors
    assert "dumps" in result.text


@pytest.mark.parametrize("interval_us", [20, 1000])
def test_a_time_range_cuts_long_runs_at_the_right_sample(tmp_path, interval_us):
    plain = write(tmp_path / "a.bin", steady({"f": 5000}, interval_us))
    run("convert", plain, "-o", tmp_path / "runs.bin")
    for first, end in [(0, 1), (1777, 4003), (4999, 6000)]:
        bounds = ["--from", f"{first * interval_us}us", "--to", f"{end * interval_us}us"]
        assert top(tmp_path / "runs.bin", *bounds)["total"] == min(end, 5000) - first
    assert top(tmp_path / "runs.bin", "--skip", "1234")["total"] == 5000 - 1234


def test_app_hides_all_beyond_a_system_call():
    text = b"main;work;write;system_call_fastpath;tcp_sendmsg 2\njava_start;VMThread::run;doit 1\n"
    assert collapsed("-", "--app", stdin=text) == {"main;work": 2}


@pytest.mark.parametrize("path", [DATA / "svg/java.svg", *corpus("svg/inferno.svg")])
def test_app_leaves_only_java_methods_in_a_drawing(path):
    names = [row["name"] for row in top(path, "--app")["rows"]]
    assert names
    assert all("/" in name for name in names)


def test_a_part_has_its_own_duration():
    part = run("convert", DEMO, "--from", "500ms", "--to", "750ms", "-f", "reel").stdout
    assert info("-", stdin=part)["duration_seconds"] == 0.25
