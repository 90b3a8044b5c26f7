"""Output files, replaced whole or not at all."""

import itertools
import os
import re
import tempfile
import uuid
from pathlib import Path

import pandas as pd

from stdrl_lib._support.checks import InputError


def check_writable(name: str, path: Path | None) -> None:
    """Refuse, before any work, a path that could not be written afterwards."""
    if path is None:
        return
    try:
        if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
            raise InputError(f"{name} cannot be written: {path} is not a writable file")
        tempfile.TemporaryFile(dir=path.resolve().parent).close()
    except OSError as error:
        raise InputError(f"{name} cannot be written: {path}: {error.strerror}") from None


def plot_path(given: Path | None, stem: str) -> Path:
    """Where a command's plot goes: the path given, or else a file that does not exist yet."""
    stem = re.sub(r"[^\w.-]", "-", stem)
    unused = (Path(f"{stem}{f'-{n}' * (n > 1)}.png") for n in itertools.count(1))
    path = given or next(path for path in unused if not path.exists())
    if path.suffix.lower() not in (".png", ".pdf", ".svg"):
        raise InputError(f"plot must end in .png, .pdf or .svg, not {path.name}")
    check_writable("plot", path)
    return path


def write(path: Path, content: bytes) -> None:
    """Write beside the file, then rename, so that a crash leaves the old file as it was."""
    path = path.resolve()
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_csv(path: Path, table: pd.DataFrame) -> None:
    """Write a table as UTF-8 with the same line ends on every system."""
    write(path, table.to_csv(index=False, lineterminator="\n").encode())
