"""`top`, and its arithmetic."""

import pytest

from captures import GIL, Frame, steady, write
from helpers import DEMO, corpus, run, top


def figures(report):
    return {row["name"]: (row["self"], row["total"]) for row in report["rows"]}


def test_recursion_and_lines_count_once(tmp_path):
    capture = write(tmp_path / "a.bin", steady({"main;f:2;g;f:3": 3, "main;f:2": 1, "main;g": 2}))
    assert figures(top(capture)) == {"f": (4, 4), "g": (2, 5), "main": (0, 6)}
    assert figures(top(capture, "--by", "file")) == {"app.py": (6, 6)}
    lines = [
        (row["name"], row["line"], row["self"]) for row in top(capture, "--by", "line")["rows"]
    ]
    assert lines == [("f", 3, 3), ("g", 1, 2), ("f", 2, 1), ("main", 1, 0)]
    assert list(figures(top(capture, "--sort", "total", "-n", "2"))) == ["main", "g"]


def test_percentages_are_of_what_the_filter_kept(tmp_path):
    capture = write(tmp_path / "a.bin", steady({"main;a": 1, "main;b": 3}))
    report = top(capture, "--focus", "^a$")
    assert (report["total"], report["input_samples"]) == (1, 4)
    assert report["rows"][0]["self_percent"] == 100
    assert "kept 1 of 4 samples (25.0%)" in run("top", capture, "--focus", "^a$").text


def test_callers_and_callees(tmp_path):
    capture = write(tmp_path / "a.bin", steady({"a;f;f;f;x": 3, "b;f": 5, "b;y": 1}))
    (row,) = top(capture, "--callers", "^f$")["rows"]
    assert [(c["name"], c["total"]) for c in row["callers"]] == [("b", 5), ("a", 3), ("f", 3)]
    assert [(c["name"], c["total"]) for c in row["callees"]] == [("f", 3), ("x", 3)]
    assert "called by b" in run("top", capture, "--callers", "^f$").text
    assert "matches nothing" in run("top", capture, "--callers", "zzz").errors


def test_idle_profiles_get_a_hint(tmp_path):
    assert "--state running" in run("top", DEMO).text
    assert "--state running" not in run("top", DEMO, "--state", "idle").text
    assert "idle" not in run("top", write(tmp_path / "a.bin", steady({"f": 2}, state=GIL))).text


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("std::map<std::string, std::vector<int>>::find", "std::map<…>::find"),
        ("<alloc::vec::Vec<T> as core::ops::Drop>::drop", None),
        ("outer_function_name.<locals>.<lambda>", None),
        ("operator<(a_rather_long_argument_type>", None),
        ("slices.Sort[go.shape.[]string,go.shape.string]", "slices.Sort[…]"),
    ],
)
def test_long_arguments_are_abbreviated(tmp_path, name, shown):
    capture = write(tmp_path / "a.bin", steady({(Frame("a.py", name),): 1}))
    assert f"  {shown or name}  " in run("top", capture).text
    assert name in run("top", capture, "--full-names").text
    assert top(capture)["rows"][0]["name"] == name


@pytest.mark.parametrize("path", [DEMO, *corpus("tachyon/service-1khz.bin")])
def test_the_real_hot_spot_comes_first(path):
    assert top(path, "--state", "running")["rows"][0]["name"] == "RegexLexer.get_tokens_unprocessed"
