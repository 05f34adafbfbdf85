"""What Spark's filters say about a capture. They go by class name, since 4.0 lacks the classes."""

import datetime
from typing import Any

from ._plan import Window, unix_ns

_TEXT_TESTS: dict[str, Any] = {
    "EqualTo": lambda text, value: text == value,
    "EqualNullSafe": lambda text, value: text == value,
    "In": lambda text, values: text in values,
    "GreaterThan": lambda text, value: text > value,
    "GreaterThanOrEqual": lambda text, value: text >= value,
    "LessThan": lambda text, value: text < value,
    "LessThanOrEqual": lambda text, value: text <= value,
    "StringStartsWith": str.startswith,
    "StringEndsWith": str.endswith,
    "StringContains": str.__contains__,
}


def may_hold(condition: Any, properties: dict[str, str], columns: list[str]) -> bool:
    is_negated = type(condition).__name__ == "Not"
    condition = condition.child if is_negated else condition
    kind, path = type(condition).__name__, list(getattr(condition, "attribute", []))
    if len(path) != 1 or path[0] not in columns:
        return True
    text = properties.get(path[0])
    if kind in ("IsNull", "IsNotNull"):
        return ((text is None) == (kind == "IsNull")) != is_negated
    if text is None:
        return kind == "EqualNullSafe"
    return kind not in _TEXT_TESTS or bool(_TEXT_TESTS[kind](text, condition.value)) != is_negated


def window_of(condition: Any) -> Window:
    """Spark's times are whole microseconds, so each stands for a thousand of ours."""
    value = getattr(condition, "value", None)
    if getattr(condition, "attribute", ()) != ("time",) or not isinstance(value, datetime.datetime):
        return Window()
    time = unix_ns(value)
    return {
        "GreaterThan": Window(start=time + 1000),
        "GreaterThanOrEqual": Window(start=time),
        "LessThan": Window(end=time),
        "LessThanOrEqual": Window(end=time + 1000),
        "EqualTo": Window(time, time + 1000),
    }.get(type(condition).__name__, Window())
