"""The short cuts for usual records give what the general decoder makes of full ones."""

import itertools
import json
import random
from collections import Counter
from functools import cache

import pytest

from captures import GIL, Frame, Sample, encode
from helpers import collapsed, info, run

FRAMES = [Frame("a.py", f"f{index % 50}", index) for index in range(1, 17_000)]
# On both sides of each length of a varint, and of the longest step that a timeline keeps short.
STEP_RANGES = [(0, 2), (9, 12), (120, 135), (990, 1010), (16_380, 16_390), (10**6, 10**7)]


def next_stack(rng, stack):
    kept = stack[: max(0, len(stack) - rng.choice([0, 1, 1, 2, 3, 9, 200]))]
    added = rng.choices([0, 1, 2, 5, 127, 128, 256 - len(kept)], [99, 99, 99, 99, 1, 1, 1])[0]
    return kept + tuple(rng.choices(FRAMES[: rng.choice([3, 200, len(FRAMES)])], k=added))


@cache
def wandering(seed):
    rng = random.Random(seed)
    samples = [Sample(tuple(FRAMES), 0, tid=9)]  # so that indices take up to three bytes
    threads = {tid: Sample((), 0, tid) for tid in (1, 2)}
    tid = 1
    for _ in range(1500):
        tid = rng.choice(list(threads)) if rng.random() < 0.05 else tid
        sample = threads[tid]._replace(stack=next_stack(rng, threads[tid].stack))
        steps = rng.choices(STEP_RANGES, [9, 30, 9, 30, 3, seed % 2])[0]
        for _ in range(rng.choices([1, 2, 8, 9, 40, 5000], [999, 200, 99, 99, 99, 1])[0]):
            state = rng.choice([0, GIL, 0x80]) if rng.random() < 0.02 else sample.state
            sample = sample._replace(time_us=sample.time_us + rng.randint(*steps), state=state)
            samples.append(sample)
        threads[tid] = sample
    return samples


@cache
def captures(seed):
    order = "<>"[seed // 2]
    return [encode(wandering(seed), order=order, compact=compact) for compact in (False, True)]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "flags",
    [
        "-f tachyon",
        "-f collapsed --state gil",
        "-f collapsed --from 123456us --to 2345678us",
        "-f collapsed --skip 37%",
        "-f flamegraph",
        "-f flamegraph --from 123456us --to 2345678us",
        "-f gecko",
    ],
)
def test_compact_records_give_what_full_ones_give(seed, flags):
    full, compact = (run("convert", "-", *flags.split(), stdin=data) for data in captures(seed))
    assert full.stdout
    assert full.stdout == compact.stdout


def test_the_second_thread_joins_records_that_span_its_pieces():
    plain = captures(0)[1]
    compressed = run("convert", "-", "-f", "tachyon", stdin=plain).stdout
    assert info("-", stdin=compressed)["statistics"]["compressed_bytes"] > 2**15
    expected = collapsed("-", stdin=plain)
    assert all(collapsed("-", "--jobs", jobs, stdin=compressed) == expected for jobs in (1, 2))


def test_every_kind_of_record_is_among_them_and_cut_stacks_are_counted():
    counts = info("-", stdin=captures(0)[1])["statistics"]
    assert all(counts[f"{kind}_records"] for kind in ("repeat", "full", "suffix", "pop_push"))
    assert counts["depth_cut_samples"] == Counter(len(each.stack) for each in wandering(0))[256] > 0


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("merged", [False, True])
def test_gecko_lists_every_sample_in_order_of_time(seed, merged):
    flags = ["--merge-threads"] * merged
    profile = json.loads(run("convert", "-", "-f", "gecko", *flags, stdin=captures(seed)[1]).text)
    tables = profile["shared"]
    lines = [tables["frameTable"]["line"][frame] for frame in tables["stackTable"]["frame"]]
    listed = []
    for thread in profile["threads"]:
        steps = [round(step * 1000) for step in thread["samples"]["timeDeltas"]]
        assert min(steps) >= 0
        pairs = zip(itertools.accumulate(steps), thread["samples"]["stack"], strict=True)
        listed += [(thread["tid"], time_us, lines[stack]) for time_us, stack in pairs]
    assert sorted(listed) == sorted(
        (0 if merged else each.tid, each.time_us, each.stack[-1].line)
        for each in wandering(seed)
        if each.stack
    )
