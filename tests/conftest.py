from pathlib import Path


def pytest_make_parametrize_id(val):
    """Files go by their names, and the content of one is no name."""
    return val.name if isinstance(val, Path) else "" if isinstance(val, bytes) else None


def pytest_collection_modifyitems(items):
    """Without a corpus, a test over its files has no cases, which is not a skip."""

    def has_cases(item):
        skip = item.get_closest_marker("skip")
        return not (skip and "empty parameter set" in skip.kwargs.get("reason", ""))

    items[:] = filter(has_cases, items)
