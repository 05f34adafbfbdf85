"""Store, replay and convert sampling profiles."""

from ._binary_reader import BinaryReader, convert_binary_to_format
from ._errors import Error, ProfileWarning
from ._native import VERSION, FrameInfo, InterpreterInfo, ThreadInfo
from ._writer import Frame, Writer

__version__ = VERSION
__all__ = [
    "BinaryReader",
    "Error",
    "Frame",
    "FrameInfo",
    "InterpreterInfo",
    "ProfileWarning",
    "ThreadInfo",
    "Writer",
    "convert_binary_to_format",
]
