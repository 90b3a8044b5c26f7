"""Output files, replaced whole or not at all."""

import itertools
import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from stdrl_lib._support.checks import InputError
from stdrl_lib._support.streams import are_one_file, descriptor, is_stream


def _draft(path: Path) -> Path:
    return path.resolve().with_name(f".{uuid.uuid4().hex}.part")


def _can_be_replaced(path: Path) -> bool:
    """We try to open the file, since on Windows nothing else shows that Excel has locked it."""
    try:
        path.open("r+b").close()
    except (PermissionError, IsADirectoryError):
        return False
    return True


def check_writable(name: str, path: Path) -> None:
    """Refuse, before any work, a path that could not be written afterwards."""
    try:
        if is_stream(path):
            return
        if path.exists() and not _can_be_replaced(path):
            raise InputError(
                f"{name} cannot be written: {path} is not a writable file, or another program has "
                "it open"
            )
        draft = _draft(path)
        draft.touch()
        draft.unlink()
    except OSError as error:
        raise InputError(f"{name} cannot be written: {path}: {error.strerror}") from None


def check_outputs(outputs: dict[str, Path | None], inputs: dict[str, Path] | None = None) -> None:
    """Refuse an output that cannot be written, or that is an input or another output."""
    taken = dict(inputs or {})
    for name, path in outputs.items():
        if path is None:
            continue
        check_writable(name, path)
        for other_name, other in taken.items():
            linked = path.exists() and other.exists() and are_one_file(path.stat(), other.stat())
            # Letter case is ignored, as it is by the usual disks of Windows and macOS.
            if linked or str(path.resolve()).lower() == str(other.resolve()).lower():
                raise InputError(f"{name} would replace {other_name}: both are {path}")
        taken[name] = path


def plot_path(given: Path | None, stem: str) -> Path:
    """Where a command's plot goes: the path given, or else a file that does not exist yet."""
    stem = re.sub(r"[^\w.-]", "-", stem)
    names = (f"{stem}-{n}.png" if n > 1 else f"{stem}.png" for n in itertools.count(1))
    path = given or next(Path(name) for name in names if not Path(name).exists())
    if path.suffix.lower() not in (".png", ".pdf", ".svg"):
        raise InputError(f"plot must end in .png, .pdf or .svg, not {path.name}")
    return path


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """Write beside the file, then rename, so that a crash leaves the old file as it was."""
    try:
        if is_stream(path):
            number = descriptor(path)
            with os.fdopen(os.dup(number), "wb") if number else path.open("wb") as stream:
                yield stream
            return
        draft = _draft(path)
        try:
            with draft.open("xb") as file:
                if path.exists():
                    shutil.copymode(path, draft)
                yield file
            draft.replace(path.resolve())
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


def write(path: Path, content: bytes) -> None:
    """Write a file whole."""
    with writing(path) as file:
        file.write(content)


def write_csv(path: Path, table: pd.DataFrame) -> None:
    """Write a table as UTF-8 with the same line ends on every system, a part at a time."""
    with writing(path) as file:
        table.to_csv(file, index=False, lineterminator="\n", encoding="utf-8")


def as_text(name: str) -> str:
    """A user's name for something, with an apostrophe first if a spreadsheet would evaluate it."""
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name
