"""Simulated seconds per CPU second for one learning network, here and in Nengo.

The network is the book's for (x1·x2, x1·x3, x2·x3), with its full plastic matrix, under the rate
rule, which is the one that Nengo has. This simulator's cost grows with the number of spikes and
Nengo's does not, so it is timed with the book's 40–80 Hz neurons and again with 200–400 Hz ones.
"""

import time
from typing import Any

import numpy as np

from ci.benchmarks.peer import in_nengo
from stdrl_lib.spiking.function_learning import (
    FAST,
    SPREAD,
    TASKS,
    FunctionLearning,
    Learner,
    random_walk,
    smooth,
)
from stdrl_lib.spiking.nef import evaluate
from stdrl_lib.spiking.plasticity import Rule

BOOK = FunctionLearning("three products", Rule("rate", 3e-5))
BUSY = FunctionLearning("three products", Rule("rate"), FAST, SPREAD)
SECONDS = 2.0


def _speed(repeats: int, simulator: Any, *inputs: Any) -> float:
    start = time.process_time()
    for _ in range(repeats):
        simulator.run(SECONDS, *inputs)
    return repeats * SECONDS / (time.process_time() - start)


def _race(learner: Learner) -> list[float]:
    """Both record the output and its spikes. They take turns, and each keeps its median."""
    x = random_walk(learner.rng, SECONDS, learner.x.dims)
    target = evaluate(TASKS[learner.setting.task].function, x)
    inputs = {learner.x: x, learner.target: smooth(target)}
    learner.simulator.run(0.001)  # compiles
    with in_nengo(learner.network, inputs)[0] as peer:
        rounds = [(_speed(30, learner.simulator, inputs), _speed(1, peer)) for _ in range(7)]
    return np.median(rounds, axis=0).tolist()


def measure() -> dict[str, float]:
    """Building and compiling are left out."""
    learner = Learner(BOOK)
    names = "stdrl", "Nengo", "stdrl at 200–400 Hz", "Nengo at 200–400 Hz"
    speeds = dict(zip(names, _race(learner) + _race(Learner(BUSY)), strict=True))
    return speeds | {"neurons": sum(e.n for e in learner.network.ensembles)}
