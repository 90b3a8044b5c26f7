"""The race between the reader's own rule and three tuned rivals. It needs the book's web page."""

from typing import Any

import ipywidgets as widgets

from stdrl_lib.td.settings import Settings
from stdrl_lib.widgets.lab import Lab, bundle
from stdrl_lib.widgets.pendulum import BATCH, CAP, TABLE_1, task_of

MOVING_TRIALS = 400  # as in the chapter on recovery
BOXES = {  # the label and the limits of each number that the reader sets
    "alpha": ("α, learning rate", 0.001, 10),
    "lam": ("λ, trace decay", 0, 1),
    "rho": ("ρ, for your use", 0, 1),
    "mu": ("μ, recovery", 0, 1),
}
EXAMPLES = [  # a name, the function's body, and what it changes in depression's setting
    ("Eq. 6", "return visit.rho * d + visit.mu * (1 - d)", {}),
    ("Fall with visits", "return 1 / (1 + visit.visits / 300)", {"mu": 0}),
    ("Undo the pile-up", "return 1 / max(visit.trace, 1)", {"mu": 0}),
    (
        "Tire when paid",
        "kept = visit.rho if visit.reward > 0 else 1.0\n    return kept * d + visit.mu * (1 - d)",
        {},
    ),
]


def _track(rivals: dict[str, Settings], trials: int, to_success: bool) -> dict[str, Any]:
    """A task, and its rivals as the keywords by which they differ from Table 1."""
    keywords = [
        {name: x for name, x in vars(rival).items() if x != getattr(TABLE_1, name)}
        for rival in rivals.values()
    ]
    task = task_of(next(iter(rivals.values())))
    return {"task": task, "rivals": keywords, "trials": trials, "toSuccess": to_success}


class RaceLab(Lab):
    """Each argument holds depression, a count and a constant rate, in that order, for one task."""

    def __init__(self, steady: dict[str, Settings], moving: dict[str, Settings]) -> None:
        tasks = widgets.Dropdown(options=["usual", "moving goal"], description="pendulum")
        first = next(iter(steady.values()))
        boxes = {
            name: widgets.BoundedFloatText(
                getattr(first, name), min=low, max=high, description=label
            )
            for name, (label, low, high) in BOXES.items()
        }
        super().__init__(
            "race",
            boxes | {"track": tasks},
            tracks=[_track(steady, CAP, True), _track(moving, MOVING_TRIALS, False)],
            names=["Your rule", *steady],
            table1=vars(TABLE_1),
            examples=[
                (name, f"def rule(d, visit):\n    {body}\n", x) for name, body, x in EXAMPLES
            ],
            batch=BATCH,
            worker=bundle("race_worker"),
        )
