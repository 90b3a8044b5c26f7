"""Measures of choice in a two-armed bandit, the same for rats and for models.

A table of trials has the columns session, trial, choice (left or right) and reward (0 or 1), and
p_left and p_right if the chances of reward are known.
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
COLUMNS = "session", "trial", "choice", "reward"
CHANCES = "p_left", "p_right"
AFTER_CHANGE = 20  # trials in the curve after a block change


@dataclass(frozen=True)
class Summary:
    """How an animal or a model chose."""

    sessions: int
    trials: int
    measures: dict[str, stats.Estimate]
    after_change: list[stats.Estimate]  # the better arm's share on trial 1, 2, … of a new block


def in_order(trials: pd.DataFrame) -> pd.DataFrame:
    """A checked copy, in order, with numbered sessions, and with NaN for unknown chances."""
    checks.instance("trials", trials, pd.DataFrame)
    chances = CHANCES if trials.filter(CHANCES).notna().any(axis=None) else ()
    if missing := [name for name in COLUMNS + chances if name not in trials]:
        raise checks.InputError(f"trials lacks the columns {', '.join(missing)}")
    table = trials.copy() if trials.index.is_unique else trials.reset_index(drop=True)
    table["choice"] = table.choice.astype(str).str.strip().str.lower()
    for name in "trial", "reward", *chances:
        table[name] = pd.to_numeric(table[name], errors="coerce")
    for name, valid, wanted in (
        ("session", table.session.notna(), "given"),
        ("trial", table.trial % 1 == 0, "a whole number"),
        ("trial", ~table.duplicated(["session", "trial"]), "used once in its session"),
        *((name, table[name].between(0, 1), "from 0 to 1") for name in chances),
        ("choice", table.choice.isin(["left", "right"]), "left or right"),
        ("reward", table.reward.isin([0, 1]), "0 or 1"),
    ):
        if not valid.fillna(False).all():
            row = int(valid.fillna(False).argmin())
            raise checks.InputError(
                f"row {row} of trials: {name} must be {wanted}, not {trials[name].iloc[row]}"
            )
    table["session"] = pd.factorize(table.session, sort=True)[0]  # numbers are quicker than names
    return table.reindex(columns=[*{*table, *CHANCES}]).sort_values(["session", "trial"])


def session_names(trials: pd.DataFrame) -> pd.Index:
    """The names of the sessions that `in_order` numbers 0, 1, 2 and so on."""
    return pd.Index(pd.factorize(trials.session, sort=True)[1], name="session")


def events(trials: pd.DataFrame) -> pd.DataFrame:
    """For each trial and measure: 1 if it happened, 0 if not, and NaN if it could not have."""
    trials = in_order(trials)
    before = trials.groupby("session", sort=False).shift()
    paired, stayed = trials.trial == before.trial + 1, trials.choice == before.choice
    better = (trials.choice == "left") == (trials.p_left > trials.p_right)
    columns = {
        "better_arm": better.where(abs(trials.p_left - trials.p_right) > 0),
        "win_stay": stayed.where(paired & (before.reward == 1)),
        "lose_switch": (~stayed).where(paired & (before.reward == 0)),
        "reward_rate": trials.reward,
    }
    return pd.DataFrame(columns).astype(float)


def pooled(happened: pd.Series, session: pd.Series) -> stats.Estimate:
    """The share of all trials on which something happened, with its interval over sessions."""
    counts = happened.groupby(session).agg(["sum", "count"])
    return stats.share(counts["sum"], counts["count"])


def measures(trials: pd.DataFrame) -> dict[str, stats.Estimate]:
    """Four measures of how an animal or a model chose, over all its trials.

    Args:
        trials: A row for each trial, in any order, as from `run_bandit` or `read_choices`. It needs
            `session`, `trial`, `choice` (left or right, in any letter case) and `reward` (0 or 1),
            and may have `p_left` and `p_right` (from 0 to 1).

    Returns:
        `better_arm`, `win_stay`, `lose_switch` and `reward_rate`, each a share from 0 to 1 with its
        95% interval over sessions. One that no trial bears on is NaN, as `better_arm` is without
        the chances.

    Example:
        >>> from stdrl_lib import Softmax, measures, run_bandit
        >>> found = measures(run_bandit(Softmax(), sessions=8))
        >>> found["win_stay"].low > 0.5
        True
    """
    trials = in_order(trials)
    return {name: pooled(column, trials.session) for name, column in events(trials).items()}


def since_change(trials: pd.DataFrame) -> pd.Series:
    """1 on the first trial with new reward chances, 2 on the next, and NaN in a first block."""
    trials = in_order(trials)
    before = trials.groupby("session", sort=False).shift()
    new = abs(trials.p_left - before.p_left) + abs(trials.p_right - before.p_right) > 0
    first = trials.trial.where(new & before.trial.notna()).groupby(trials.session).ffill()
    return trials.trial - first + 1


def after_change(trials: pd.DataFrame) -> pd.Series:
    """Each session's share of the better arm, in the 20 trials after each change of the chances."""
    early = since_change(trials) <= AFTER_CHANGE
    return events(trials).better_arm.where(early).groupby(trials.session).mean()


def summarise(trials: pd.DataFrame) -> Summary:
    """The four measures, and the curve after a block change."""
    trials = in_order(trials)
    better, age = events(trials).better_arm, since_change(trials)
    curve = [
        pooled(better[age == k + 1], trials.session[age == k + 1]) for k in range(AFTER_CHANGE)
    ]
    return Summary(trials.session.nunique(), len(trials), measures(trials), curve)


def block_ends(trials: pd.DataFrame, last: int = 10) -> list[stats.Estimate]:
    """The better arm's share of each block's last trials."""
    ends = in_order(trials).groupby(["session", "block"]).tail(last)
    return [pooled(events(block).better_arm, block.session) for _, block in ends.groupby("block")]


def report(trials: pd.DataFrame) -> str:
    """The measures as a table of text. A single session gives no interval."""
    sessions = trials.session.nunique()
    source = f"{sessions:,} sessions, with 95% intervals over them" if sessions > 1 else "1 session"
    lines = [f"{len(trials):,} trials in {source}"]
    for name, x in measures(trials).items():
        if name != "better_arm" or "p_left" in trials:
            lines.append(
                f"{MEASURES[name]:<12} {'no such trials' if np.isnan(x.value) else f'{x:.3f}'}"
            )
    return "\n".join(lines)
