"""Read a lab's table of two-armed bandit trials as it is."""

import numbers
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from stdrl_lib._support import checks
from stdrl_lib._support.checks import InputError
from stdrl_lib.experiments._table_file import plain, read_table

USUAL_CHANCES = ["p_left", "p_right"], ["p_arm1", "p_arm2"]
FAMILIAR_ARMS = ["left", "right"], ["l", "r"], ["1", "2"]
MISSING = "", "na", "n/a", "nan", "none", "null"
TRUTHS = {"true": "1", "false": "0", "yes": "1", "no": "0"}


def _codes(cells: pd.Series) -> pd.Series:
    """Cells in lower case, and with each number spelt one way."""
    distinct = pd.Series(cells.unique(), dtype=str)
    values = pd.to_numeric(distinct.str.replace(",", "."), errors="coerce")
    codes = distinct.str.lower().where(values.isna(), values.map("{:.12g}".format))
    return cells.map(dict(zip(distinct, codes, strict=True)))


def _require(cells: pd.Series, valid: pd.Series, wanted: str) -> None:
    if not valid.all():
        row = valid.idxmin()
        raise InputError(f"row {row}: {cells.name} must be {wanted}, not {cells[row][:40]!r}")


def _listed(values: Any) -> str:
    values = list(values)
    return ", ".join(map(str, values[:30])) + (", ..." if len(values) > 30 else "")


def _columns(table: pd.DataFrame, asked: dict[str, list[str]]) -> dict[str, list[pd.Series]]:
    """The columns for each role, as text. A role that was not asked for takes its usual columns."""
    headers = [plain(name) for name in table]
    usual: dict[str, list[str]] = {role: [role] for role in ("session", "trial") if role in headers}
    if found := [pair for pair in USUAL_CHANCES if {*pair} & {*headers}]:
        usual["chances"] = found[0]
    names = usual | asked
    missing = [f"{x} (--{role})" for role in names for x in names[role] if plain(x) not in headers]
    if missing:
        raise InputError(
            f"no column named {_listed(missing)}: give the right name with the flag in brackets. "
            f"The headers are {_listed(table)}"
        )
    if repeated := [x for own in names.values() for x in own if headers.count(plain(x)) > 1]:
        raise InputError(f"column {repeated[0]} is repeated in the header")
    text = table.astype("string").fillna("").apply(lambda x: x.str.normalize("NFKC").str.strip())
    text = text[(text != "").any(axis=1)]
    return {
        role: [text.iloc[:, headers.index(plain(x))] for x in own] for role, own in names.items()
    }


def _place(columns: dict[str, list[pd.Series]]) -> pd.DataFrame:
    """Each row's session and trial."""
    session: Any = pd.Series(1, columns["choice"][0].index)
    for i, cells in enumerate(columns.get("session", [])):
        _require(cells, ~cells.str.lower().isin(MISSING), "the name or number of a recording")
        session = session + " / " + cells if i else cells
    if "trial" not in columns:
        return pd.DataFrame({"session": session, "trial": session.groupby(session).cumcount() + 1})
    [cells] = columns["trial"]  # 1,000 and 1.000 are one in some countries, a thousand in others
    digits = cells.str.extract(r"^(\d{1,9})(?:[.,]00?)?$")[0]
    _require(cells, digits.notna(), "a whole number without a thousands separator")
    trial = digits.astype(int)
    if "session" not in columns:
        session = (trial.diff() <= 0).cumsum() + 1
    place = pd.DataFrame({"session": session, "trial": trial})
    _require(cells, ~place.duplicated(), "new in its session (--session can name several columns)")
    return place


def _chances(pair: list[pd.Series]) -> list[pd.Series]:
    """Shares from 0 to 1. Bare numbers are percentages if any is above 1 and none a fraction."""
    values = [
        pd.to_numeric(_codes(x.str.rstrip("% ")), errors="coerce").astype(float) for x in pair
    ]
    signed = [cells.str.endswith("%") for cells in pair]
    bare = pd.concat([x[~sign] for x, sign in zip(values, signed, strict=True)])
    in_percent = (bare > 1).any() and not bare.between(0, 1, "neither").any()
    shares = [
        x.mask(sign | in_percent, x / 100).round(12) for x, sign in zip(values, signed, strict=True)
    ]
    for cells, share in zip(pair, shares, strict=True):
        _require(cells, share.between(0, 1), "a chance from 0 to 1, or a percentage like the rest")
    return shares


def _arms(codes: pd.Series, has_chances: bool) -> list[str]:
    """The two values that stand for left and for right, if the file itself shows which is which."""
    counts = codes.value_counts()
    for pair in FAMILIAR_ARMS:
        if {*counts.index} <= {*pair}:
            return pair
    _require(
        codes,
        codes.isin(counts.index[:2]),
        f"one of two values, or --arms must say which of {_listed(counts.index)} are the arms",
    )
    if has_chances:
        raise InputError(
            f"choices are {_listed(counts.index)}: give them to --arms, in the order of the chances"
        )
    return sorted(counts.index)


def _wins(cells: pd.Series) -> pd.Series:
    amounts = pd.to_numeric(_codes(cells).replace(TRUTHS), errors="coerce").astype(float)
    _require(cells, amounts.notna(), "a number, or true or false")
    values = sorted(amounts.unique())
    if len(values) > 2 or (len(values) == 2 and not values[0] <= 0 < values[1]):
        raise InputError(
            f"{cells.name} must have two values, of which one is positive, but has "
            f"{_listed(f'{x:g}' for x in values)}"
        )
    return amounts > 0


def _names(argument: str, given: Any, count: int | None) -> list[str]:
    names = list(given) if checks.is_list(given) else [given]
    valid = all(isinstance(name, str | numbers.Real) for name in names)
    if not valid or len({str(name).lower() for name in names}) != (count or len(names) or 1):
        raise InputError(
            f"{argument} must be {count or 'one or more'} different name(s), not {given!r}"
        )
    return [str(name).strip() for name in names]


def read_choices(
    path: str | Path | pd.DataFrame,
    *,
    session: str | Sequence[str] | None = None,
    trial: str | None = None,
    choice: str = "choice",
    reward: str = "reward",
    chances: Sequence[str] | None = None,
    arms: Sequence[str | float] | None = None,
) -> pd.DataFrame:
    """Read the trials of a two-armed bandit. Only the choices and the rewards are needed.

    A trial whose choice or reward is empty, or is NA, was missed. It is left out, and leaves a gap
    in the trial numbers, so that no pair of trials spans it.

    Args:
        path: A CSV file of up to 50 MB, or a DataFrame. Its separator, letter case, empty rows and
            any title above its header do not matter.
        session: The column, or the columns, that tell recordings apart. By default it is `session`.
            If there is none, a trial number that starts again begins a new recording.
        trial: The column of trial numbers. By default it is `trial`. If there is none, the rows are
            in order.
        choice: The column of choices, which may be any two values.
        reward: The column of rewards, which has two values. The positive one is a win.
        chances: The two columns with each arm's chance of reward, as shares or as percentages. By
            default they are `p_left` and `p_right`, or `p_arm1` and `p_arm2`, if the file has them.
        arms: The two choices, in the order of `chances`. Any other value is then a missed trial.
            Left and right, L and R, and 1 and 2 need no naming.

    Returns:
        A row for each trial, with `session`, `trial`, `p_left` and `p_right` if they are known,
        `choice` (left for the first arm, or right) and `reward` (0 or 1). In its `attrs`, `missed`
        counts the missed trials, and `read` says in a sentence how the table was read.

    Example:
        >>> import pandas as pd
        >>> from stdrl_lib import read_choices
        >>> table = pd.DataFrame({"side": ["L", None, "R"], "water": [5, 0, 0]})
        >>> trials = read_choices(table, choice="side", reward="water")
        >>> trials.trial.tolist(), trials.reward.tolist(), trials.attrs["missed"]
        ([1, 3], [1, 0], 1)
    """
    given = {
        "session": session,
        "trial": trial,
        "choice": choice,
        "reward": reward,
        "chances": chances,
    }
    counts = {"session": None, "chances": 2}
    asked = {
        role: _names(role, x, counts.get(role, 1)) for role, x in given.items() if x is not None
    }
    named_arms = None if arms is None else _codes(pd.Series(_names("arms", arms, 2))).tolist()
    if isinstance(path, pd.DataFrame):
        table = path.set_axis(range(1, len(path) + 1))
    else:
        wanted = [*given, *USUAL_CHANCES[0], *(plain(x) for own in asked.values() for x in own)]
        table = read_table(checks.path("path", path), wanted)
    columns = _columns(table, asked)
    trials, codes = _place(columns), _codes(columns["choice"][0])
    made = ~codes.isin(MISSING) & ~_codes(columns["reward"][0]).isin(MISSING)
    made &= codes.isin(named_arms) if named_arms else True
    if not made.any():
        raise InputError("there are no trials with a reward and with a choice of one of the arms")
    pair = named_arms or _arms(codes[made], "chances" in columns)
    if "chances" in columns:
        trials["p_left"], trials["p_right"] = _chances(
            [cells[made] for cells in columns["chances"]]
        )
    trials = trials[made].assign(
        choice=codes.map(dict(zip(pair, ["left", "right"], strict=False))),
        reward=_wins(columns["reward"][0][made]).astype(int),
    )
    trials = trials.sort_values(["session", "trial"], ignore_index=True)
    sources = {
        "session": "trial numbers that start again",
        "trial": "the order of the rows",
        "chances": "nowhere",
    }
    sources |= {role: " and ".join(str(x.name) for x in own) for role, own in columns.items()}
    if not {"session", "trial"} & {*columns}:
        sources["session"] = "nowhere"
    read = "; ".join(f"{role} from {sources[role]}" for role in given)
    trials.attrs = {
        "missed": int((~made).sum()),
        "read": f"Read {read}. The arms are {' and '.join(pair)}.",
    }
    return trials
