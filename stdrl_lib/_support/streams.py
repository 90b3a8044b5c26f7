"""Paths that name a stream and not a file, such as /dev/stdout, or NUL on Windows."""

import os
from contextlib import suppress
from pathlib import Path

STANDARD_OUTPUT, STANDARD_ERROR = 1, 2


def are_one_file(first: os.stat_result, second: os.stat_result) -> bool:
    """Whether two results of `stat` are known to describe the same file.

    Windows gives the number 0 to NUL, consoles, pipes and the files of some network drives. That
    number tells nothing, though `os.path.samestat` would take all of them for one file.
    """
    return first.st_ino != 0 and os.path.samestat(first, second)


def descriptor(path: Path) -> int | None:
    """The number of the open stream that a path leads to, if there is one.

    /dev/stdout leads to standard output, and so does log.txt in `stdrl … >> log.txt`.
    """
    named = [int(path.name)] if path.parent == Path("/dev/fd") and path.name.isdecimal() else []
    for number in STANDARD_OUTPUT, STANDARD_ERROR, *named:
        with suppress(OSError):
            if are_one_file(path.stat(), os.fstat(number)):
                return number
    return None


def is_stream(path: Path) -> bool:
    """Whether a path is a stream, a pipe or a device, which is written to and never replaced."""
    return descriptor(path) is not None or path.is_fifo() or path.is_char_device()
