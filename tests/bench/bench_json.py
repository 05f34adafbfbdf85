"""Reading a 200 MB .cpuprofile: time against yajl alone, and memory against Node's JSON.parse."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from harness import Bench, Table, peak_megabytes, seconds_in_turn

SIZE = 200_000_000
NODE_PARSE = "JSON.parse(require('fs').readFileSync(process.argv[1], 'utf8'))"

Profile = dict[str, Any]


def items(values: list[Any]) -> str:
    """A list's JSON, without its brackets."""
    return json.dumps(values, separators=(",", ":"))[1:-1]


def write(path: Path, profile: Profile, copies: int, **lists: Iterable[str]) -> Path:
    """Each list is given in pieces. The keys are in V8's order."""
    start = profile["startTime"]
    times = f'"startTime":{start},"endTime":{start + copies * sum(profile["timeDeltas"])},'
    lists["timeDeltas"] = [items(profile["timeDeltas"])] * copies
    with path.open("w") as file:
        for opening, key in (("{", "nodes"), ("," + times, "samples"), (",", "timeDeltas")):
            file.write(f'{opening}"{key}":[')
            for index, piece in enumerate(lists[key]):
                file.write("," + piece if index else piece)
            file.write("]")
        file.write("}")
    return path


def lengthen(profile: Profile, path: Path) -> Path:
    """The same stacks, sampled for hours."""
    samples = items(profile["samples"])
    copies = SIZE // (len(samples) + len(items(profile["timeDeltas"])))
    return write(path, profile, copies, nodes=[items(profile["nodes"])], samples=[samples] * copies)


def widen(profile: Profile, path: Path) -> Path:
    """Copies of the whole recording, each under a function of its own: no stack comes twice."""
    step = max(node["id"] for node in profile["nodes"])
    copies = int(SIZE / 1.13 / len(items([profile])))  # the ids get longer
    shifts = range(1, copies * step, step)
    root = profile["nodes"][0]

    def nodes() -> Iterator[str]:
        yield items([{**root, "children": [root["id"] + shift for shift in shifts]}])
        for shift in shifts:
            copy = [{**node, "id": node["id"] + shift} for node in profile["nodes"]]
            for node in copy:
                if "children" in node:
                    node["children"] = [child + shift for child in node["children"]]
            copy[0]["callFrame"] = {**root["callFrame"], "functionName": f"task{shift}"}
            yield items(copy)

    samples = (items([node + shift for node in profile["samples"]]) for shift in shifts)
    return write(path, profile, copies, nodes=nodes(), samples=samples)


def run(bench: Bench) -> list[Table]:
    profile = json.loads((bench.corpus / "v8" / "node.cpuprofile").read_text())
    table = Table(
        "A large .cpuprofile",
        ["Shape", "MB", "yajl, s", "`top`, s", "Times yajl", "Peak RSS, MB", "Of `JSON.parse`"],
    )
    for shape, make in (("Many samples", lengthen), ("Many stacks", widen)):
        path = make(profile, bench.scratch / "large.cpuprofile")
        top: list[str | Path] = [bench.program, "top", path]
        bare, ours = seconds_in_turn([[bench.build / "tests/bench_parse_json", path], top], runs=15)
        peak = peak_megabytes(top)
        node = peak_megabytes(["node", "--max-old-space-size=8192", "-e", NODE_PARSE, path])
        figures = [f"{bare:.2f}", f"{ours:.2f}", f"{ours / bare:.2f}", f"{peak:.0f}"]
        table.add(shape, f"{path.stat().st_size / 1e6:.0f}", *figures, f"{peak / node:.1%}")
    return [table]
