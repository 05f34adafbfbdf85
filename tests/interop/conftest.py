import os
import subprocess
import time

import pytest

from helpers import tool


@pytest.fixture
def firefox(tmp_path_factory):
    """Runs profiler-cli, with a session of its own and without Mozilla's symbol server."""
    session = str(tmp_path_factory.mktemp("s"))
    settings = {"PROFILER_CLI_SESSION_DIR": session, "PROFILER_CLI_NO_SYMBOLICATE": "1"}
    options = {"env": {**os.environ, **settings}, "capture_output": True, "text": True}
    program = tool("profiler-cli")

    def command(*words):
        result = subprocess.run([program, *map(str, words)], **options, check=False)
        if "did not become ready" in result.stderr:  # it gives its daemon only half a second
            deadline = time.monotonic() + 60
            while (
                result.returncode
                and "load failed" not in result.stderr
                and time.monotonic() < deadline
            ):
                result = subprocess.run([program, "profile", "info"], **options, check=False)
        assert result.returncode == 0, result.stderr
        return result.stdout

    yield command
    subprocess.run([program, "stop"], **options, check=False)
