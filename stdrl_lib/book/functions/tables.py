"""The tables of function learning. Every number of ours is a median over runs."""

from collections.abc import Mapping

import numpy as np
from IPython.display import HTML

from stdrl_lib.book.functions.claims import Tasks
from stdrl_lib.book.functions.published import AUTHOR, THEIR_SIMULATOR
from stdrl_lib.book.kit.display import table
from stdrl_lib.experiments.tuning import Tuned
from stdrl_lib.spiking.function_learning import Score


def beside_the_author(results: Tasks, usual: Mapping[str, Score]) -> HTML:
    """The relative error, which is the absolute error over that of the `usual` controls."""
    rows = []
    for task, (first, last, seconds) in AUTHOR.items():
        found = results[task]
        ours = np.median(found.learned.absolute / usual[task].absolute[:, None], axis=0)
        rows.append(
            {
                "task": task,
                "ours": f"{ours[0]:.2f} → {ours[-1]:.2f}",
                "author's": f"{first:.2f} → {last:.2f}",
                "our time (s)": min(found.times[ours < 1.1], default=np.nan),
                "author's time (s)": seconds,
            }
        )
    return table(rows)


def controls(
    results: Tasks,
    usual: Mapping[str, Score],
    noise: Mapping[str, Tuned],
    fast: Mapping[str, Score],
) -> HTML:
    """The RMSE before and after training, beside that of three sets of analytic weights."""
    rows = [
        {
            "median RMSE": task,
            "no learning": np.median(found.learned.rmse[:, 0]),
            "learned": np.median(found.learned.rmse[:, -1]),
            "usual": np.median(usual[task].rmse),
            "tuned": np.median(found.control.rmse),
            "tuned noise": noise[task].shown("control_noise"),
            "fast neurons": np.median(fast[task].rmse),
        }
        for task, found in results.items()
    ]
    return table(rows, 2)


def picks(searches: Mapping[tuple[str, str], Tuned]) -> HTML:
    """The best κ for each task and condition."""
    rows: dict[str, dict[str, str]] = {}
    for (task, condition), found in searches.items():
        rows.setdefault(condition, {"κ": condition})[task] = found.shown("kappa")
    return table(list(rows.values()))


def their_simulator() -> HTML:
    """The stored runs of the authors' own code."""
    columns = ["rule", "task", "RMSE before", "after", "least squares", "silent neurons"]
    return table(dict(zip(columns, row, strict=True)) for row in THEIR_SIMULATOR)
