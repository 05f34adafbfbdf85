"""Rows that an engine grouped by stack, back into a profile."""

import os
import tempfile
from typing import Any

from .. import _native
from .._errors import Error
from .._job import Path
from .._profile import Outcome, open_profile
from .._writer import Destination, Facts, flatten

_DECIMALS = 6


def flamegraph(rows: Any, output: Path, unit: str | None = None, **settings: Any) -> Outcome:
    """Draws a DataFrame, or any rows, of a `stack` and one number. Other outputs work too.

    The numbers count samples, unless they have a `unit` such as "nanoseconds" or "bytes".
    """
    if hasattr(rows, "toLocalIterator"):
        others = [name for name in rows.columns if name != "stack"]
        if len(rows.columns) != 2 or len(others) != 1:
            raise Error('give a stack and one number, as groupBy("stack").sum("weight") does')
        rows = rows.select("stack", rows[f"`{others[0]}`"]).toLocalIterator()
    sums = [
        (tuple((frame["function"], frame["file"], frame["line"] or 0) for frame in stack), number)
        for stack, number in rows
        if number
    ]
    decimals = 0 if all(number == int(number) for _, number in sums) else _DECIMALS
    metrics = {"weight": unit} if unit else {"samples": "count"} if decimals else {}
    facts = Facts(metrics=flatten(metrics), decimals=decimals, is_sampled=False)
    with tempfile.TemporaryDirectory(prefix="stackreel-") as folder:
        path = os.path.join(
            folder, os.path.splitext(os.path.basename(os.fsdecode(output)))[0] or "rows"
        )
        writer = _native.Writer(Destination(os.fsencode(path)), facts)
        for frames, number in sums:
            value = round(number * 10**decimals)
            writer.add(frames, (1, value) if metrics else (value,), 0, 0, 0, "", 0, ())
        writer.close(None)
        return open_profile(path).convert(output, **settings)
