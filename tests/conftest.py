from pathlib import Path


def pytest_make_parametrize_id(val):
    """Files go by their names, and the content of one is no name."""
    return val.name if isinstance(val, Path) else "" if isinstance(val, bytes) else None
