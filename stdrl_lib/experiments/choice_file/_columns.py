"""What the text in a column means: a missing value, a number, a chance or a win.

A column is a pandas Series of text. Its index holds the rows' numbers in the file, so that an error
can name the row.
"""

from collections.abc import Iterable

import pandas as pd

from stdrl_lib._support.checks import InputError

NO_VALUE = r"|na|n/a|<na>|nan|none|null"
FORMULA_ERROR = r"#n/[abd]|#nv|#\S+[!?]|#{3,}|err:\d+"  # as #N/A and #DIV/0! are, in any language
TRUTHS = {"true": "1", "false": "0", "yes": "1", "no": "0"}
# 1,000 and 1.000 are one in some countries and a thousand in others, so neither is a whole number.
WHOLE = r"\d+([.,](0{1,2}|0{4,}))?|\d([.,]\d+)?e\+?\d+"


def require(cells: pd.Series, valid: pd.Series, wanted: str, advice: str = "") -> None:
    """Refuse the first cell that is not `valid`."""
    if not valid.all():
        row = valid.idxmin()
        fault = f"row {row}: {cells.name} must be {wanted}, not {cells[row][:40]!r}"
        raise InputError(f"{fault}: {advice}" if advice else fault)


def listed(values: Iterable[object]) -> str:
    """The first few values, on one line."""
    texts = [" ".join(str(value).split()) for value in values]
    return ", ".join(texts[:30]) + (", ..." if len(texts) > 30 else "")


def as_text(column: pd.Series) -> pd.Series:
    """Cells of any type as text, in one Unicode form and with no spaces around them."""
    text = column.convert_dtypes().astype("string").fillna("")
    return text.str.normalize("NFKC").str.strip()


def missing(cells: pd.Series) -> pd.Series:
    """Whether each cell is empty, says that it has no value, or holds a formula's error."""
    distinct = pd.Series(cells.unique(), dtype=str)
    return cells.isin(distinct[distinct.str.fullmatch(f"{NO_VALUE}|{FORMULA_ERROR}", case=False)])


def numbers(cells: pd.Series) -> pd.Series:
    """The number in each cell, or NaN. It may have a decimal comma, and a typeset minus sign."""
    distinct = pd.Series(cells.unique(), dtype=str)
    spelt = distinct.str.replace(",", ".").str.replace("[−–]", "-", regex=True)
    values = pd.to_numeric(spelt, errors="coerce").astype(float)
    return cells.map(values.set_axis(distinct)).astype(float)


def codes(cells: pd.Series) -> pd.Series:
    """Cells in a form that can be compared, in which "Left" equals "left" and "1.0" equals "1"."""
    distinct = pd.Series(cells.unique(), dtype=str)
    values = numbers(distinct)
    spelt = distinct.str.lower().where(values.isna(), values.map("{:.12g}".format))
    return cells.map(spelt.set_axis(distinct))


def whole_numbers(cells: pd.Series) -> pd.Series:
    """Whole numbers, which may be written as 100000, 100000.0 or 1e+05."""
    values = numbers(cells)
    valid = cells.str.fullmatch(WHOLE, case=False) & (values % 1 == 0) & (values < 1e9)
    require(cells, valid, "a whole number without a thousands separator")
    return values.astype(int)


def chances(pair: list[pd.Series]) -> list[pd.Series]:
    """The two arms' chances of reward, as shares from 0 to 1.

    Numbers with no % sign are taken as percentages if one of them is above 1, and none lies
    between 0 and 1. So 90 and 10 are percentages, whereas 90 beside 0.1 is refused.
    """
    values = [numbers(cells.str.rstrip("% ")) for cells in pair]
    signed = [cells.str.endswith("%") for cells in pair]
    bare = pd.concat([x[~sign] for x, sign in zip(values, signed, strict=True)])
    in_percent = (bare > 1).any() and not bare.between(0, 1, "neither").any()
    shares = [
        x.mask(sign | in_percent, x / 100).round(12) for x, sign in zip(values, signed, strict=True)
    ]
    for cells, share in zip(pair, shares, strict=True):
        require(cells, share.between(0, 1), "a chance from 0 to 1, or a percentage like the rest")
    return shares


def wins(cells: pd.Series) -> pd.Series:
    """Rewards as 0 or 1. The column must have two values, of which the positive one is a win."""
    amounts = numbers(cells.str.lower().replace(TRUTHS))
    require(cells, amounts.notna(), "a number, or true or false")
    values = sorted(amounts.unique())
    if len(values) > 2 or (len(values) == 2 and not values[0] <= 0 < values[1]):
        raise InputError(
            f"{cells.name} must have two values, of which one is positive, but has "
            f"{listed(f'{x:g}' for x in values)}"
        )
    return (amounts > 0).astype(int)
