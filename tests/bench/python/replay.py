"""CAPTURE: the median seconds of a replay into an empty collector, CPython's and then ours."""

import statistics
import sys
import time

from profiling.sampling.binary_reader import BinaryReader

import stackreel


class Empty:
    def collect(self, stack_frames, timestamps_us):
        pass


def seconds(reader_class):
    start = time.perf_counter()
    with reader_class(sys.argv[1]) as reader:
        reader.replay_samples(Empty())
    return time.perf_counter() - start


rounds = [(seconds(BinaryReader), seconds(stackreel.BinaryReader)) for _ in range(5)]
print(*(statistics.median(times) for times in zip(*rounds, strict=True)))
