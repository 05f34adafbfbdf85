"""Every public call of the Python package, as released. It runs in an empty directory.

With "tables" it also uses pyarrow, and with "record" CPython 3.15's sampler.
"""

import subprocess
import sys
import warnings
from pathlib import Path

import stackreel

NOON_NS = 1_797_940_800 * 10**9


def write():
    with stackreel.Writer(
        "a.reel",
        interval="10ms",
        mode="wall",
        metrics={"read": "bytes"},
        properties={"host": "a"},
        states=True,
        append=False,
        rotate=None,
        fsync=False,
    ) as writer:
        writer.add(
            ["main", stackreel.Frame(name="load", file="a.py", line=7)],
            samples=2,
            values={"read": 30},
            time_ns=NOON_NS,
            pid=5,
            tid=6,
            thread="pool",
            state=1,
            labels={"route": "/a"},
        )
        writer.flush()
        writer.close()


class Collector:
    def collect(self, stack_frames, timestamps_us):
        (interpreter,) = stack_frames
        (thread,) = interpreter.threads
        frame = thread.frame_info[0]
        assert isinstance(interpreter, stackreel.InterpreterInfo)
        assert isinstance(thread, stackreel.ThreadInfo)
        assert isinstance(frame, stackreel.FrameInfo)
        assert (interpreter.interpreter_id, thread.thread_id, thread.status) == (0, 6, 1)
        assert (frame.filename, frame.funcname, frame.opcode) == ("a.py", "load", None)
        assert (frame.location, timestamps_us[0]) == ((7, 7, -1, -1), NOON_NS // 1000)


def replay():
    with warnings.catch_warnings(record=True, action="always") as caught:
        with stackreel.BinaryReader(filename="a.reel") as reader:
            steps = []
            count = reader.replay_samples(Collector(), progress_callback=lambda *s: steps.append(s))
            assert count == reader.sample_count == reader.get_stats()["total_samples"] == 2
            assert reader.get_info()["sample_interval_us"] == 10_000
        assert steps[-1] == (2, 2)
    assert caught[0].category is stackreel.ProfileWarning
    assert issubclass(stackreel.IncompleteWarning, stackreel.ProfileWarning)
    count = stackreel.convert_binary_to_format(
        input_file="a.reel",
        output_file="a.txt",
        output_format="collapsed",
        sample_interval_usec=None,
        progress_callback=None,
    )
    assert count == 2


def ask():
    with stackreel.open("a.reel", recursive=True, where="host=a", state="running") as profile:
        assert isinstance(profile, stackreel.Profile)
        (capture,) = profile.captures()
        assert (capture["samples"], capture["properties"]) == (2, {"host": "a"})
        (row,) = profile.top(rows=1, group="host")
        assert (row["group"], row["name"], row["self"], row["total"]) == ("a", "load", 30, 30)
        frames = (stackreel.Frame("main"), stackreel.Frame("load", "a.py", 7))
        assert profile.stacks() == [stackreel.Stack(frames=frames, samples=2, weight=30)]
        outcome = profile.convert(output="a.html", format="flamegraph", title="A")
        assert outcome == stackreel.Outcome(
            samples=2, kept_samples=2, incomplete=False, regressed=False
        )
        assert not profile.diff(new="a.reel", output=None, format=None, fail_above=1)["regressed"]
        assert profile.replay(Collector(), metric="samples") == 2
        assert profile._repr_html_().startswith("<iframe")
        assert isinstance(profile.rows(per="stack", columns=["weight"]), stackreel.Rows)
        profile.close()
    Path("b.txt").write_bytes(b"\x01\x02\x03")
    try:
        stackreel.open("b.txt")
    except stackreel.Error as error:
        assert (error.kind, error.offset, error.line) == ("format", 0, 0)
    else:
        raise AssertionError


def command(words):
    subprocess.run([sys.executable, "-m", "stackreel", *words.split()], check=True)


def tables():
    import pyarrow.parquet

    names = "capture capture_name properties time elapsed_ns pid tid interpreter thread state"
    names += " running labels samples weight read function file line stack"
    (row,) = pyarrow.table(stackreel.open("a.reel")).to_pylist()
    assert row.keys() >= set(names.split())
    assert row["stack"][1].items() >= {"function": "load", "file": "a.py", "line": 7}.items()
    command("parquet a.reel -o a.parquet --per stack --columns weight --state running")
    assert pyarrow.parquet.read_table("a.parquet").to_pylist() == [{"weight": 30}]
    assert stackreel.spark.Source.name() == "stackreel"
    stackreel.spark.flamegraph(rows=[(row["stack"], 3)], output="b.html", unit="bytes", title="B")
    assert Path("b.html").exists()


def record():
    Path("app.py").write_text("import time; time.sleep(0.1)")
    command("record -o b.reel --append --meta a=b --subprocesses -r 100 -a app.py")
    properties = stackreel.open("b.reel").captures()[0]["properties"]
    assert properties.keys() >= {"host", "pid", "command", "a"}


write()
replay()
ask()
for name in sys.argv[1:]:
    {"tables": tables, "record": record}[name]()
print("v2", stackreel.__version__.split(".")[0])
