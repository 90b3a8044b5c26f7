"""A table of text from a CSV file, as a program wrote it or as a spreadsheet saved it."""

import csv
import io
import re
from collections.abc import Collection
from pathlib import Path

import pandas as pd

from stdrl_lib._support.checks import InputError

LARGEST = 50 * 2**20  # bytes: about two million trials
TOP = 20  # the header is among this many rows


def plain(name: object) -> str:
    """A column's name, less its letter case and its spacing."""
    return re.sub(r"[\s_-]+", "_", str(name).strip().lower())


def _header(text: str, wanted: Collection[str]) -> tuple[int, str, list[str]]:
    """The number, separator and cells of the row that names most of the wanted columns."""
    rows = []
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        rows += [
            (number, separator, row) for number, row in zip(range(1, TOP + 1), reader, strict=False)
        ]

    def merit(candidate: tuple[int, str, list[str]]) -> tuple[int, int, int]:
        number, _, cells = candidate
        return len({*map(plain, cells)} & {*wanted}), len(cells), -number

    return max(rows, key=merit, default=(1, ",", []))


def read_table(path: Path, wanted: Collection[str]) -> pd.DataFrame:
    """The cells below the header, as text. Rows are labelled with their numbers in the file."""
    if path.stat().st_size > LARGEST:
        raise InputError(f"{path} is larger than the limit of {LARGEST // 2**20} MB")
    text = path.read_text(encoding="utf-8-sig", errors="backslashreplace")
    if "\0" in text or not text.strip():
        raise InputError(f"{path} is empty, or is not plain text: save it as CSV UTF-8")
    try:
        top, separator, header = _header(text, wanted)
        # Spare columns catch a row that is longer than the header, which pandas would cut short.
        options = {"header": None, "names": range(len(header) + 8), "skiprows": top, "dtype": str}
        cells = pd.read_csv(
            io.StringIO(text),
            sep=separator,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            **options,
        )
    except (csv.Error, pd.errors.ParserError) as error:
        raise InputError(f"{path} is not a CSV file: {str(error).strip()}") from None
    if not isinstance(cells.index, pd.RangeIndex):
        raise InputError(f"row {top + 1} has more cells than the header in row {top}")
    cells.index += top + 1
    if (too_long := (cells.iloc[:, len(header) :] != "").any(axis=1)).any():
        raise InputError(f"row {too_long.idxmax()} has more cells than the header in row {top}")
    return cells.iloc[:, : len(header)].set_axis(header, axis=1)
