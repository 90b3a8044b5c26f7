"""The checks on students' answers."""

from typing import Any

import numpy as np

from stdrl_lib.book.kit.cases import Case, drawn, on_cases
from stdrl_lib.book.kit.marks import Mark
from stdrl_lib.td import equations as eq
from stdrl_lib.td.visit import Visit


def _visit(rng: np.random.Generator) -> Case:
    visit = Visit(
        state=int(rng.integers(2)),
        action=int(rng.integers(2)),
        reward=float(rng.integers(2)),
        next_state=int(rng.integers(2)),
        visits=int(rng.integers(1, 3000)),
        trace=drawn(rng, 1, 4),
        rho=drawn(rng, 0.2, 0.9),
        mu=drawn(rng, 0.02, 0.2),
    )
    return {"d": drawn(rng, 0.1, 0.9), "visit": visit}


def only_when_staying(function: Any) -> Mark:
    def right(d: float, visit: Visit) -> float:
        return eq.synapse_step(d, visit.next_state == visit.state, visit.rho, visit.mu)

    return on_cases(function, right, _visit, "Whether it stays or leaves, the state also recovers.")


def counted(function: Any) -> Mark:
    def right(d: float, visit: Visit) -> float:
        return (1 + (visit.visits - 1) / 700) ** -1.7

    return on_cases(
        function, right, _visit, "`visits` counts this visit too. The old d plays no part."
    )
