"""The headers of the CSV files that readers download with each figure."""

import pandas as pd

USUAL = {
    "time": "time (s)",
    "seconds": "training (s)",
    "theta": "angle (rad)",
    "t_stand": "T_stand (s)",
    "n_success": "N_success (trials)",
    "censored": "censored runs",
    "diverged": "diverged runs",
}
CENTRES = "mean", "median", "value", "n_success"


def named(table: pd.DataFrame, **names: str) -> pd.DataFrame:
    """A table whose columns say what they hold, and in which unit.

    `low` and `high` are named after the column whose interval they are.
    """
    names = USUAL | names
    if "low" in table:
        centre = names[next(column for column in CENTRES if column in table)]
        names |= {end: f"{centre} 95% {end}" for end in ("low", "high")}
    return table.rename(columns=names)
