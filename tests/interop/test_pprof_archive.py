"""A capture comes out of an archive as it went in, in the eyes of go tool pprof."""

import os
import re
import subprocess
from collections import defaultdict
from pathlib import Path

import pytest

from helpers import DATA, corpus, run, tool


def raw_view(path):
    """What `pprof -raw` prints, without its ids and with equal samples added up."""
    text = subprocess.check_output([tool("go"), "tool", "pprof", "-raw", path], text=True)
    head, samples, locations, mappings = re.split(r"(?m)^(?:Samples:|Locations|Mappings)\n", text)
    places = dict(re.findall(r"(?m)^ *(\d+): (0x.*\n(?: {13}\S.*\n)*)", locations))
    types, samples = samples.split("\n", 1)
    sums = defaultdict(list)
    for values, ids, labels in re.findall(r"(?m)^([ \d]+): ([ \d]*)\n((?: {16}.*\n)*)", samples):
        sums[tuple(places[id_] for id_ in ids.split()), labels].append(
            list(map(int, values.split()))
        )
    assert sums
    facts = [line for line in head.splitlines() if not line.startswith("Comment: #")]
    return (
        facts,
        types,
        {key: list(map(sum, zip(*rows, strict=True))) for key, rows in sums.items()},
        mappings,
    )


def check_each(tmp_path, folder, paths):
    run("convert", folder, "--recursive", "-o", tmp_path / "all.reel")
    for path in paths:
        run(
            "convert",
            tmp_path / "all.reel",
            "--where",
            f"capture={path}",
            "-o",
            tmp_path / "one.pb.gz",
        )
        assert raw_view(tmp_path / "one.pb.gz") == raw_view(path)


def test_profiles_of_different_kinds(tmp_path):
    check_each(tmp_path, DATA / "pprof", sorted((DATA / "pprof").glob("*.pb.gz")))


@pytest.mark.parametrize("host", corpus("fleet/*/*"))
def test_a_fleet(tmp_path, host):
    check_each(tmp_path, Path(os.environ["STACKREEL_CORPUS"]) / "fleet", sorted(host.iterdir()))
