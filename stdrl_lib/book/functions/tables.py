"""The tables of function learning. Every number is a median over runs."""

from collections.abc import Mapping

import numpy as np
from IPython.display import HTML

from stdrl_lib.book.functions.claims import Tasks
from stdrl_lib.book.kit.display import table
from stdrl_lib.experiments.tuning import Tuned
from stdrl_lib.spiking.function_learning import Score

AUTHOR = {  # his first and last relative error, and his seconds to learn
    "product": (1.66, 0.99, 37.5),
    "two products": (1.75, 1.00, 65),
    "three products": (1.59, 0.99, 65),
    "2-D convolution": (1.90, 0.98, 44),
    "3-D convolution": (1.85, 1.10, 90),
}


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


def homeostasis(results: Tasks, searches: Mapping[str, Tuned]) -> HTML:
    """The best κ and τ for each task, and the RMSE that they reach."""
    rows = [
        {
            "task": task,
            "κ": searches[task].shown("kappa"),
            "τ (s)": searches[task].shown("homeostasis"),
            "no learning": np.median(found.learned.rmse[:, 0]),
            "learned": np.median(found.learned.rmse[:, -1]),
            "least squares": np.median(found.control.rmse),
            "ratio": np.median(found.relative_rmse[:, -1]),
        }
        for task, found in results.items()
    ]
    return table(rows, 2)
