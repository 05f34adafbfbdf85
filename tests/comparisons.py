"""What the tests of `diff` share."""

import json
from xml.etree import ElementTree

from helpers import run

BASE = {"main;parse": 300, "main;dedupe": 500, "main;render": 200}
FIXED = {"main;parse": 300, "main;render": 200}


def scaled(counts, factor):
    return {key: round(count * factor) for key, count in counts.items()}


def folded(path, counts):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{key} {count}\n" for key, count in counts.items()))
    return path


def write_sides(directory, base, new):
    """Each side is a file from counts, or a directory from a list of them."""

    def side(name, counts):
        if isinstance(counts, dict):
            return folded(directory / f"{name}.folded", counts)
        for index, each in enumerate(counts):
            folded(directory / name / f"{index:02}.folded", each)
        return directory / name

    return side("base", base), side("new", new)


def diff(*arguments, **options):
    return json.loads(run("diff", "--json", *arguments, **options).text)


def by_name(report):
    return {row["name"]: row for row in report["rows"]}


def boxes(*arguments):
    picture = ElementTree.fromstring(run("diff", *arguments, "-f", "svg").stdout)
    return {
        box[0].text: [rect.get("fill") for rect in box.findall("{*}rect")]
        for box in picture.findall(".//{*}g")
    }


def perf(path, seconds, counts):
    """Samples of a millisecond each, spread evenly over `seconds`."""
    names = [name for name, count in counts.items() for _ in range(count)]
    step = seconds / (len(names) - 1)
    path.parent.mkdir(exist_ok=True)
    path.write_text(
        "".join(
            f"app 7 {100 + step * at:.6f}: 1000000 cpu-clock:\n\t10 {name} (/a)\n\n"
            for at, name in enumerate(names)
        )
    )
    return path
