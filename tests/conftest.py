import signal
from pathlib import Path

# A shell ignores SIGINT in its background jobs, and the programs under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_make_parametrize_id(val):
    """Files go by their names, and the content of one is no name."""
    return val.name if isinstance(val, Path) else "" if isinstance(val, bytes) else None
