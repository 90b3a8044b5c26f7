"""Read a CSV file of bandit trials, as a program wrote it or as a spreadsheet saved it."""

import csv
import io
import math
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from stdrl_lib._support import checks
from stdrl_lib._support.checks import InputError

LARGEST = 50 * 2**20  # bytes: about two million trials
Parser = tuple[Callable[[str], Any], str]  # gives None for a bad cell; what it expects


def _number(cell: str) -> float:
    try:
        return float(cell.removesuffix("%").replace(",", ".")) / (100 if "%" in cell else 1)
    except ValueError:
        return math.nan


def _trial(cell: str) -> int | None:
    """Refuses 1,000 and 1.000, which are one in some countries and a thousand in others."""
    match = re.fullmatch(r"(\d{1,9})([.,]00?)?", cell)
    return int(match[1]) if match else None


def _chance(cell: str) -> float | None:
    return p if 0 <= (p := round(_number(cell), 12)) <= 1 else None


def _coded(codes: dict[Any, Any]) -> Callable[[str], Any]:
    return lambda cell: codes.get(cell.lower(), codes.get(_number(cell)))


def _parsers(header: list[str]) -> dict[str, Parser]:
    """The columns to read. The arms are named as in `stdrl bandit`, or numbered."""
    numbered = {"p_arm1", "p_arm2"} & set(header) and "p_left" not in header
    one, two = ("p_arm1", "p_arm2") if numbered else ("p_left", "p_right")
    left, right = (1, 2) if numbered else ("left", "right")
    return {
        "session": (lambda cell: cell or None, "the name or number of a recording"),
        "trial": (_trial, "a whole number without a thousands separator"),
        one: (_chance, "a chance from 0 to 1, or from 0% to 100%"),
        two: (_chance, "a chance from 0 to 1, or from 0% to 100%"),
        "choice": (_coded({left: "left", right: "right"}), f"{left} or {right}"),
        "reward": (_coded({0: 0, 1: 1, "false": 0, "true": 1}), "0 or 1"),
    }


def _names(row: list[str]) -> list[str]:
    return [re.sub(r"[\s-]+", "_", cell.strip().lower()) for cell in row]


def _rows(text: str) -> list[tuple[int, list[str]]]:
    """The numbered rows from the header on. The header is whichever row names most columns."""
    found = []
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        for number, row in zip(range(1, 21), reader, strict=False):
            names = _names(row)
            found.append((len(_parsers(names).keys() & names), -number, delimiter))
    known, header, delimiter = max(found, default=(0, 0, ""))
    if not known:
        raise InputError(
            f"the first 20 rows have no header with the columns {', '.join(_parsers([]))}; "
            "from a spreadsheet, save the file as CSV UTF-8"
        )
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    return [(n, row) for n, row in enumerate(reader, 1) if n >= -header and "".join(row).strip()]


def _trials(rows: list[tuple[int, list[str]]]) -> pd.DataFrame:
    (top, first), *body = rows
    header = _names(first)
    columns: dict[str, list[Any]] = {}
    for number, row in body:
        if "".join(row[len(header) :]).strip():
            raise InputError(f"row {number} has {len(row)} cells, and the header {len(header)}")
    for name, (parse, expected) in _parsers(header).items():
        if header.count(name) != 1:
            fault = "is repeated in" if name in header else "is missing from"
            raise InputError(f"column {name} {fault} the header in row {top}")
        index = header.index(name)
        cells = [row[index].strip() if index < len(row) else "" for _, row in body]
        meaning = {cell: parse(cell) for cell in set(cells)}
        columns[name] = [meaning[cell] for cell in cells]
        if None in columns[name]:
            bad = columns[name].index(None)
            raise InputError(
                f"row {body[bad][0]}: {name} must be {expected}, not {cells[bad][:40]!r}"
            )
    table = pd.DataFrame(columns, index=[number for number, _ in body])
    return table.rename(columns={"p_arm1": "p_left", "p_arm2": "p_right"})


def read_choices(path: str | Path) -> pd.DataFrame:
    """Read a CSV file of bandit trials, as a program wrote it or as a spreadsheet saved it.

    Args:
        path: A file of up to 50 MB, with the columns `session`, `trial`, `p_left`, `p_right`,
            `choice` (left or right) and `reward` (0 or 1). With `p_arm1` and `p_arm2`, `choice` is
            1 or 2, and arm 1 becomes the left one.

    Returns:
        A row for each trial, with the first six of those columns, for `measures`.

    Example:
        >>> from stdrl_lib import Softmax, read_choices, run_bandit
        >>> run_bandit(Softmax(), sessions=2).to_csv("trials.csv", sep=";", index=False)
        >>> read_choices("trials.csv").shape
        (320, 6)
    """
    with checks.path("path", path).open(encoding="utf-8-sig", errors="backslashreplace") as file:
        text = file.read(LARGEST + 1)
    if len(text) > LARGEST:
        raise InputError(f"{path} is larger than the limit of {LARGEST // 2**20} MB")
    try:
        trials = _trials(_rows(text))
    except csv.Error as error:
        raise InputError(f"{path} is not a CSV file: {error}") from None
    if trials.empty:
        raise InputError(f"{path} has a header but no trials")
    for row in trials[trials.duplicated(["session", "trial"])].itertuples():
        raise InputError(
            f"row {row.Index}: session {row.session!r} already has a trial {row.trial}; "
            "give each recording its own session, and number its trials right through"
        )
    return trials.sort_values(["session", "trial"], ignore_index=True)
