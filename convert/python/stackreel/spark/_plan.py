"""Listing the captures on the driver, pruning them, and sharing them out among partitions."""

import collections
import dataclasses
import datetime
import itertools
import math
import warnings
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .. import _native
from .._job import Job, condition_key

# What opening a file, and starting a capture, cost in samples.
_FILE_COST = 15_000
_CAPTURE_COST = 5_000
_EPOCH = datetime.datetime.fromtimestamp(0, datetime.UTC)


class Capture(NamedTuple):
    path: bytes
    name: bytes
    format: bytes
    last_metric: bytes
    flags: int
    properties: dict[str, str]
    samples: int
    unix_start_ns: int  # 0 if unknown
    duration: float
    has_times: bool
    place: int = 0  # among the captures of its file
    number: int = 0  # among those that the job keeps

    def identity(self) -> object:
        """Filters cannot tell captures apart that agree in these."""
        return (*self[:5], tuple(self.properties.items()), self.unix_start_ns, self.has_times)


class Window(NamedTuple):
    """Nanoseconds, up to but not including `end`. None is open."""

    start: int | None = None
    end: int | None = None

    def within(self, other: "Window") -> "Window":
        starts = [time for time in (self.start, other.start) if time is not None]
        ends = [time for time in (self.end, other.end) if time is not None]
        return Window(max(starts, default=None), min(ends, default=None))

    def holds(self, time: int) -> bool:
        return (self.start is None or self.start <= time) and (self.end is None or time < self.end)

    def is_empty(self) -> bool:
        return self.start is not None and self.end is not None and self.start >= self.end


@dataclasses.dataclass
class Run:
    """Neighbouring captures of one file, or a stretch of time since the start of a single one."""

    captures: list[Capture]
    window: Window = Window()


def unix_ns(time: datetime.datetime) -> int:
    return (time.astimezone(datetime.UTC) - _EPOCH) // datetime.timedelta(microseconds=1) * 1000


def filter_pairs(job: Job) -> Iterator[tuple[bytes, bytes]]:
    return zip(job.filters[::2], job.filters[1::2], strict=True)


def with_filters(job: Job, filters: Iterable[tuple[bytes, bytes]]) -> Job:
    return dataclasses.replace(job, filters=tuple(itertools.chain.from_iterable(filters)))


def _kept_by(job: Job) -> tuple[set[object], bytes]:
    choosing = (pair for pair in filter_pairs(job) if pair[0] in (b"where", b"from", b"to"))
    rows, metric = _native.captures(with_filters(job, choosing), False)
    return {Capture(*row).identity() for row in rows}, metric


def list_captures(job: Job) -> tuple[list[Capture], bytes]:
    """The captures that `top` would read, and the name of the metric that it would show."""
    kept, metric = _kept_by(job)
    rows, _ = _native.captures(dataclasses.replace(job, filters=(), quiet=True), True)
    places: collections.Counter[bytes] = collections.Counter()
    captures: list[Capture] = []
    for capture in itertools.starmap(Capture, rows):
        if capture.identity() in kept:
            captures.append(capture._replace(place=places[capture.path], number=len(captures)))
        places[capture.path] += 1
    return captures, metric


def lacks_application(job: Job) -> bool:
    """Whether `app` would fall back on showing everything, which only its warning tells."""
    if all(key != b"app" for key, _ in filter_pairs(job)):
        return False
    with warnings.catch_warnings(record=True, action="always") as notes:
        _native.check(job)
    return any("--app finds no application code" in str(note.message) for note in notes)


def is_cut(job: Job) -> bool:
    return any(key in (b"from", b"to") for key, _ in filter_pairs(job))


def prune_by_time(job: Job, captures: list[Capture], window: Window) -> list[Capture]:
    """Those that may have a row whose `time` is in the window. The archives' indexes know."""
    dated = [each for each in captures if each.unix_start_ns and not window.is_empty()]
    by_index = None
    if not job.by_stack and not is_cut(job) and any(each.has_times for each in dated):
        bounds = [
            (key, (_EPOCH + datetime.timedelta(microseconds=time // 1000)).isoformat().encode())
            for key, time in zip((b"from", b"to"), window, strict=True)
            if time is not None and 0 < time < 2**62
        ]
        by_index, _ = _kept_by(with_filters(dataclasses.replace(job, quiet=True), bounds))
    return [
        each
        for each in dated
        if (
            window.holds(each.unix_start_ns)
            if job.by_stack or not each.has_times
            else by_index is None or each.identity() in by_index
        )
    ]


def open_conditions(job: Job, capture: Capture) -> list[tuple[bytes, bytes]]:
    """The filters that are left to apply: listing has settled a `where` on a property."""
    return [
        (key, value)
        for key, value in filter_pairs(job)
        if key != b"where" or condition_key(value).decode() not in capture.properties
    ]


def _stretches(capture: Capture, count: int, wanted: Window) -> Iterator[Run]:
    """The first and the last are open, so a wrong duration costs balance, and no sample."""
    step = math.ceil(capture.duration * 1e9 / count)
    bounds = [None, *(step * i for i in range(1, count)), None]
    # A time before the start cannot be asked for, and the engine filters the rows again anyway.
    start, end = (None if time is None else time - capture.unix_start_ns for time in wanted)
    since_start = Window(
        start if start and start > 0 else None, None if end is None else max(end, 1)
    )
    for stretch in itertools.starmap(Window, itertools.pairwise(bounds)):
        if not stretch.within(since_start).is_empty():
            yield Run([capture], stretch.within(since_start))


def share_out(job: Job, captures: list[Capture], window: Window, size: int) -> list[list[Run]]:
    """Partitions of about `size` samples each."""
    partitions: list[list[Run]] = []
    room = 0
    for capture in captures:
        can_seek = capture.format == b"reel" and capture.has_times and capture.duration > 0
        if capture.samples > size and can_seek and not is_cut(job):
            count = math.ceil(capture.samples / size)
            wanted = Window() if job.by_stack else window
            partitions += ([run] for run in _stretches(capture, count, wanted))
            room = 0
            continue
        if room <= 0:
            partitions.append([])
            room = size
        runs = partitions[-1]
        last = runs[-1].captures[-1] if runs else None
        if (
            last
            and (last.path, last.place + 1) == (capture.path, capture.place)
            and open_conditions(job, last) == open_conditions(job, capture)
        ):
            runs[-1].captures.append(capture)
        else:
            runs.append(Run([capture]))
            room -= _FILE_COST
        room -= capture.samples + _CAPTURE_COST
    return partitions
