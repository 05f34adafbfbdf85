"""Prints a hash of every sample of each capture, as CPython 3.15's own reader sees them."""

import hashlib
import sys
from collections import defaultdict

from profiling.sampling.binary_reader import BinaryReader


class SamplesByThread:
    def __init__(self):
        self.threads = defaultdict(list)

    def collect(self, interpreters, timestamps_us):
        for interpreter in interpreters:
            for thread in interpreter.threads:
                stack = hash(tuple(thread.frame_info))
                samples = self.threads[interpreter.interpreter_id, thread.thread_id]
                samples.extend(hash((time, thread.status, stack)) for time in timestamps_us)


for path in sys.argv[1:]:
    collector = SamplesByThread()
    with BinaryReader(path) as reader:
        header = {key: value for key, value in reader.get_info().items() if "_count" not in key}
        header.pop("compression_type")
        count = reader.replay_samples(collector)
    seen = repr((header, sorted(collector.threads.items())))
    print(count, hashlib.sha256(seen.encode()).hexdigest())
