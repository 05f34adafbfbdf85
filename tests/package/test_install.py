"""The installed tree and the packages, used as an outsider would."""

import json
import re

import pytest

from captures import GIL, GIL_WAIT, Sample, stack, write
from helpers import BUILD, DEMO, ROOT, info, run, shell, tool, top

HEADERS = sorted(ROOT.glob("*/include/stackreel/*.h"))
WAITING = next(row["total"] for row in top(DEMO)["rows"] if row["name"] == "Condition.wait")
COUNT = "count profile.bin Condition.wait"


@pytest.mark.parametrize("header", HEADERS)
@pytest.mark.parametrize("compiler", ["cc -x c -std=c11", "c++ -x c++ -std=c++11"])
def test_each_header_compiles_alone(user, header, compiler):
    program = f"#include <stackreel/{header.name}>\nint main(void) {{ return !reel_version(); }}"
    flags = "-Wall -Wextra -Wconversion -pedantic -Werror"
    user(
        f"echo '{program}' | {compiler} {flags} - $(pkg-config --cflags --libs stackreel); ./a.out"
    )


def test_the_library_exports_the_interface_and_nothing_else(user):
    code = re.sub(r"(?s)/\*.*?\*/|typedef [^;]*;", "", "".join(h.read_text() for h in HEADERS))
    declared = set(re.findall(r"\b(reel_\w+)\(", code))
    for binary in ("$libraries/libstackreel.so", "$prefix/bin/stackreel"):
        assert set(re.findall(r" T (\w+)", user(f"nm -D --defined-only {binary}"))) == declared
    assert "libstackreel.so.1]" in user("readelf -d $libraries/libstackreel.so")
    static = re.findall(r" [TDRB] (\w+)", user("nm -g $libraries/libstackreel.a"))
    assert all(name.startswith("reel_") for name in static)


def test_pkg_config_builds_shared_and_static(user):
    shared = "$(pkg-config --cflags --libs stackreel)"
    static = (
        "$(pkg-config --static --cflags --libs stackreel | sed 's/-lstackreel/-l:libstackreel.a/')"
    )
    for flags, is_shared in [(shared, True), (static, False)]:
        assert user(f"cc $examples/count.c -o count {flags}; ./{COUNT}") == f"{WAITING}\n"
        assert ("libstackreel" in user("readelf -d count")) == is_shared


def test_the_profiler_records_itself_with_only_zstd(user):
    user(
        "cc -O2 -rdynamic $examples/profiler.c -pthread "
        "$(pkg-config --cflags --libs stackreel-writer)"
    )
    report = json.loads(user("./a.out self.reel; stackreel top self.reel --json"))
    assert set(re.findall(r"\[lib([a-z]+)", user("readelf -d a.out"))) <= {
        "zstd",
        "c",
        "dl",
        "pthread",
    }
    assert report["rows"][0]["name"] == "mix_numbers"
    assert {"work", "main"} <= {row["name"] for row in report["rows"]}


def check_examples(user):
    assert user(f"out/{COUNT}") == f"{WAITING}\n"
    assert user("out/pull profile.bin").startswith(f"{info(DEMO)['samples']} samples, ")
    assert (
        user("out/convert; test -s running.html")
        == run("top", DEMO, "--state", "running", "-n", 3).text
    )
    rows = top(DEMO)["rows"]
    totals = "".join(f"{r['self']}\t{r['total']}\t{r['name']}\t{r['file']}\n" for r in rows)
    assert user("out/report profile.bin") == totals
    assert user("echo 'main 1.5' >a.txt; out/report a.txt") == "1.5\t1.5\tmain\t\n"
    assert " ms at " in user("stackreel convert profile.bin --plugin out/gil_waits.so -f gil-waits")


def test_find_package(user):
    user("cmake -S $prefix/share/doc/stackreel/tests/examples -B out; cmake --build out -j 2")
    check_examples(user)


def test_fetch_content(user, git_url):
    user(f"cmake -S $examples -B out -DSTACKREEL_URL={git_url}; cmake --build out -j 2")
    check_examples(user)


@pytest.mark.parametrize(
    "unpack", ["dpkg-deb -x *.deb tree", "mkdir tree; tar xf *.tar.gz -C tree"]
)
def test_the_main_job_from_a_package(tmp_path, unpack):
    generator = "DEB" if "deb" in unpack else "TGZ"
    tool("dpkg-shlibdeps" if generator == "DEB" else "tar")
    shell(f"cpack -G {generator} --config {BUILD}/CPackConfig.cmake; {unpack}", tmp_path)
    shell(f"tree/*/bin/stackreel convert {DEMO} -o flame.html", tmp_path)
    assert (tmp_path / "flame.html").read_bytes() == run("convert", DEMO, "-f", "flamegraph").stdout
    assert generator == "TGZ" or "libzstd1" in shell("dpkg-deb -f *.deb Depends", tmp_path)


def test_the_manual_page_has_every_flag(user):
    page = user(
        f"MANWIDTH=200 LC_ALL=C {tool('man')} --warnings -l $prefix/share/man/man1/*.1 2>errors"
    )
    assert not user("cat errors")
    for command in ("convert", "top", "diff", "info", "replay"):
        assert all(flag in page for flag in re.findall(r"--[a-z-]+", run(command, "--help").text))


def test_completions(user):
    bash = """. $prefix/share/bash-completion/completions/stackreel; set +e
        COMP_WORDS=(stackreel convert -f sp) COMP_CWORD=3
        _stackreel stackreel sp -f; echo $COMPREPLY
        COMP_WORDS=(stackreel top --cal) COMP_CWORD=2
        _stackreel stackreel --cal top; echo $COMPREPLY"""
    assert user(bash).split() == ["speedscope", "--callers"]
    fish = "source $prefix/share/fish/*/stackreel.fish; complete -C 'stackreel top --state gil-'"
    assert user(f'{tool("fish")} -c "{fish}"').startswith("gil-wait")
    zsh = "_arguments() { print -l -- $@ }; words=(stackreel diff -); CURRENT=3; source $1"
    listed = user(f"{tool('zsh')} -c '{zsh}' zsh $prefix/share/zsh/vendor-completions/_stackreel")
    assert ":value:(table json markdown flamegraph svg collapsed)" in listed


BUILD_PLUGIN = "cc -shared -fPIC $(pkg-config --cflags stackreel)"


def test_a_plugin_runs_behind_filters_and_beside_other_outputs(user, tmp_path):
    states = [GIL, GIL_WAIT, GIL_WAIT, GIL, GIL_WAIT, GIL]
    samples = [
        Sample(stack(f"f{tid}"), i * 1000 * tid, tid, state)
        for tid in (1, 2)
        for i, state in enumerate(states)
    ]
    write(tmp_path / "a.bin", samples)
    user(f"{BUILD_PLUGIN} $examples/gil_waits.c -o mine.so")
    command = (
        "stackreel convert a.bin --plugin mine.so -f gil-waits -o - -o a.reel --option count=1"
    )
    assert user(command) == "4.000 ms at 0.002 s, thread 2, in f2\n"
    assert user(f"{command} --thread 1") == "2.000 ms at 0.001 s, thread 1, in f1\n"
    assert info(tmp_path / "a.reel")["samples"] == 6


@pytest.mark.parametrize(
    ("edit", "words", "status", "cause"),
    [
        ("s/{REEL_PLUGIN_ABI/{99/", "", 1, "ABI version 99"),
        ("s/stackreel_plugin/other/", "", 1, "lacks the entry point"),
        ("s/.create = create,//", "", 1, "lacks its `name` or `create`"),
        ("s/if (!wait)$/if (1)/", "", 1, "out of memory"),
        ("s/if (!wait)$/return 10; if (0)/", "", 1, "the collector failed"),
        ("", "--plugin absent.so", 1, "cannot load the plug-in absent.so"),
        ("", "--option colour=red", 2, "no setting 'colour'"),
        ("", "--option count=0", 2, "count must be"),
    ],
)
def test_a_bad_plugin_gets_a_clear_message(user, tmp_path, edit, words, status, cause):
    user(f"sed '{edit}' $examples/gil_waits.c | {BUILD_PLUGIN} -x c - -o mine.so")
    flags = ["--plugin", "mine.so", "-f", "gil-waits", "-o", "out.txt", *words.split()]
    assert cause in run("convert", DEMO, *flags, status=status, cwd=tmp_path).errors
    assert not (tmp_path / "out.txt").exists()
