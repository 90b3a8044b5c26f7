"""A few short runs of each model, beside the record: `python -m ci.record.short_runs`.

This needs the library alone. It is the quick way to see whether a machine gives the book's numbers.
"""

from collections.abc import Iterator
from typing import Any

import gymnasium as gym
import numpy as np

from ci.record import stored
from stdrl_lib.book.your_task.tasks import POLE_BOUNDS, compiled_copy
from stdrl_lib.experiments.bandit import record_session
from stdrl_lib.spiking import nef
from stdrl_lib.spiking.actor_critic import Rat
from stdrl_lib.spiking.function_learning import FunctionLearning, Learner
from stdrl_lib.spiking.maze import Blocks
from stdrl_lib.spiking.plasticity import Rule
from stdrl_lib.spiking.recorder import Wanted
from stdrl_lib.td import fast
from stdrl_lib.td.grid import Grid
from stdrl_lib.td.settings import Learning, Settings

Results = Iterator[tuple[str, list[Any]]]  # a name, and the arrays that must be the same


def _pendulum() -> Results:
    for settings in Settings(), Settings(rule="count", traces="replacing", lam=0.95):
        run = fast.run_pendulum(settings, np.random.default_rng(0), trials=100)
        yield f"pendulum, {settings.rule}", [run.q, run.agent.table.states["d"]]


def _other_tasks() -> Results:
    limited = gym.wrappers.TimeLimit
    grids = {
        "CliffWalking": Grid(limited(gym.make("CliffWalking-v1"), 200)),
        "MountainCar": Grid(limited(compiled_copy("MountainCar-v0"), 1000), 10),
        "CartPole": Grid(limited(compiled_copy("CartPole-v1"), 500), (1, 1, 8, 8), POLE_BOUNDS),
        "Acrobot": Grid(limited(compiled_copy("Acrobot-v1"), 500), (2, 2, 2, 2, 6, 6)),
    }
    for name, grid in grids.items():
        grid.reset(seed=0)
        run = fast.run(grid, Learning(alpha=0.2, mu=0.001), np.random.default_rng(0), trials=30)
        grid.reset(seed=0)  # a cell hides the last bits of a state, so look at the states too
        seen = [grid.env.step(step % 2)[0] for step in range(8)]
        yield name, [run.q, seen]


def _networks() -> Results:
    cells = nef.ensemble(np.random.default_rng(0), 200, dims=3)
    yield "decoders", [cells.points, cells.gain, cells.decoders(np.square, noise=0.001)]
    rules = {
        "poster's": Rule("printed", rho=0.99, inhibition=True, homeostasis=10, decay=5),
        "simulator's": Rule("simulator", eligibility=0.05),
    }
    for name, rule in rules.items():
        learner = Learner(FunctionLearning("product", rule), test_seconds=0.5)
        learner.train(1)
        yield f"function learning, {name} rule", [learner.test(), *learner.matrices()]
    rat = record_session(Rat(noise=0.2, rho=0.8), Blocks(length=2), seed=0, run=0, wanted=Wanted(5))
    yield "rat", [rat.values, rat.inhibition, *rat.spikes.values()]


def digests() -> dict[str, str]:
    """A digest of every byte of each result."""
    return {
        name: stored.digest(b"".join(np.asarray(array).tobytes() for array in arrays))
        for name, arrays in [*_pendulum(), *_other_tasks(), *_networks()]
    }


if __name__ == "__main__":
    recorded = stored.read()["short runs"]
    for name, digest in digests().items():
        print(f"{digest} {'agrees ' if digest == recorded.get(name) else 'DIFFERS'} {name}")
