"""Our outputs, opened by the programs that they are for."""

import json
import os
import socket
import subprocess
import urllib.parse
import urllib.request

import pytest

from helpers import DATA, DEMO, corpus, info, run, tool, top

CAPTURES = [DEMO, DATA / "tachyon/names.bin", *corpus("tachyon/service-1khz.bin")]
each_capture = pytest.mark.parametrize("capture", CAPTURES)


def output_of(*command, **options):
    return subprocess.check_output([str(word) for word in command], text=True, **options)


@each_capture
def test_the_firefox_profiler_counts_what_we_count(tmp_path, capture, firefox):
    run("convert", capture, "-o", tmp_path / "a.json")
    firefox("load", tmp_path / "a.json")
    threads = json.loads((tmp_path / "a.json").read_text())["threads"]
    assert sum(thread["samples"]["length"] for thread in threads) == top(capture)["total"]
    for index in {0, len(threads) // 2, len(threads) - 1}:
        listing = firefox("thread", "functions", "--json", "--thread", f"t-{index}")
        theirs = [
            (f["name"], f["selfSamples"], f["totalSamples"])
            for f in json.loads(listing)["functions"]
        ]
        ours = top(capture, "--thread", threads[index]["tid"])["rows"]
        assert sorted(theirs) == sorted((row["name"], row["self"], row["total"]) for row in ours)


@pytest.mark.parametrize(
    "source", [b"a;b 3\n", (DATA / "tachyon/empty.bin").read_bytes()], ids=["untimed", "empty"]
)
def test_the_firefox_profiler_loads_odd_profiles(tmp_path, source, firefox):
    run("convert", "-", "-o", tmp_path / "a.json.gz", stdin=source)
    firefox("load", tmp_path / "a.json.gz")
    functions = json.loads(firefox("thread", "functions", "--json"))["functions"]
    assert sum(function["selfSamples"] for function in functions) == top("-", stdin=source)["total"]


def test_the_firefox_profiler_opens_on_the_heaviest_thread(tmp_path, firefox):
    run("convert", DATA / "reported/gecko-hidden.folded", "-o", tmp_path / "a.json")
    firefox("load", tmp_path / "a.json")
    functions = json.loads(firefox("thread", "functions", "--json"))["functions"]
    assert {function["name"]: function["selfSamples"] for function in functions}["hot"] == 100000


@each_capture
def test_the_gil_is_held_no_longer_than_the_capture_lasts(capture):
    profile = json.loads(run("convert", capture, "-f", "gecko").text)
    held = 0
    for thread in profile["threads"]:
        columns = (thread["markers"][key] for key in ("name", "startTime", "endTime"))
        for name, start, end in zip(*columns, strict=True):
            assert thread["registerTime"] <= start <= end <= thread["unregisterTime"]
            held += (end - start) * (profile["shared"]["stringArray"][name] == "Has GIL")
    facts = info(capture)
    assert (
        0
        < held
        <= (facts["last_sample_ns"] - facts["start_ns"]) / 1e6 + profile["meta"]["interval"]
    )


@each_capture
@pytest.mark.parametrize("python", ["python3.11", "python3.15"])
def test_pstats_opens_in_old_and_new_pythons(tmp_path, capture, python):
    run("convert", capture, "-o", tmp_path / "a.prof")
    script = (
        "import io, pstats; s = pstats.Stats('a.prof', stream=io.StringIO());"
        "s.sort_stats('cumtime').print_stats().print_callers().print_callees(); print(s.total_tt)"
    )
    seconds = float(output_of(tool(python), "-c", script, cwd=tmp_path))
    assert seconds == pytest.approx(top(capture)["seconds"])


def test_gprof2dot_draws_the_calls(tmp_path):
    run("convert", DEMO, "-o", tmp_path / "a.prof")
    graph = output_of(tool("gprof2dot"), "-f", "pstats", tmp_path / "a.prof")
    assert "Condition.wait" in graph
    assert " -> " in graph


def test_snakeviz_serves_the_table(tmp_path):
    path = tmp_path / "a.prof"
    run("convert", DEMO, "-o", path)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [tool("snakeviz"), "--server", "--port", str(port), path]
    environment = {**os.environ, "PYTHONUNBUFFERED": "1"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as server:
        try:
            assert f"127.0.0.1:{port}".encode() in server.stdout.readline()
            address = f"http://127.0.0.1:{port}/snakeviz/{urllib.parse.quote(str(path), safe='')}"
            page = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address).read()
        finally:
            server.kill()
    assert b"Condition.wait" in page


@each_capture
def test_duckdb_adds_up_the_csv(tmp_path, capture):
    run("convert", capture, "--state", "running", "-o", tmp_path / "a.csv")
    query = "select sum(samples)::int as n from 'a.csv' group by function, file order by n desc"
    theirs = json.loads(output_of(tool("duckdb"), "-json", "-c", query, cwd=tmp_path))
    ours = top(capture, "--state", "running")["rows"]
    assert [row["n"] for row in theirs] == [row["self"] for row in ours if row["self"]]
