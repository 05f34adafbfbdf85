"""What the JSON formats share: any layout of the text, damage, archives, and our own outputs."""

import gzip
import json
import random

import pytest

from helpers import DATA, DEMO, ROOT, collapsed, corpus, info, run, top

SEEDS = ROOT / "tests/fuzz/inputs"
FILES = [
    *(path for name in ("v8", "speedscope", "gecko") for path in sorted((DATA / name).iterdir())),
    *(SEEDS / name for name in ("v8/seed-trace", "v8/seed-nested", "gecko/seed-shared")),
]
CORPUS = [*corpus("v8/*"), *corpus("speedscope/*"), *corpus("gecko/*")]


def samples(*arguments, **options):
    return run("convert", "-f", "csv", *arguments, **options).text


def load(path):
    data = path.read_bytes()
    return json.loads(gzip.decompress(data) if path.suffix == ".gz" else data)


def reorder(value, arrange):
    if isinstance(value, dict):
        return {key: reorder(value[key], arrange) for key in arrange(list(value))}
    return [reorder(item, arrange) for item in value] if isinstance(value, list) else value


@pytest.mark.parametrize("path", FILES + CORPUS)
def test_the_order_of_keys_and_the_layout_change_nothing(path):
    chance = random.Random(1)
    expected = samples("-", stdin=path.read_bytes())
    layouts = [
        (sorted, None, "utf-16"),
        (reversed, 2, "utf-8-sig"),
        (lambda keys: chance.sample(keys, len(keys)), None, "ascii"),
    ]
    for arrange, indent, encoding in layouts:
        text = json.dumps(reorder(load(path), arrange), indent=indent).replace("\n", "\r\n")
        assert samples("-", stdin=text.encode(encoding)).splitlines() == expected.splitlines()


@pytest.mark.parametrize("path", FILES + CORPUS)
def test_an_archive_gives_the_same_reports(tmp_path, path):
    archive = tmp_path / "a.reel"
    run("convert", path, "-o", archive)
    for metric in info(path)["metrics"]:
        flags = ["--metric", metric["name"]]
        assert top(archive, *flags) == top(path, *flags)
        assert top(archive, "--by", "line", *flags) == top(path, "--by", "line", *flags)
        assert collapsed(archive, *flags) == collapsed(path, *flags)
    assert sorted(samples(archive).splitlines()) == sorted(samples(path).splitlines())


OWN = [
    [DEMO],
    [DATA / "tachyon/two-interpreters.bin"],
    [DEMO, DEMO],
    [DATA / "speedscope/py-spy.json"],
    [DATA / "gecko/raw.json"],
    [DATA / "pprof/go-cpu.pb.gz"],
    [DATA / "pprof/go-heap.pb.gz"],
    [DATA / "v8/node.cpuprofile"],
]


def by_function(*arguments):
    return {(r["name"], r["file"]): (r["self"], r["total"]) for r in top(*arguments)["rows"]}


@pytest.mark.parametrize("output", ["speedscope", "gecko"])
@pytest.mark.parametrize("inputs", OWN, ids=lambda paths: paths[-1].parent.name + paths[-1].name)
def test_our_outputs_read_back(tmp_path, inputs, output):
    path = tmp_path / "a.json"
    run("convert", *inputs, "-f", output, "-o", path)
    assert by_function(path) == by_function(*inputs)
    run("convert", *inputs, "-o", tmp_path / "a.reel")
    assert info(path)["threads"] == info(tmp_path / "a.reel")["threads"]
    flags = ["--no-lines"] if output == "speedscope" else []
    assert collapsed(path, *flags) == collapsed(*inputs, *flags)


@pytest.mark.parametrize("output", ["speedscope", "gecko"])
@pytest.mark.parametrize("text", [b"a;b 3\na 2\n", b"a;b 0.25\nc 1.5\n"])
def test_plain_counts_read_back(text, output):
    written = run("convert", "-", "-f", output, stdin=text).stdout
    assert collapsed("-", stdin=written) == collapsed("-", stdin=text)


def test_our_gecko_keeps_times_and_states(tmp_path):
    path = tmp_path / "a.json"
    run("convert", DEMO, "-o", path)
    for flags in (["--from", "100ms", "--to", "300ms"], ["--state", "gil"], ["--state", "idle"]):
        assert collapsed(path, *flags) == collapsed(DEMO, *flags)


def test_our_gecko_does_not_pass_off_made_up_times():
    content = run("convert", "-", "-f", "gecko", stdin=b"a;b 3\n").stdout
    assert top("-", stdin=content)["rows"][0]["self_seconds"] is None
    assert "times" in run("top", "-", "--from", "1s", stdin=content, status=1).errors


@pytest.mark.parametrize("path", FILES)
def test_a_cut_file_is_refused(path):
    data = path.read_bytes().rstrip()
    name = info(path)["format"]
    for length in (1, len(data) // 3, len(data) // 2, len(data) - 1):
        errors = run("top", "-", "--input-format", name, stdin=data[:length], status=1).errors
        assert f"byte {length}: the JSON is cut short" in errors


START = b'{"nodes":[{"id":1,"callFrame":{"functionName":"f"}}],"samples":[1]'


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (START + b",}", "byte 68: the JSON is damaged"),
        (START + b',"timeDeltas":[NaN]}', "the JSON is damaged"),
        (START + b"}" + START + b"}", "more follows the end of the JSON"),
        (START + b',"samples":[1]}', '"samples" comes twice'),
        (START + b',"other":' + b"[" * 300_000, "nesting limit"),
        (b'{"head":' + b'{"hitCount":1,"children":[' * 140_000, "nesting limit"),
        (START.replace(b'"f"', b'"' + b"f" * (2**20 + 1) + b'"') + b"}", "length limit"),
        (b'{"name": "package", "version": 1}', "no V8, speedscope or gecko profile"),
    ],
)
def test_damage_and_limits(content, words):
    assert words in run("top", "-", stdin=content, status=1).errors


def test_a_decompression_bomb_is_stopped():
    bomb = gzip.compress(START[:-1] + b",1" * 2_000_000 + b"]}", 1)
    assert "memory" in run("top", "-", "--max-memory", "1M", stdin=bomb, status=1).errors


@pytest.mark.parametrize("name", ["v8", "speedscope", "gecko"])
@pytest.mark.parametrize("content", [b'{"a":1}', b'"a"', b"[1]", b"null "])
def test_other_json_is_refused_even_if_named(name, content):
    assert (
        "standard input" in run("top", "-", "--input-format", name, stdin=content, status=1).errors
    )


@pytest.mark.parametrize("command", [["top", DEMO], ["info", DEMO], ["diff", DEMO, DEMO]])
def test_our_json_reports_are_named(command):
    report = run(*command, "--json").stdout
    assert "a report of stackreel's" in run("top", "-", stdin=report, status=1).errors
