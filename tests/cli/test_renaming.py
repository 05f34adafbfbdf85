"""--rename, --demangle and --symbols: changing what functions are called."""

import os
import random
import subprocess
from collections import Counter

import pytest

from helpers import DEMO, collapsed, run, tool, top

MANGLED = {
    "_ZN2ns1fEi": "ns::f",
    "_ZN2ns1fEd.isra.0": "ns::f",
    "__ZNK3BoxIiEclEi": "Box<int>::operator()",
    "_Znwm@plt": "operator new@plt",
    "_ZN4core3ptr13drop_in_place17h1234567890abcdefE": "core::ptr::drop_in_place",
    "_RNvCs1234_7mycrate3foo": "mycrate::foo",
    "_Zjunk": "_Zjunk",
    "--help": "--help",
    "main": "main",
}


def fold(text, *flags, **options):
    return collapsed("-", *flags, stdin=text.encode(), **options)


@pytest.mark.parametrize(
    ("rule", "before", "after"),
    [
        ("<.*>=", "a;Box<int>::get", "a;Box::get"),
        ("[0-9]+=N", "a1b22;c", "aNbN;c"),
        ("x*=-", "abx;é", "-a-b-;-é-"),
        ("^a=b", "aaa;c", "baa;c"),
        ("operator===equals", "a;operator==", "a;equals"),
        ("(a)(x)?=\\0\\2\\\\", "a;b", "a\\;b"),
        ("app=run", "P1;T2;/app/app.py:app:3", "P1;T2;/app/app.py:run:3"),
        ("app=run", "app (app.py:3);app_[k]", "run (app.py:3);run_[k]"),
    ],
)
def test_rename(rule, before, after):
    assert fold(f"{before} 1\n", "--rename", rule) == {after: 1}


def test_renames_apply_in_order_and_merge_functions():
    flags = ("--rename", "[0-9]=", "--rename", "^f$=g", "--collapse-recursion")
    assert fold("main;f1;f2 1\nmain;g 2\n", *flags) == {"main;g": 3}


@pytest.mark.parametrize(
    ("rule", "cause"),
    [("f", "not REGEX=TEXT"), ("(=a", "regular expression"), ("a=\\1", "no group 1")],
)
def test_bad_renames(rule, cause):
    assert cause in run("top", DEMO, "--rename", rule, status=2).errors


@pytest.mark.parametrize("flags", [("--rename", "nowhere=x"), ("--root", "nowhere")])
def test_a_pattern_that_matches_nothing(flags):
    assert "matches nothing" in run("top", DEMO, *flags).errors


@pytest.mark.parametrize("seed", range(4))
def test_demangling_agrees_with_the_reference(tmp_path, seed):
    tool("c++filt")
    chance = random.Random(seed)
    stacks = [chance.choices(list(MANGLED), k=chance.randint(1, 5)) for _ in range(200)]
    text = "".join(f"{';'.join(stack)} 1\n" for stack in stacks)
    readable = [[MANGLED[name] for name in stack] for stack in stacks]
    assert fold(text, "--demangle") == Counter(map(";".join, readable))
    expected = Counter(";".join(stack) for stack in readable if "ns::f" in stack)
    run("convert", "-", "-o", tmp_path / "a.reel", stdin=text.encode())
    assert collapsed(tmp_path / "a.reel", "--demangle", "--focus", "^ns::f$") == expected


def test_more_names_than_one_command_line_holds():
    names = [f"function_{number:05}" for number in range(6000)]
    mangled = [f"_ZN2ns14{name}Ev" for name in names]
    theirs = subprocess.check_output([tool("c++filt"), "-p"], input="\n".join(mangled), text=True)
    text = "".join(f"main;{name}_[k] 1\n" for name in mangled)
    assert set(fold(text, "--demangle")) == {f"main;{name}_[k]" for name in theirs.split()}


def test_demangling_that_cannot_help(tmp_path):
    without = {**os.environ, "PATH": str(tmp_path)}
    result = run("top", "-", "--demangle", stdin=b"a;_Z1fv 1\n", env=without, status=1)
    assert "c++filt is not installed" in result.errors
    assert "no mangled name" in run("top", DEMO, "--demangle", env=without).errors


@pytest.mark.parametrize(
    "text",
    [
        b"app 1 1.0: cycles:\n\t1110 [unknown] (/bin/app)\n\t1110 named (/bin/app)\n"
        b"\t10 [unknown] (/bin/app)\n\t1204 [unknown] (/bin/app)\n",
        b"tid:1;0x1204;[app <1110>];0x10 2\n",
    ],
    ids=["perf", "collapsed"],
)
def test_symbols_name_an_archive_as_they_do_its_input(tmp_path, text):
    symbols = tmp_path / "app.nm"
    symbols.write_text("0000000000001100 T leaf(int)\n0000000000001200 T main\n")
    run("convert", "-", "-o", tmp_path / "a.reel", stdin=text)
    for flags in ([], ["--app"], ["--focus", "leaf"]):
        expected = collapsed("-", "--symbols", symbols, *flags, stdin=text)
        assert collapsed(tmp_path / "a.reel", "--symbols", symbols, *flags) == expected
        assert all("main" in stack and "leaf" in stack for stack in expected)
    twice = (tmp_path / "a.reel").read_bytes() * 2
    rows = top("-", "--symbols", symbols, stdin=twice)["rows"]
    assert {row["name"] for row in rows} >= {"main", "leaf"}
    symbols.write_text("1 1 f\n")
    assert "names none" in run("top", tmp_path / "a.reel", "--symbols", symbols).errors
