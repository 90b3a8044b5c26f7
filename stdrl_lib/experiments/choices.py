"""Measures of choice in a two-armed bandit, the same for rats and for models.

A table of trials has the columns session, trial, p_left, p_right, choice (left or right) and reward
(0 or 1).
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from stdrl_lib._support import checks
from stdrl_lib.experiments import stats

MEASURES = {
    "better_arm": "Better arm",
    "win_stay": "Win-stay",
    "lose_switch": "Lose-switch",
    "reward_rate": "Reward rate",
}
COLUMNS = "session", "trial", "p_left", "p_right", "choice", "reward"
AFTER_CHANGE = 20  # trials in the curve after a block change


@dataclass(frozen=True)
class Summary:
    """How an animal or a model chose."""

    sessions: int
    trials: int
    measures: dict[str, stats.Estimate]
    after_change: list[stats.Estimate]  # the better arm's share on trial 1, 2, … of a new block


def _in_order(trials: pd.DataFrame) -> pd.DataFrame:
    """A checked copy, sorted by session and trial. Its rows keep their labels, if those differ."""
    checks.instance("trials", trials, pd.DataFrame)
    if missing := [name for name in COLUMNS if name not in trials]:
        raise checks.InputError(f"trials lacks the columns {', '.join(missing)}")
    table = trials.copy() if trials.index.is_unique else trials.reset_index(drop=True)
    table["choice"] = table.choice.astype(str).str.strip().str.lower()
    for name in "trial", "p_left", "p_right", "reward":
        table[name] = pd.to_numeric(table[name], errors="coerce")
    for name, valid, wanted in (
        ("session", table.session.notna(), "given"),
        ("trial", table.trial % 1 == 0, "a whole number"),
        ("trial", ~table.duplicated(["session", "trial"]), "used once in its session"),
        ("p_left", table.p_left.between(0, 1), "from 0 to 1"),
        ("p_right", table.p_right.between(0, 1), "from 0 to 1"),
        ("choice", table.choice.isin(["left", "right"]), "left or right"),
        ("reward", table.reward.isin([0, 1]), "0 or 1"),
    ):
        if not valid.fillna(False).all():
            row = int(valid.fillna(False).argmin())
            raise checks.InputError(
                f"row {row} of trials: {name} must be {wanted}, not {trials[name].iloc[row]}"
            )
    return table.sort_values(["session", "trial"])


def events(trials: pd.DataFrame) -> pd.DataFrame:
    """For each trial and measure: 1 if it happened, 0 if not, and NaN if it could not have."""
    trials = _in_order(trials)
    before = trials.groupby("session", sort=False).shift()
    paired, stayed = trials.trial == before.trial + 1, trials.choice == before.choice
    better = (trials.choice == "left") == (trials.p_left > trials.p_right)
    columns = {
        "better_arm": better.where(trials.p_left != trials.p_right),
        "win_stay": stayed.where(paired & (before.reward == 1)),
        "lose_switch": (~stayed).where(paired & (before.reward == 0)),
        "reward_rate": trials.reward,
    }
    return pd.DataFrame(columns).astype(float)


def by_session(trials: pd.DataFrame) -> pd.DataFrame:
    """The four measures, with a row for each session."""
    return events(trials).groupby(trials.session, sort=False).mean()


def pooled(happened: pd.Series, session: pd.Series) -> stats.Estimate:
    """The share of all trials on which something happened, with its interval over sessions."""
    counts = happened.groupby(session).agg(["sum", "count"])
    return stats.share(counts["sum"], counts["count"])


def measures(trials: pd.DataFrame) -> dict[str, stats.Estimate]:
    """Four measures of how an animal or a model chose, over all its trials.

    Args:
        trials: A row for each trial, in any order, as from `run_bandit` or `read_choices`. It needs
            `session`, `trial`, `p_left` and `p_right` (from 0 to 1), `choice` (left or right, in
            any letter case) and `reward` (0 or 1).

    Returns:
        `better_arm`, `win_stay`, `lose_switch` and `reward_rate`, each a share from 0 to 1 with its
        95% interval over sessions. One that no trial bears on is NaN.

    Example:
        >>> from stdrl_lib import Softmax, measures, run_bandit
        >>> found = measures(run_bandit(Softmax(), sessions=8))
        >>> found["win_stay"].low > 0.5
        True
    """
    trials = _in_order(trials)
    return {name: pooled(column, trials.session) for name, column in events(trials).items()}


def since_change(trials: pd.DataFrame) -> pd.Series:
    """1 on the first trial with new reward chances, 2 on the next, and NaN in a first block."""
    trials = _in_order(trials)
    before = trials.groupby("session", sort=False).shift()
    new = (trials.p_left != before.p_left) | (trials.p_right != before.p_right)
    first = trials.trial.where(new & before.trial.notna()).groupby(trials.session).ffill()
    return trials.trial - first + 1


def summarise(trials: pd.DataFrame) -> Summary:
    """The four measures, and the curve after a block change."""
    better, age = events(trials).better_arm, since_change(trials)
    curve = [pooled(better[age == k + 1], trials.session) for k in range(AFTER_CHANGE)]
    return Summary(trials.session.nunique(), len(trials), measures(trials), curve)


def block_ends(trials: pd.DataFrame, last: int = 10) -> list[stats.Estimate]:
    """The better arm's share of each block's last trials."""
    ends = _in_order(trials).groupby(["session", "block"]).tail(last)
    return [pooled(events(block).better_arm, block.session) for _, block in ends.groupby("block")]


def report(trials: pd.DataFrame) -> str:
    """The measures as a table of text. A single session gives no interval."""
    sessions = trials.session.nunique()
    source = f"{sessions:,} sessions, with 95% intervals over them" if sessions > 1 else "1 session"
    lines = [f"{len(trials):,} trials in {source}"]
    for name, x in measures(trials).items():
        lines.append(
            f"{MEASURES[name]:<12} {'no such trials' if np.isnan(x.value) else f'{x:.3f}'}"
        )
    return "\n".join(lines)
