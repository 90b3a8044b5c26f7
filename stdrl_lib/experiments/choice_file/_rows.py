"""Which rows of a table are trials, and which session and trial number each of those has."""

from typing import NamedTuple

import pandas as pd

from stdrl_lib.experiments.choice_file import _columns
from stdrl_lib.experiments.choice_file._files import plain


class Columns(NamedTuple):
    """A table's columns, by what they hold. A list is empty if the table has no such column."""

    session: list[pd.Series]
    trial: list[pd.Series]
    choice: list[pd.Series]
    reward: list[pd.Series]
    chances: list[pd.Series]

    def rows(self, kept: pd.Series) -> "Columns":
        """The same columns, with only the rows that are `kept`."""
        return Columns(*([cells[kept] for cells in role] for role in self))

    def lacking(self, role: list[pd.Series]) -> pd.DataFrame:
        """Whether each cell in the columns of one role has no value."""
        return pd.DataFrame(dict(enumerate(map(_columns.missing, role))), self.choice[0].index)

    def complete(self) -> pd.Series:
        """Whether each row has both a choice and a reward."""
        return ~_columns.missing(self.choice[0]) & ~self.lacking(self.reward).all(axis=1)


def are_trials(columns: Columns) -> pd.Series:
    """Whether each row is a trial, made or missed, and not another screen such as a fixation.

    Some programs write a row for every screen that they show. We know such a row by two signs.
    First, it lacks a choice or a reward. Second, it either lacks a session or a trial number, or
    shares its trial number with the rows beside it, of which only one can be the trial.
    """
    complete, labels = columns.complete(), columns.session + columns.trial
    placed = complete | ~columns.lacking(labels).any(axis=1)
    if not columns.trial:
        return placed
    places = pd.concat(labels, axis=1, ignore_index=True)[placed]
    begins = (places != places.shift(fill_value="")).any(axis=1)
    was_made = complete[placed].groupby(begins.cumsum()).transform("any")
    stands_for_a_miss = (begins & ~was_made).reindex(complete.index, fill_value=False)
    return complete | stands_for_a_miss


def _advice(cells: pd.Series) -> str:
    remedy = "set `ignore` to trial" if plain(cells.name) == "trial" else "leave out `trial`"
    return f"give `session` the columns that tell recordings apart, or {remedy} to go by row order"


def _restarts(cells: pd.Series, trial: pd.Series) -> pd.Series:
    """Number the recordings by where the trial numbers start again.

    Numbers also fail to rise if the column really holds blocks, or if two animals take turns, and
    we refuse both. A true restart differs from them in two ways: it falls most of the way back to
    the first number, and most recordings then count up in steps of one.
    """
    step, height = trial.diff(), trial - trial.min()
    again = step <= 0
    recording = again.cumsum() + 1
    valid = ~again | (height <= height.shift() / 3)
    if (step == 1).groupby(recording).any().mean() < 0.5:
        valid = ~again
    wanted = "a count of trials, which rises until a new recording starts it again"
    _columns.require(cells, valid, wanted, _advice(cells))
    return recording


def _sessions(columns: Columns) -> pd.Series:
    for cells in columns.session:
        _columns.require(cells, ~_columns.missing(cells), "the name or number of a recording")
    if not columns.session:
        return pd.Series(1, columns.choice[0].index)
    first, *others = columns.session
    return first.str.cat(others, sep=" / ") if others else first


def places(columns: Columns, voids: pd.Index) -> pd.DataFrame:
    """Each row's session and trial.

    `voids` are the rows in which every cell is missing. They are missed trials, and are not in
    `columns`. If trials are numbered by their order, each of these uses up a number in the session
    above it, and so leaves a gap.
    """
    session = _sessions(columns)
    if not columns.trial:
        every = session.reindex(session.index.union(voids), method="ffill")
        trial = every.groupby(every, dropna=False).cumcount() + 1
        return pd.DataFrame({"session": session, "trial": trial[session.index]})
    [cells] = columns.trial
    trial = _columns.whole_numbers(cells)
    if not columns.session:
        session = _restarts(cells, trial)
    place = pd.DataFrame({"session": session, "trial": trial})
    _columns.require(cells, ~place.duplicated(), "new in its session", _advice(cells))
    return place
