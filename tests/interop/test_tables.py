"""What DuckDB makes of the CSV of captures with a wall clock and metrics of their own."""

import json
import subprocess

from helpers import DATA, run, tool, top

GO_CPU = DATA / "pprof" / "go-cpu.pb.gz"


def ask(query, folder):
    command = [tool("duckdb"), "-json", "-c", query]
    return json.loads(subprocess.check_output(command, cwd=folder, text=True))


def test_duckdb_sums_the_metric_and_reads_the_date(tmp_path):
    run("convert", GO_CPU, "-o", tmp_path / "a.csv")
    query = "select sum(cpu_nanoseconds)::bigint as cpu, year(min(time_utc)) as year from 'a.csv'"
    start = json.loads(run("list", GO_CPU, "--json").text)["captures"][0]["start"]
    assert ask(query, tmp_path) == [{"cpu": top(GO_CPU)["total"], "year": int(start[:4])}]


def test_duckdb_adds_up_the_groups_of_top(tmp_path):
    text = run("top", GO_CPU, "--group", "route", "-n", "0", "-f", "csv").stdout
    (tmp_path / "a.csv").write_bytes(text)
    query = "select key, sum(self)::bigint as total from 'a.csv' group by key order by key"
    groups = top(GO_CPU, "--group", "route")["groups"]
    assert ask(query, tmp_path) == [{"key": g["key"], "total": g["total"]} for g in groups]
