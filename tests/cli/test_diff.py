"""Comparing two profiles: totals, gates, noise, matching, and each format."""

import json
import re

import pytest

from captures import GIL_WAIT, stack, steady, write
from comparisons import BASE, FIXED, boxes, by_name, diff, perf, scaled, write_sides
from helpers import DATA, corpus, run
from protobuf import message


@pytest.fixture
def pair(tmp_path):
    return lambda base, new: write_sides(tmp_path, base, new)


@pytest.mark.parametrize("form", ["table", "markdown", "svg"])
def test_every_report_begins_with_the_whole(pair, form):
    text = run("diff", *pair(BASE, scaled(BASE, 2)), "-f", form).text
    assert "Total: 1,000 → 2,000 samples, +100.0% ± 16.4%" in text
    assert text.index("Total:") < text.index("main" if form == "table" else "noise")
    assert "only sampling noise is known" in text


def test_collapsed_counts_follow_what_is_compared(pair):
    sides = pair({"a": 1000}, {"a": 2000})
    result = run("diff", *sides, "-f", "collapsed")
    assert result.text == "a 2000 2000\n"
    assert "1,000 → 2,000 samples" in result.errors
    assert run("diff", *sides, "-f", "collapsed", "--compare", "total").text == "a 1000 2000\n"


def test_the_growth_gate_fails_a_slowdown_and_passes_a_fix(pair):
    result = run("diff", *pair(BASE, scaled(BASE, 2)), "--fail-growth", "5%", status=4)
    assert "the total grew from 1,000 to 2,000 samples" in result.errors
    assert "most of all in dedupe" in result.errors
    assert "Gate: failed" in result.text
    assert run("diff", *pair(BASE, scaled(BASE, 2)), "--fail-growth", "100").errors == ""
    report = diff(*pair(BASE, FIXED), "--fail-growth", "0")
    assert (report["compare"], report["failed"], report["cause"]["name"]) == (
        "total",
        False,
        "dedupe",
    )
    assert report["whole"]["growth_percent"] == -50


def test_a_limit_passed_within_noise_is_said(pair):
    errors = run("diff", *pair({"a": 20}, {"a": 26}), "--fail-growth", "10").errors
    assert "by more than 10%, but that is within noise" in errors


def test_a_share_that_grew_as_others_shrank_is_said_to(pair):
    sides = pair(BASE, FIXED)
    result = run("diff", *sides, "--fail-above", "5", status=4)
    assert "only because other code shrank: its own amount went from 300 to 300" in result.errors
    assert re.search(r"\+30\.0 +others shrank +parse", result.text)
    assert by_name(diff(*sides))["parse"]["self"]["displaced"]
    assert "parse (300 samples, 60.00%; +30.00%; others shrank)" in boxes(*sides)
    for form in ("table", "markdown", "svg", "json"):
        assert "grew only because other code shrank" in run("diff", *sides, "-f", form).text
    truly = pair(BASE, {**FIXED, "main;parse": 600})
    assert not by_name(diff(*truly))["parse"]["self"]["displaced"]


@pytest.mark.parametrize("before", [0, 2])
def test_a_share_that_grew_by_its_own_samples_is_not_laid_on_others(pair, before):
    sides = pair({"big": 10_000, "small": before}, {"big": 100, "small": 8})
    assert "only because" not in run("diff", *sides, "--fail-above", "5", status=4).errors
    assert not by_name(diff(*sides))["small"]["self"]["displaced"]


def test_focus_gives_one_function_a_budget(pair):
    sides = pair(BASE, {**FIXED, "main;parse": 600})
    run("diff", *sides, "--fail-growth", "10")
    errors = run("diff", *sides, "--fail-growth", "10", "--focus", "^parse$", status=4).errors
    assert "the total under --focus ^parse$ grew from 300 to 600 samples" in errors
    run("diff", *sides, "--fail-growth", "10", "--focus", "^render$")
    both = ["--focus", "parse", "--focus", "render"]
    errors = run("diff", *sides, "--fail-growth", "10", *both, status=4).errors
    assert "under --focus parse --focus render grew from 500 to 800" in errors


@pytest.mark.parametrize(
    "gate", [["--fail-growth", "5"], ["--fail-above", "5", "--fail-on", "total"]]
)
def test_growth_spread_over_callees_is_laid_on_their_caller(pair, gate):
    def counts(each):
        return {"main;serve;work": 9000, **{f"main;serve;audit;c{n}": each for n in range(10)}}

    sides = pair(counts(100), counts(900))
    run("diff", *sides, "--fail-above", "5")
    report = diff(*sides, *gate, status=4)
    assert report["rows"][0]["name"] == report["cause"]["name"] == "audit"
    assert "audit" in report["failures"][0]
    assert diff(*sides, *gate, "--sort", "self", status=4)["rows"][0]["name"] != "audit"


def test_a_slower_leaf_comes_before_its_callers(pair):
    others = {"main;setup": 2000, "main;serve": 1000, "main;serve;route;log": 500}
    sides = pair(
        {**others, "main;serve;route;hash": 300}, {**others, "main;serve;route;hash": 3000}
    )
    names = list(by_name(diff(*sides, "--compare", "total")))
    assert names[:3] == ["hash", "route", "serve"]


def test_totals_are_times_whatever_the_rate(tmp_path):
    base = write(tmp_path / "a.bin", steady({"f": 3000, "g": 1000}))
    new = write(tmp_path / "b.bin", steady({"f": 300, "g": 300}), interval_us=10_000)
    report = diff(base, new, "--compare", "total")
    assert (report["whole"]["unit"], report["whole"]["difference"]) == ("nanoseconds", 2e9)
    assert [row["self"]["difference"] for row in report["rows"]] == [2e9, 0]
    assert report["rows"][0]["self"]["change"] == 25
    assert run("diff", base, new).text.startswith("Total: 4.00 s → 6.00 s, +50.0%")


def test_rates_are_for_each_second_recorded(tmp_path):
    base = perf(tmp_path / "a.txt", 10, {"f": 1000})
    longer = perf(tmp_path / "b.txt", 30, {"f": 3000})
    busier = perf(tmp_path / "c.txt", 5, {"f": 1000})
    gate = ["--compare", "rate", "--fail-growth", "10"]
    assert diff(base, longer, *gate)["whole"]["difference"] == pytest.approx(0, abs=1)
    result = run("diff", base, busier, *gate, status=4)
    assert "the rate grew from 100 ms to 200 ms per second" in result.errors
    assert "f (1,000,000,000 nanoseconds, 100.00%; +100 ms)" in boxes(base, busier, *gate[:2])


def test_what_cannot_be_compared_as_asked_is_refused(pair, tmp_path):
    base, new = pair(BASE, BASE)
    assert "how long" in run("diff", base, new, "--compare", "rate", status=1).errors
    timed = perf(tmp_path / "a.txt", 1, {"parse": 10})
    assert "no unit in common" in run("diff", base, timed).text
    assert "--interval" in run("diff", base, timed, "--fail-growth", "5", status=1).errors
    run("diff", base, timed, "--fail-growth", "5", "--interval", "1ms")


@pytest.mark.parametrize(
    "flags",
    ["--compare=speed", "--fail-growth=-1", "--fail-growth=much", "--fail-on=total", "--sort=name"],
)
def test_wrong_settings_are_wrong_usage(pair, flags):
    assert flags.split("=")[0] in run("diff", *pair(BASE, BASE), flags, status=2).errors


def events(path, event, counts):
    samples = [f"app 7 1.5: {event}:\n\t10 {name} (/a)\n\n" * n for name, n in counts.items()]
    path.write_text("".join(samples))
    return path


@pytest.mark.parametrize("names", [("cycles", "cache-misses"), ("9 cpu-clock", "9 task-clock")])
def test_sides_that_measure_unlike_things_get_a_warning(tmp_path, names):
    base, new = (events(tmp_path / str(at), name, {"f": 1}) for at, name in enumerate(names))
    before, after = (name.split()[-1] for name in names)
    assert f"{base} measures {before} but {new} measures {after}" in run("diff", base, new).errors
    assert run("diff", base, base).errors == ""


def test_only_time_is_called_time(tmp_path):
    base = events(tmp_path / "a", "9 cache-misses", {"f": 100, "g": 900})
    new = events(tmp_path / "b", "9 cache-misses", {"f": 900, "g": 100})
    errors = run("diff", base, new, "--fail-above", "1", status=4).errors
    assert "to 90.0% of self cache-misses, by more than 1 point (" in errors


def test_the_picture_gives_the_verdict_and_no_folder(pair, tmp_path):
    for limit, status, verdict in (("5", 4, "failed"), ("500", 0, "passed")):
        flags = ["-f", "svg", "--fail-growth", limit]
        text = run("diff", *pair(BASE, scaled(BASE, 2)), *flags, status=status).text
        assert f"; the gate {verdict}" in text
    text = run("diff", *pair({}, BASE), "-f", "svg").text
    assert "base.folded has" in text
    assert tmp_path.name not in text


def test_bytes_are_not_judged_by_their_rows():
    heap = DATA / "pprof/go-heap.pb.gz"
    report = diff(heap, heap, "--compare", "total")
    assert report["noise_from"] is None
    assert report["whole"]["interval"] == [0, 0]


def test_mostly_idle_inputs_get_a_hint(tmp_path):
    idle = write(
        tmp_path / "a.bin", steady({"wait": 90}, state=GIL_WAIT) + steady({"f": 10}, tid=2)
    )
    assert "Most samples are idle (90.0%); --state running" in run("diff", idle, idle).text
    assert "idle" not in run("diff", idle, idle, "--state", "running").text.replace(str(idle), "")


def test_new_and_gone_are_not_said_within_noise(pair):
    sides = pair({"a": 1000, "rare": 2, "old": 200}, {"a": 1000, "stray": 2, "young": 200})
    statuses = {name: row["status"] for name, row in by_name(diff(*sides)).items()}
    assert statuses == {"a": "both", "rare": "both", "stray": "both", "old": "gone", "young": "new"}
    fills = boxes(*sides)
    assert len(fills["rare (0 samples, 0.00%; -0.17%; within noise)"]) == 1
    assert fills["old (0 samples, 0.00%; -16.64%; gone)"][1] == "url(#hatch)"


def test_the_pictures_colours_mean_the_same_in_every_picture(pair):
    def color(other):
        fills = boxes(
            *pair({"a": 10_000, "b": 90_000}, {"a": 13_000, "b": other}), "--compare", "total"
        )
        return next(fill for title, fill in fills.items() if title.startswith("a "))

    assert color(90_000) == color(10_000)


@pytest.mark.parametrize("form", ["table", "json", "markdown", "svg", "collapsed"])
@pytest.mark.parametrize("compare", ["share", "total"])
def test_an_empty_side_is_a_warning_and_nothing_is_new(pair, form, compare):
    for sides in (({}, BASE), (BASE, {})):
        result = run("diff", *pair(*sides), "-f", form, "--compare", compare)
        assert "has no samples" in result.errors
        assert not re.search(
            r'(  |; |\(|":")(new|gone)(  |\)|")|nan|inf\b', result.text.split("<script")[0]
        )
    run("diff", *pair(BASE, {}), "--fail-growth", "5", status=1)


def test_several_outputs_give_one_verdict(pair, tmp_path):
    outputs = [word for name in ("a.md", "a.json", "a.svg") for word in ("-o", tmp_path / name)]
    result = run("diff", *pair(BASE, scaled(BASE, 2)), "--fail-growth", "5", *outputs, status=4)
    assert result.errors.count("\n") == 1
    assert "**Failed:** the total grew" in (tmp_path / "a.md").read_text()
    assert json.loads((tmp_path / "a.json").read_text())["failed"]


@pytest.mark.parametrize(
    ("before", "after", "function"),
    [
        ("JS:*fib /srv/n.js:1:13", "JS:~fib /srv/n.js:2:13", ("fib", "/srv/n.js")),
        ("LazyCompile:*fib /srv/n.js:1", "JS:^fib /srv/n.js:9:1", ("fib", "/srv/n.js")),
        (
            "JS:+get size /my app/n.js:1:2",
            "JS:*'get size /my app/n.js:3:2",
            ("get size", "/my app/n.js"),
        ),
        ("JS:~ node:fs:10:5", "JS:* node:fs:11:5", ("(anonymous)", "node:fs")),
    ],
)
def test_a_javascript_function_is_one_whatever_its_tier_and_line(tmp_path, before, after, function):
    def capture(name, *symbols):
        frames = "".join(f"\t10 {symbol}+0x6 (/tmp/perf-7.map)\n" for symbol in symbols)
        (tmp_path / name).write_text(f"node 7 1.5: 1 cpu-clock:\n{frames}\n" * 100)
        return tmp_path / name

    [row] = diff(capture("a", before), capture("b", after, before), "--fail-above", "0")["rows"]
    assert (row["name"], row["file"]) == function
    assert (row["total"]["base"], row["total"]["new"]) == (100, 100)


@pytest.mark.parametrize(
    ("pattern", "function"),
    [
        ("Shop$$Lambda$8{n}+0x00007f0e9c00{n}a08.214704675{n}.run", "Shop$$Lambda.run"),
        ("a.Shop$$Lambda$61{n}.67274606{n}.accept", "a.Shop$$Lambda.accept"),
        ("a/Shop$$Lambda/0x00007ff32c0{n}.apply", "a/Shop$$Lambda.apply"),
        ("invoke.LambdaForm$MH+0x7f0e{n}.20{n}.invoke", "invoke.LambdaForm$MH.invoke"),
        ("jdk.proxy2.$Proxy1{n}.find", "jdk.proxy2.$Proxy.find"),
        ("reflect.GeneratedMethodAccessor{n}.invoke", "reflect.GeneratedMethodAccessor.invoke"),
    ],
)
def test_a_generated_java_class_is_one_in_every_run(pair, pattern, function):
    runs = [{f"{pattern.format(n=n)};Shop.lambda$main$1": 1000} for n in range(4)]
    for sides in ((runs[0], runs[1]), (runs[:2], runs[2:])):
        report = diff(*pair(*sides), "--fail-above", "0", "--fail-on", "total")
        assert set(by_name(report)) == {function, "Shop.lambda$main$1"}


def test_a_compilers_copy_of_a_function_is_matched_whatever_its_suffix(tmp_path):
    same = {"scan": 100, "scan.part.0": 200}
    base = {**same, "hash.llvm.2428": 300, "sum.isra.1": 400, "main.f.func1.1": 50}
    new = {**same, "hash.llvm.5298": 300, "sum.constprop.0.isra.0": 400, "main.f.func1.2": 50}
    report = diff(perf(tmp_path / "a.txt", 1, base), perf(tmp_path / "b.txt", 1, new))
    changes = {name: row["self"]["change"] for name, row in by_name(report).items()}
    assert set(changes) == {*new, "main.f.func1.1"}
    assert {name for name in changes if changes[name]} == {"main.f.func1.1", "main.f.func1.2"}


def script(path, files):
    counts = {stack(name, file): 100 for file, names in files.items() for name in names.split()}
    return write(path, steady(counts))


def test_a_renamed_script_is_matched_by_its_functions(tmp_path):
    shared = {"lib.py": "<module> load"}
    base = script(
        tmp_path / "a.bin",
        {**shared, "v1.py": "<module> main work", "db.py": "<module> close query"},
    )
    new = script(
        tmp_path / "b.bin",
        {**shared, "v2.py": "<module> main work", "ui.py": "<module> draw close paint fit"},
    )
    report = diff(base, new)
    assert report["notes"] == [
        "v1.py seems renamed to v2.py, so their functions are matched by name"
    ]
    statuses = {(row["file"], row["status"]) for row in report["rows"]}
    assert statuses == {("lib.py", "both"), ("v2.py", "both"), ("db.py", "gone"), ("ui.py", "new")}
    assert "v1.py seems renamed" in run("diff", base, new).text


@pytest.mark.parametrize("name, statuses", [("slices.sort", ["both"]), ("init", ["gone", "new"])])
def test_a_compiled_function_with_a_package_is_matched_whatever_its_file(tmp_path, name, statuses):
    def profile(file):
        strings = ["", "samples", "count", "/bin/app", name, file, "main.main", "main.go"]
        fields = [(1, message((1, 1), (2, 2))), (3, message((1, 1), (5, 3)))]
        for number, text in ((1, 4), (2, 6)):
            fields.append((2, message((1, number), (2, 500))))
            fields.append((4, message((1, number), (2, 1), (4, message((1, number))))))
            fields.append((5, message((1, number), (2, text), (4, text + 1))))
        path = tmp_path / f"{file}.pb"
        path.write_bytes(message(*fields, *((6, text.encode()) for text in strings)))
        return path

    rows = diff(profile("main.go"), profile("sort.go"))["rows"]
    assert sorted(row["status"] for row in rows if row["name"] == name) == statuses


def test_namesakes_stay_apart_in_every_format(tmp_path):
    def capture(name, users, orders):
        counts = {
            stack("get", "/srv/users/views.py"): users,
            stack("get", "/srv/orders/views.py"): orders,
        }
        return write(tmp_path / name, steady(counts))

    sides = capture("a.bin", 100, 900), capture("b.bin", 900, 100)
    assert run("diff", *sides, "-f", "collapsed").text == (
        "orders/views.py:get 900 100\nusers/views.py:get 100 900\n"
    )
    fills = boxes(*sides)
    assert fills["users/views.py:get (900 samples, 90.00%; +80.00%)"][0].startswith("#ff")
    assert fills["orders/views.py:get (100 samples, 10.00%; -80.00%)"][0].endswith("ff")
    assert diff(*sides)["cause"]["file"] == "/srv/users/views.py"


def test_native_namesakes_are_told_apart_by_their_modules(tmp_path):
    samples = [f"app 7 1.5: 1 cpu-clock:\n\t10 init (/lib/{name}.so)\n\n" for name in "aab"]
    (tmp_path / "a.txt").write_text("".join(samples))
    text = run("diff", tmp_path / "a.txt", tmp_path / "a.txt", "-f", "collapsed").text
    assert text == "a.so:init 2 2\nb.so:init 1 1\n"


def test_markdown_is_short(pair):
    counts = {f"main;{'long' * 500}{n}": 1000 for n in range(400)}
    others = {f"main;{'wide' * 500}{n}": 1000 for n in range(400)}
    text = run("diff", *pair(counts, others), "-f", "markdown", "--fail-above", "0", status=4).text
    assert text.count("\n| `") == 10
    assert len(text) < 10_000


PAIRS = {
    "fixed.folded": ("base.folded", "--fail-growth 5", 0, "dedupe"),
    "slow2x.folded": ("base.folded", "--fail-growth 5", 4, "dedupe"),
    "heap-new.pb.gz": ("heap-base.pb.gz", "--fail-growth 5", 4, "main.alloc"),
    "spread-new.folded": ("spread-base.folded", "--fail-above 5 --fail-on total", 4, "audit"),
    "node-moved.perf": ("node-base.perf", "--fail-above 5", 0, None),
    "twins-new.folded": ("twins-base.folded", "--fail-above 5", 4, "get"),
}


@pytest.mark.parametrize("folder", corpus("gate"))
@pytest.mark.parametrize("new", PAIRS)
def test_the_corpus_pairs_get_their_true_verdicts(folder, new):
    base, gate, status, cause = PAIRS[new]
    report = diff(folder / base, folder / new, *gate.split(), status=status)
    assert (report["cause"] or {}).get("name") == cause
