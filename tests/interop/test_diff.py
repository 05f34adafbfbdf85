"""Comparisons beside `go tool pprof -diff_base`, and through GitHub's Markdown renderer."""

import json
import re
import subprocess
from collections import Counter
from xml.etree import ElementTree

from captures import Frame, steady, write
from comparisons import write_sides
from helpers import DATA, ROOT, run, tool


def output_of(*command, **options):
    return subprocess.run(command, capture_output=True, check=True, **options).stdout.decode()


def test_totals_differ_as_pprof_says(tmp_path):
    go, program = tool("go"), tmp_path / "digest"
    base, new = tmp_path / "base.pb.gz", tmp_path / "new.pb.gz"
    output_of(go, "build", "-o", program, DATA / "programs/digest.go")
    output_of(program, base, "50")
    output_of(program, new, "500")
    flags = ["-top", "-nodefraction=0", "-unit=ns", "-diff_base", base]
    rows = re.findall(
        r"^ *(-?\d+)\S* +\S+% +\S+% +(-?\d+)\S* +\S+% +(.*?)(?: \(\S*inline\))?$",
        output_of(go, "tool", "pprof", *flags, new),
        re.MULTILINE,
    )
    theirs = {name: (int(own), int(total)) for own, total, name in rows if int(own) or int(total)}
    report = json.loads(run("diff", base, new, "--compare", "total", "--json").text)
    ours = {
        row["name"]: (row["self"]["difference"], row["total"]["difference"])
        for row in report["rows"]
        if row["self"]["difference"] or row["total"]["difference"]
    }
    assert ours == theirs
    assert "main.digest" in ours
    assert report["whole"]["difference"] == sum(own for own, _ in theirs.values())


NAMES = [
    "<img src=x>",
    "a|b",
    "a\\|b",
    "`tick` and ``two``",
    "__init__",
    "*p* ~~q~~ &amp;",
    "[link](page.html)",
    "www.example.com @name #1",
    " spaced ",
    "ends in \\",
]


def test_names_in_markdown_stay_text(tmp_path):
    def capture(path, count):
        counts = {(Frame(name, name),): count for name in NAMES}
        return write(path, steady({**counts, "steady": 2000}))

    sides = capture(tmp_path / "*a*`.bin", 10), capture(tmp_path / "<b>.bin", 200)
    markdown = run("diff", *sides, "--fail-above", "1", "-f", "markdown", status=4).stdout
    extensions = [f for name in ("table", "autolink", "strikethrough") for f in ("-e", name)]
    html = output_of(tool("cmark-gfm"), "--unsafe", *extensions, input=markdown)
    page = ElementTree.fromstring(f"<body>{html}</body>")
    rows = [["".join(cell.itertext()) for cell in row] for row in page.find("table/tbody")]
    assert sorted(row[:2] for row in rows) == sorted([name, name] for name in NAMES)
    assert {len(row) for row in rows} == {6}
    listed = Counter(code.text for code in page.findall("ul/li/code"))
    assert listed == Counter([*map(str, sides), *NAMES, *NAMES])
    expected = "body p strong ul li code table thead tbody tr th td"
    assert {element.tag for element in page.iter()} == set(expected.split())


def test_a_plugin_compares(tmp_path):
    """It is replayed into twice, and this one adds on to its sum."""
    source = (ROOT / "tests/abi/v1/plugin.c").read_text()
    source = source.replace(".create = create", ".create = create, .flags = REEL_FORMAT_COMPARES")
    plugin, headers = tmp_path / "total.so", ROOT / "tests/abi/v1/include"
    compiler = [tool("cc"), "-shared", "-fPIC", "-I", headers, "-x", "c", "-", "-o", plugin]
    output_of(*compiler, input=source.encode())
    sides = write_sides(tmp_path, {"a": 100}, {"a": 300})
    expected = ": 100 samples\n: 400 samples\n"
    assert run("diff", *sides, "--plugin", plugin, "-f", "total").text == expected
    gate = ["--fail-growth", "10", "-o", tmp_path / "a.md", "-f", "total", "-o", "-"]
    assert run("diff", *sides, "--plugin", plugin, *gate, status=4).text == expected
