"""`read_choices`, which turns a table as it was saved into the trials that we can measure."""

import numbers
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from stdrl_lib._support import checks
from stdrl_lib._support.checks import InputError
from stdrl_lib.experiments.choice_file import _columns, _rows
from stdrl_lib.experiments.choice_file._columns import listed
from stdrl_lib.experiments.choice_file._files import plain, read_table
from stdrl_lib.experiments.choice_file._rows import Columns

USUAL_CHANCES = ["p_left", "p_right"], ["p_arm1", "p_arm2"]
FAMILIAR_ARMS = ["left", "right"], ["l", "r"], ["1", "2"]


def _names(argument: str, given: Any, *counts: int) -> list[str]:
    """An argument that is one name or several, as a list. `counts` says how many are allowed."""
    if given is None:
        return []
    names = list(given) if checks.is_list(given) else [given]
    valid = all(isinstance(name, str | numbers.Real) for name in names)
    different = len({str(name).lower() for name in names}) == len(names)
    if not (valid and different and len(names) in (counts or [len(names)])):
        how_many = " or ".join(map(str, counts)) or "one or more"
        raise InputError(f"{argument} must be {how_many} different name(s), not {given!r}")
    return [str(name).strip() for name in names]


def _find_columns(table: pd.DataFrame, asked: dict[str, list[str]], ignored: list[str]) -> Columns:
    """Find the columns that hold the session, the trial, the choice, the reward and the chances.

    Where the user named no column, one with the usual name is taken, if the table has it.
    """
    headers = [plain(name) for name in table]
    usable = {*headers} - {*map(plain, ignored)}
    usual: dict[str, list[str]] = {
        role: [role] if role in usable else [] for role in ("session", "trial")
    }
    usual |= {"choice": ["choice"], "reward": ["reward"]}
    usual["chances"] = next((pair for pair in USUAL_CHANCES if {*pair} & usable), [])
    names = {role: asked[role] or usual[role] for role in Columns._fields}
    named = [(name, role) for role, own in (names | {"ignore": ignored}).items() for name in own]
    if absent := [f"{name} (--{role})" for name, role in named if plain(name) not in headers]:
        raise InputError(
            f"no column named {listed(absent)}: give the right name with the flag in brackets. "
            f"The headers are {listed(table)}"
        )

    def column(name: str, role: str) -> pd.Series:
        if plain(name) not in usable:
            raise InputError(f"column {name} cannot be both ignored and read for --{role}")
        if headers.count(plain(name)) > 1:
            raise InputError(f"column {name} is repeated in the header")
        return table.iloc[:, headers.index(plain(name))]

    return Columns(**{role: [column(name, role) for name in own] for role, own in names.items()})


def _table(source: Any, asked: dict[str, list[str]]) -> pd.DataFrame:
    """All the cells as text. A file's empty rows are dropped, since they only space it out."""
    if isinstance(source, pd.DataFrame):
        return source.set_axis(range(1, len(source) + 1)).apply(_columns.as_text)
    wanted = [*asked, *USUAL_CHANCES[0], *(plain(x) for own in asked.values() for x in own)]
    table = read_table(checks.path("path", source), wanted).apply(_columns.as_text)
    return table[(table != "").any(axis=1)]


def _arms(codes: pd.Series, columns: Columns) -> list[str]:
    """The two values that stand for left and for right, if the file itself shows which is which."""
    counts = codes.value_counts()
    for pair in FAMILIAR_ARMS:
        if {*counts.index} <= {*pair}:
            return pair
    _columns.require(
        codes,
        codes.isin(counts.index[:2]),
        f"one of two values, or `arms` must say which of {listed(counts.index)} are the arms",
    )
    if columns.chances or len(columns.reward) == 2:
        order = listed(cells.name for cells in columns.chances or columns.reward)
        raise InputError(
            f"choices are {listed(counts.index)}: give them to `arms`, in the order of {order}"
        )
    return sorted(counts.index)


def _outcomes(columns: Columns, arms: list[str]) -> pd.DataFrame:
    """The chances, the choice and the reward of each trial that was not missed."""
    sides = dict(zip(arms, ["left", "right"], strict=False))
    choice = _columns.codes(columns.choice[0]).map(sides)
    reward = columns.reward[0].where(choice == "left", columns.reward[-1])
    reward.name = " or ".join(str(cells.name) for cells in columns.reward)
    made = choice.notna() & ~_columns.missing(reward)
    if not made.any():
        raise InputError("there are no trials with a reward and with a choice of one of the arms")
    outcomes = {}
    if columns.chances:
        outcomes["p_left"], outcomes["p_right"] = _columns.chances(columns.rows(made).chances)
    return pd.DataFrame(outcomes | {"choice": choice[made], "reward": _columns.wins(reward[made])})


def _account(columns: Columns, arms: list[str]) -> str:
    """A sentence that tells the user which column was read for what."""
    otherwise = {
        "session": "trial numbers that start again" if columns.trial else "nowhere",
        "trial": "the order of the rows",
        "chances": "nowhere",
    }
    sources = []
    for role, own in columns._asdict().items():
        source = " and ".join(str(cells.name) for cells in own) if own else otherwise[role]
        sources.append(f"{role} from {source}")
    return f"Read {'; '.join(sources)}. The arms are {' and '.join(arms)}."


def read_choices(
    path: str | Path | pd.DataFrame,
    *,
    session: str | Sequence[str] | None = None,
    trial: str | None = None,
    choice: str = "choice",
    reward: str | Sequence[str] = "reward",
    chances: Sequence[str] | None = None,
    arms: Sequence[str | float] | None = None,
    ignore: str | Sequence[str] | None = None,
) -> pd.DataFrame:
    """Read the trials of a two-armed bandit. Only the choices and the rewards are needed.

    A trial was missed if its choice or its reward is empty, NA or an error such as #N/A. So was a
    row of a DataFrame that is all NaN. A missed trial is left out, and leaves a gap in the trial
    numbers, so that no pair of trials spans it.

    A row without a choice or a reward is another screen, such as a fixation, if it has no session
    or no trial number of its own. It is skipped, as a file's empty rows are, and leaves no gap.

    Args:
        path: A text file or an .xlsx workbook of up to 50 MB, or a DataFrame. Commas, semicolons,
            tabs, bars or spaces may separate the cells. Letter case, and any title above the
            header, do not matter.
        session: The column, or the columns, that tell recordings apart. By default it is `session`.
            If there is none, a trial number that starts again begins a new recording.
        trial: The column of trial numbers. By default it is `trial`. If there is none, the rows are
            in order. A column that does not count trials, such as one of block numbers, is refused.
        choice: The column of choices, which may be any two values.
        reward: The column of rewards, which has two values. The positive one is a win. It may also
            be a column for each arm, in the order of `arms`, of which the chosen arm's is read.
        chances: The two columns with each arm's chance of reward, as shares or as percentages. By
            default they are `p_left` and `p_right`, or `p_arm1` and `p_arm2`, if the file has them.
        arms: The two choices, in the order of `chances`. Any other value is then a missed trial.
            Left and right, L and R, and 1 and 2 need no naming.
        ignore: The column, or the columns, to leave unread though they have a default name.

    Returns:
        A row for each trial, with `session`, `trial`, `p_left` and `p_right` if they are known,
        `choice` (left for the first arm, or right) and `reward` (0 or 1). In its `attrs`, `missed`
        counts the missed trials, `skipped` counts the rows that were not trials, and `read` says in
        a sentence how the table was read.

    Example:
        >>> import pandas as pd
        >>> from stdrl_lib import read_choices
        >>> table = pd.DataFrame({"side": ["L", None, "R"], "water": [5, 0, 0]})
        >>> trials = read_choices(table, choice="side", reward="water")
        >>> trials.trial.tolist(), trials.reward.tolist(), trials.attrs["missed"]
        ([1, 3], [1, 0], 1)
    """
    asked = {
        "session": _names("session", session),
        "trial": _names("trial", trial, 1),
        "choice": _names("choice", choice, 1),
        "reward": _names("reward", reward, 1, 2),
        "chances": _names("chances", chances, 2),
    }
    pair = _columns.codes(_columns.as_text(pd.Series(_names("arms", arms, 2)))).tolist()
    ignored = _names("ignore", ignore)
    table = _table(path, asked)
    columns = _find_columns(table, asked, ignored)
    if not columns.complete().any():
        raise InputError("there are no trials with both a choice and a reward")

    void = table.apply(_columns.missing).all(axis=1)
    columns = columns.rows(_rows.are_trials(columns) & ~void)
    places = _rows.places(columns, table.index[void])
    pair = pair or _arms(_columns.codes(columns.choice[0][columns.complete()]), columns)
    trials = places.join(_outcomes(columns, pair), how="inner")
    trials = trials.sort_values(["session", "trial"], ignore_index=True)

    all_rows = table.index[-1] - table.index[0] + 1  # with the empty rows between them
    all_trials = len(places) + void.sum()
    trials.attrs = {
        "missed": int(all_trials - len(trials)),
        "skipped": int(all_rows - all_trials),
        "read": _account(columns, pair),
    }
    return trials
