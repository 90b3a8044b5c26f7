"""Finding the table in a text file or a workbook, whatever its separator and any title above it."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import pandas as pd

from stdrl_lib._support.checks import InputError

LARGEST = 50 * 2**20  # bytes: about two million trials
TOP = 20  # the header is among this many rows
SEPARATORS = ",;\t| "


class Header(NamedTuple):
    """A row that may be the header."""

    row: int
    names: list[str]
    separator: str = ""


def plain(name: object) -> str:
    """A column's name in a form that can be compared, in which "P Left" is "p_left"."""
    return re.sub(r"[\s_-]+", "_", str(name).strip().lower())


def _matches(header: Header, wanted: Collection[str]) -> int:
    return len({*map(plain, header.names)} & {*wanted})


def _likeliest(headers: Iterable[Header], wanted: Collection[str]) -> Header:
    """The row that names most of the wanted columns.

    A title has spaces between its words too. So spaces are taken for the separator only if no other
    one finds two of the names.
    """

    def merit(header: Header) -> tuple[int, ...]:
        matches = _matches(header, wanted)
        return matches >= 2, header.separator != " ", matches, len(header.names), -header.row

    return max(headers, key=merit, default=Header(1, []))


def _split(text: str, separator: str) -> Iterator[list[str]]:
    """The cells of each row. Spaces at the end of a line do not begin another."""
    lines = (line.rstrip(" \n") + "\n" for line in io.StringIO(text))
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _require_even_rows(text: str, header: Header) -> None:
    """Refuse a short row if spaces are the separator, since we cannot tell which cell is gone."""
    rows = islice(_split(text, " "), header.row, None)
    widths = pd.Series({n: len(row) for n, row in enumerate(rows, header.row + 1) if row})
    short = widths < max(len(header.names), widths.median())
    if short.any():
        raise InputError(
            f"row {short.idxmax()} has too few cells: between spaces, write NA for an empty one"
        )


def _has_row_names(cells: pd.DataFrame, header: Header) -> bool:
    """Whether each row starts with a name that has no header, as R's `write.table` saves it.

    R separates such files by spaces or tabs. With any other separator, a further cell in each row
    is more likely a mistake.
    """
    filled = cells[(cells != "").any(axis=1)]
    all_longer = (filled[len(header.names)] != "").all()
    return header.separator in " \t" and all_longer and filled[0].is_unique


def _read_text(path: Path, wanted: Collection[str]) -> pd.DataFrame:
    text = path.read_text(encoding="utf-8-sig", errors="backslashreplace")
    if "\0" in text or not text.strip():
        raise InputError(f"{path} is empty, or is not plain text: save it as CSV UTF-8 or .xlsx")
    headers = (
        Header(number, row, separator)
        for separator in SEPARATORS
        for number, row in enumerate(islice(_split(text, separator), TOP), 1)
    )
    header = _likeliest(headers, wanted)
    width = len(header.names)
    if header.separator == " ":
        _require_even_rows(text, header)
    cells = pd.read_csv(
        io.StringIO(text),
        sep=header.separator,
        header=None,
        names=range(width + 8),  # spare columns catch a long row, which pandas would cut short
        skiprows=header.row,
        dtype=str,
        na_filter=False,
        skip_blank_lines=False,
        skipinitialspace=True,
    )
    if not isinstance(cells.index, pd.RangeIndex):
        raise InputError(f"row {header.row + 1} has more cells than the header in row {header.row}")
    cells.index += header.row + 1
    if _has_row_names(cells, header):
        cells = cells.drop(columns=0)
    too_long = (cells.iloc[:, width:] != "").any(axis=1)
    if too_long.any():
        raise InputError(
            f"row {too_long.idxmax()} has more cells than the header in row {header.row}"
        )
    return cells.iloc[:, :width].set_axis(header.names, axis=1)


def _read_workbook(path: Path, wanted: Collection[str]) -> pd.DataFrame:
    """The cells of the one sheet that has the wanted columns."""
    try:
        sheets = pd.read_excel(
            path, sheet_name=None, header=None, dtype=str, na_filter=False, engine="openpyxl"
        )
    except (BadZipFile, KeyError, SyntaxError, ValueError):
        raise InputError(f"{path} is not an Excel workbook: save it again as .xlsx") from None
    headers = {}
    for name, sheet in sheets.items():
        rows = enumerate(sheet[:TOP].to_numpy().tolist(), 1)
        headers[name] = _likeliest((Header(number, row) for number, row in rows), wanted)
    with_trials = [name for name in sheets if _matches(headers[name], wanted) >= 2]
    if len(with_trials) > 1:
        raise InputError(
            f"{path} has trials on the sheets {with_trials[0]!r} and {with_trials[1]!r}: "
            "put them on one sheet, or save each as a file"
        )
    name = next(iter(with_trials or sheets))
    header = headers[name]
    cells = sheets[name][header.row :].fillna("#N/A")  # pandas reads each formula's error as NaN
    return cells.set_axis(cells.index + 1).set_axis(header.names, axis=1)


def read_table(path: Path, wanted: Collection[str]) -> pd.DataFrame:
    """The cells below the header, as text. Rows are labelled with their numbers in the file."""
    if path.stat().st_size > LARGEST:
        raise InputError(f"{path} is larger than the limit of {LARGEST // 2**20} MB")
    if path.suffix.lower() == ".xlsx":
        return _read_workbook(path, wanted)
    try:
        return _read_text(path, wanted)
    except (csv.Error, pd.errors.ParserError) as error:
        raise InputError(f"{path} is not a CSV file: {str(error).strip()}") from None
