"""Paths that name a stream and not a file."""

import os
from contextlib import suppress
from pathlib import Path

STANDARD_OUTPUT, STANDARD_ERROR = 1, 2


def descriptor(path: Path) -> int | None:
    """The open stream that a path names, as /dev/stdout does, or a file that output is sent to."""
    named = [int(path.name)] if path.parent == Path("/dev/fd") and path.name.isdecimal() else []
    for number in STANDARD_OUTPUT, STANDARD_ERROR, *named:
        with suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(number)):
                return number
    return None


def is_stream(path: Path) -> bool:
    """Whether a path is a stream, a pipe or a device, which is written to and never replaced."""
    return descriptor(path) is not None or path.is_fifo() or path.is_char_device()
