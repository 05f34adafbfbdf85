"""Inputs that can be read more than once."""

import contextlib
import os
import shutil
import stat
import sys
import tempfile
import weakref
from collections.abc import Iterable
from typing import IO

from ._job import Path

Source = Path | IO[bytes]


class Inputs:
    """Paths. Pipes and file objects are copied into temporary files, which last until `close`."""

    def __init__(self, sources: Iterable[Source]):
        self._copies = contextlib.ExitStack()
        self.close = weakref.finalize(self, self._copies.close)
        self.paths = [self._path_of(source) for source in sources]

    def _path_of(self, source: Source) -> bytes:
        if not isinstance(source, str | bytes | os.PathLike):
            if not hasattr(source, "read"):
                raise TypeError(f"expected a path or a binary file, not {type(source).__name__}")
            return self._copy(source)
        path = os.fsencode(source)
        if path == b"-":
            return self._copy(sys.stdin.buffer)
        mode = os.stat(source).st_mode
        if stat.S_ISREG(mode) or stat.S_ISDIR(mode):
            return path
        with open(path, "rb") as stream:
            return self._copy(stream)

    def _copy(self, stream: IO[bytes]) -> bytes:
        folder = self._copies.enter_context(tempfile.TemporaryDirectory(prefix="stackreel-"))
        path = os.path.join(folder, "stream")
        with open(path, "wb") as copy:
            shutil.copyfileobj(stream, copy)
        return os.fsencode(path)
