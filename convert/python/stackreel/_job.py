"""From keywords, named like the command's flags, to what the extension takes."""

import dataclasses
import datetime
import os
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from . import _native
from ._errors import Error

Path = str | bytes | os.PathLike[str] | os.PathLike[bytes]
Duration = str | datetime.timedelta


@dataclasses.dataclass(frozen=True)
class Job:
    """In a tuple of filters or settings, keys and values take turns."""

    inputs: tuple[bytes, ...]
    baseline: tuple[bytes, ...] | None = None
    filters: tuple[bytes, ...] = ()
    output: bytes | None = None
    output_format: bytes | None = None
    settings: tuple[bytes, ...] = ()
    input_format: bytes | None = None
    input_settings: tuple[bytes, ...] = ()
    metric: bytes | None = None
    interval_ns: int = 0
    max_memory: int = 0
    jobs: int = 1
    start: bytes | None = None
    first_capture: int = 0
    capture_count: int = 0
    recursive: bool = False
    strict: bool = False
    salvage: bool = False
    quiet: bool = False
    columns: tuple[bytes, ...] | None = None
    by_stack: bool = False


def flag_name(keyword: str) -> str:
    """`from_` is --from, and `no_lines` is --no-lines."""
    return keyword.rstrip("_").replace("_", "-")


def spell(value: object) -> bytes:
    """A value as the command line would have it."""
    if isinstance(value, datetime.datetime):
        value = value.astimezone(datetime.UTC).isoformat()
    elif isinstance(value, datetime.timedelta):
        value = f"{value // datetime.timedelta(microseconds=1)}us"
    return os.fsencode(value if isinstance(value, bytes | os.PathLike) else str(value))


def _values(value: object) -> Iterator[bytes]:
    if isinstance(value, Mapping):
        for key, wanted in value.items():
            yield from (spell(key) + b"=" + text for text in _values(wanted))
    elif isinstance(value, list | tuple | set | frozenset):
        if not value:
            raise Error("an empty list of alternatives would match nothing")
        yield from map(spell, value)
    else:
        yield spell(value)


def pairs(keywords: Mapping[str, object]) -> tuple[bytes, ...]:
    """True is a switch, None and False are absent, and a list repeats the flag."""
    return tuple(
        word
        for keyword, value in keywords.items()
        if value is not None and value is not False
        for text in ([b""] if value is True else _values(value))
        for word in (flag_name(keyword).encode(), text)
    )


def nanoseconds(duration: Duration) -> int:
    return _native.parse_duration(spell(duration).decode())


def byte_count(size: int | str) -> int:
    """From a number, or a text such as "512M"."""
    return _native.parse_size(str(size))


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _ReaderOption(NamedTuple):
    field: str
    convert: Callable[[Any], object]
    argument: str | None


_READER_OPTIONS = {
    "input-format": _ReaderOption("input_format", spell, "FORMAT"),
    "metric": _ReaderOption("metric", spell, "NAME"),
    "interval": _ReaderOption("interval_ns", nanoseconds, "DURATION"),
    "max-memory": _ReaderOption("max_memory", byte_count, "SIZE"),
    "jobs": _ReaderOption("jobs", lambda count: max(1, int(count)), "N"),
    "start": _ReaderOption("start", spell, "TIME|mtime"),
    "recursive": _ReaderOption("recursive", bool, None),
    "strict": _ReaderOption("strict", bool, None),
    "salvage": _ReaderOption("salvage", bool, None),
}

# The filters and input options: each one's argument, which is None for a switch, and its help.
READING_FLAGS = {
    **_native.FILTERS,
    **_native.INPUT_SETTINGS,
    **{name: (each.argument, "as in stackreel convert") for name, each in _READER_OPTIONS.items()},
}


def is_reading_keyword(keyword: str) -> bool:
    return flag_name(keyword) in READING_FLAGS


def make_job(inputs: Iterable[Path], keywords: Mapping[str, object], quiet: bool = False) -> Job:
    def among(names: Container[str]) -> tuple[bytes, ...]:
        return pairs({key: value for key, value in keywords.items() if flag_name(key) in names})

    options: dict[str, Any] = {"jobs": _usable_cores()}
    for keyword, value in keywords.items():
        if not is_reading_keyword(keyword):
            raise TypeError(f"{keyword!r} is not a filter or an input option")
        if value is not None and flag_name(keyword) in _READER_OPTIONS:
            field, convert, _ = _READER_OPTIONS[flag_name(keyword)]
            options[field] = convert(value)
    return Job(
        inputs=tuple(map(os.fsencode, inputs)),
        filters=among(_native.FILTERS),
        input_settings=among(_native.INPUT_SETTINGS),
        quiet=quiet,
        **options,
    )
