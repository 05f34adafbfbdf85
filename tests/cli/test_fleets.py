"""Any question has one answer, however the captures are stored, and it is the samples' own."""

import json
import subprocess
from collections import Counter
from random import Random

import pytest

from decoder import reel_decoder
from fleets import date, random_fleet
from helpers import PROGRAM, run, seeds

SEEDS = seeds(20)


class Routes:
    """The same captures as files, as one archive, as joined archives, and those through a pipe."""

    def __init__(self, random, folder):
        self.captures = random_fleet(random, folder / "fleet")
        pieces = [
            "--chunk-rows",
            random.choice([3, 1000]),
            "--segment-rows",
            random.choice([7, 999]),
        ]
        archive = ["--recursive", "-f", "reel", *pieces]
        self.singles = [run("convert", each.path, *archive).stdout for each in self.captures]
        self.merged = run("convert", folder / "fleet", *archive).stdout
        joined = b"".join(self.singles)
        (folder / "merged.reel").write_bytes(self.merged)
        (folder / "joined.reel").write_bytes(joined)
        self.inputs = [
            ([folder / "fleet", "--recursive"], b""),
            ([folder / "merged.reel"], b""),
            ([folder / "joined.reel"], b""),
            (["-"], joined),
            (["-"], self.merged),
        ]

    def ask(self, command, *flags):
        """The answer, or None if every route refuses the question."""
        answers = []
        for inputs, stdin in self.inputs:
            words = [PROGRAM, command, *map(str, [*inputs, *flags]), "--json"]
            result = subprocess.run(words, input=stdin, capture_output=True, check=False)
            assert result.returncode in (0, 1), result.stderr
            answers.append(
                json.loads(result.stdout, object_hook=without_storage) if result.stdout else None
            )
        assert answers == [answers[0]] * len(answers), flags
        return answers[0]


def without_storage(members):
    return {key: value for key, value in members.items() if key not in ("format", "path")}


def random_filter(random):
    """Its flags, and whether it keeps a row of a capture."""
    host = random.choice("abc")
    a, b, c, d = sorted(random.sample(range(0, 11_000, 250), 4))

    def during(row, *ranges):
        return row.wall_ms is not None and any(x <= row.wall_ms < y for x, y in ranges)

    return random.choice(
        [
            (["--where", f"host={host}"], lambda capture, row: capture.host == host),
            (["--where", f"host!={host}"], lambda capture, row: capture.host != host),
            (["--where", "host~[ab]"], lambda capture, row: capture.host != "c"),
            (["--where", "route=/a"], lambda capture, row: row.route == "/a"),
            (["--where", "route!=/a"], lambda capture, row: row.route != "/a"),
            (["--focus", "sign"], lambda capture, row: "sign" in row.stack),
            (["--state", "running"], lambda capture, row: row.is_running),
            (["--from", date(a), "--to", date(c)], lambda capture, row: during(row, (a, c))),
            (
                ["--from", date(a), "--to", date(b), "--from", date(c), "--to", date(d)],
                lambda capture, row: during(row, (a, b), (c, d)),
            ),
        ]
    )


def random_filters(random):
    """None, one or two, of different kinds or keys."""
    chosen = [random_filter(random) for _ in range(random.randint(0, 2))]
    return list(
        {
            (flags[0], flags[0] == "--where" and flags[1][0]): (flags, keeps)
            for flags, keeps in chosen
        }.values()
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_answers_are_those_of_the_samples(seed, tmp_path):
    random = Random(seed)
    routes = Routes(random, tmp_path)
    rows = [(capture, row) for capture in routes.captures for row in capture.rows]
    for _ in range(4):
        metric = random.choice(
            sorted({name for _, row in rows for name in row.values} or ["samples"])
        )
        filters = random_filters(random)
        flags = [word for words, _ in filters for word in words]
        expected = Counter()
        for capture, row in rows:
            if all(keeps(capture, row) for _, keeps in filters):
                expected[row.stack.split(";")[-1]] += row.values.get(metric, 0)
        answer = routes.ask("top", "-n", 0, "--metric", metric, *flags) or {"rows": []}
        if metric == "samples" and answer.get("samples", 0) is None:
            continue  # only heap profiles are left, whose rows then count as samples
        found = Counter()
        for row in answer["rows"]:
            found[row["name"]] += row["self"]
        assert +found == +expected, (metric, flags)


@pytest.mark.parametrize("seed", SEEDS)
def test_routes_agree_where_stackreel_chooses(seed, tmp_path):
    random = Random(seed)
    routes = Routes(random, tmp_path)
    relative = random.choice([["--to", "2s"], ["--from", "10ms"], ["--skip", "1s"], []])
    flags = [word for words, _ in random_filters(random) for word in words]
    assert routes.ask("top", "-n", 0) is not None
    routes.ask("top", "-n", 0, *relative)
    routes.ask(
        "top", "--group", random.choice(["host", "capture", "route", "thread", "5s"]), *flags
    )
    assert len(routes.ask("list")["captures"]) == len(routes.captures)
    routes.ask("list", "--where", "host!=a", "--from", date(500 * random.randrange(20)))


@pytest.mark.parametrize("seed", SEEDS[:6])
def test_each_capture_comes_out_as_it_went_in(seed, tmp_path):
    routes = Routes(Random(seed), tmp_path)
    expected = [text for single in routes.singles for text in reel_decoder.capture_texts(single)]
    assert reel_decoder.capture_texts(routes.merged) == expected
    restored = run("convert", "-", "-f", "reel", stdin=b"".join(routes.singles)).stdout
    assert reel_decoder.capture_texts(restored) == expected
    for capture, text in zip(routes.captures, expected, strict=True):
        flags = ["--where", f"capture={capture.path}", "-f", "reel"]
        taken = run("convert", tmp_path / "merged.reel", *flags).stdout
        assert reel_decoder.capture_texts(taken) == [text]
