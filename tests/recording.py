"""Runs the command on a pipe that a test feeds, as a recorder would."""

import contextlib
import fcntl
import json
import signal
import struct
import subprocess
import termios
import time

from helpers import PROGRAM

STOPS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def perf_text(count, first=0, step=0.001):
    """Samples of three threads, from 100 seconds on."""
    return "".join(
        f"app {7 + i % 3} {100 + i * step:.6f}: 1 cpu-clock:\n"
        f"\t10 f{i % 5} (/a)\n\t20 main (/a)\n\n"
        for i in range(first, first + count)
    ).encode()


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def contents(*paths):
    """The exit status of reading them, and their samples."""
    command = [PROGRAM, "top", "--json", *paths]
    result = subprocess.run(command, capture_output=True, check=False)
    return result.returncode, json.loads(result.stdout)["samples"] if result.stdout else None


class Recorder(subprocess.Popen):
    def feed(self, data):
        """Returns once the command has read all of it, or has ended."""

        def is_read():
            waiting = fcntl.ioctl(self.stdin, termios.FIONREAD, bytes(4))
            return struct.unpack("i", waiting) == (0,) or self.poll() is not None

        with contextlib.suppress(BrokenPipeError):
            view = memoryview(data)
            while view:
                view = view[self.stdin.write(view) :]
        wait_until(is_read)

    def end(self, number=None):
        """Closes the pipe, or sends a signal and leaves it open. Returns the exit status."""
        if number:
            self.send_signal(number)
        else:
            self.stdin.close()
        status = self.wait(60)
        self.errors = self.stderr.read().decode()
        return status


def heed_stops():
    """A shell's background job starts with some of them ignored."""
    for number in STOPS:
        signal.signal(number, signal.SIG_DFL)


@contextlib.contextmanager
def converting(*arguments, **options):
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
    command = [PROGRAM, "convert", *map(str, arguments)]
    with Recorder(command, **{"preexec_fn": heed_stops, **pipes, **options}) as process:
        try:
            yield process
        finally:
            process.kill()
