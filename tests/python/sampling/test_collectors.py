"""CPython's own collectors, unchanged, through our reader and through CPython's."""

import json
import marshal
import re
from collections import Counter

import pytest
from profiling.sampling import binary_reader
from profiling.sampling.gecko_collector import GeckoCollector
from profiling.sampling.jsonl_collector import JsonlCollector
from profiling.sampling.pstats_collector import PstatsCollector
from profiling.sampling.stack_collector import CollapsedStackCollector, FlamegraphCollector

import stackreel
from helpers import DATA, DEMO, corpus, run

OURS = [DEMO, *(path for path in sorted(DATA.glob("tachyon/*.bin")) if path.stem != "unfinished")]
each_capture = pytest.mark.parametrize("path", [*OURS, *corpus("tachyon/*.bin")])
COLLECTORS = {
    "collapsed": CollapsedStackCollector,
    "pstats": PstatsCollector,
    "flamegraph": FlamegraphCollector,
    "gecko": GeckoCollector,
    "jsonl": JsonlCollector,
}


def export(reader_class, path, name, folder):
    """What CPython's convert_binary_to_format does, with a reader of our choice."""
    with reader_class(path) as reader:
        info = reader.get_info()
        keywords = {"mode": info["mode"]} if name == "jsonl" else {}
        collector = COLLECTORS[name](info["sample_interval_us"], **keywords)
        assert reader.replay_samples(collector) == info["sample_count"]
    if name == "flamegraph":
        collector.set_replay_stats(info)
        collector.set_mode(info["mode"])
        return collector._convert_to_flamegraph_format()
    collector.export(folder / "output")
    return (folder / "output").read_bytes()


def exact(name, result):
    """Without what differs between any two runs."""
    if name == "gecko":
        return re.sub(rb'"(startTime|processStartupTime|registerTime)": ?[\d.e+-]+', b"", result)
    if name == "jsonl":
        return re.sub(rb'"run_id": ?"\w+"', b"", result)
    return marshal.loads(result) if name == "pstats" else result


def tree_lines(tree):
    names = ("name", "filename", "funcname", "module", "label")
    lines, pending = Counter(), [((), tree)]
    while pending:
        path, node = pending.pop()
        texts = (tree["strings"][node[key]] for key in names if isinstance(node.get(key), int))
        path += (*texts, node.get("lineno"))
        lines[path, node["value"], node.get("self"), tuple(sorted(node.get("threads", [])))] += 1
        pending += [(path, child) for child in node.get("children", [])]
    return lines, tree.get("stats")


def gecko_threads(profile):
    """Times count from the first sample that the collector met, so they are told from the least."""
    strings, threads = profile["shared"]["stringArray"], {}
    origin = min(
        (time for each in profile["threads"] for time in each["samples"]["time"]), default=0
    )
    for thread in profile["threads"]:
        frames, functions, table = thread["frameTable"], thread["funcTable"], thread["stackTable"]
        stacks = {None: 0}
        for index, (prefix, frame) in enumerate(zip(table["prefix"], table["frame"], strict=True)):
            name = strings[functions["name"][frames["func"][frame]]]
            stacks[index] = hash((stacks[prefix], name, frames["line"][frame]))
        samples = zip(thread["samples"]["stack"], thread["samples"]["time"], strict=True)
        markers = Counter(strings[name] for name in thread["markers"]["name"])
        threads[thread["tid"]] = (
            sorted((round(t - origin, 3), stacks[s]) for s, t in samples),
            markers,
        )
    return threads


def jsonl_rows(text):
    records = [json.loads(line) for line in text.split(b"\n") if line]

    def listed(kind, key):
        return [item for record in records if record["type"] == kind for item in record[key]]

    strings = {item["str_id"]: item["value"] for item in listed("string_table", "strings")}
    frames = {
        frame.pop("frame_id"): repr(
            {k: strings[v] if "str_id" in k else v for k, v in frame.items()}
        )
        for frame in listed("frame_table", "frames")
    }
    return {frames[row.pop("frame_id")]: row for row in listed("agg", "entries")}


def unordered(name, result):
    """An archive groups its samples by thread, and collectors number things as they meet them."""
    if name == "flamegraph":
        return tree_lines(result)
    if name == "gecko":
        return gecko_threads(json.loads(result))
    return jsonl_rows(result) if name == "jsonl" else exact(name, result)


@each_capture
@pytest.mark.parametrize("name", COLLECTORS)
def test_the_same_results(tmp_path, path, name):
    run("convert", path, "-o", tmp_path / "a.reel")
    theirs = export(binary_reader.BinaryReader, path, name, tmp_path)
    from_bin = export(stackreel.BinaryReader, path, name, tmp_path)
    from_reel = export(stackreel.BinaryReader, tmp_path / "a.reel", name, tmp_path)
    are_same = (
        exact(name, from_bin) == exact(name, theirs),
        unordered(name, from_reel) == unordered(name, theirs),
    )
    assert are_same == (True, True)


@each_capture
def test_the_same_samples_information_and_statistics(path):
    class Digest:
        value = 0

        def collect(self, stack_frames, timestamps_us):
            ((interpreter, ((tid, status, frames),)),) = stack_frames
            sample = hash((interpreter, tid, status, *frames))
            for time in timestamps_us:
                self.value = hash((self.value, sample, time))

    def describe(reader_class):
        with reader_class(path) as reader:
            digest, before = Digest(), reader.get_stats()
            count = reader.replay_samples(digest)
            return digest.value, count, reader.get_info(), before, reader.get_stats()

    assert describe(stackreel.BinaryReader) == describe(binary_reader.BinaryReader)
