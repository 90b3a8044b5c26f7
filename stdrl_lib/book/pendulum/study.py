"""Single trials of a trained agent, step by step."""

from dataclasses import dataclass, fields
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from stdrl_lib._support.seeds import generator
from stdrl_lib.td.agent import Agent
from stdrl_lib.td.fast import run_pendulum
from stdrl_lib.td.grid import Grid
from stdrl_lib.td.pendulum import PendulumEnv
from stdrl_lib.td.settings import Settings, Task


@dataclass(frozen=True)
class Watched:
    """One trial. `steps` has a row per step; `q` is the table at its end, `d` a row per step."""

    steps: pd.DataFrame
    q: np.ndarray
    d: np.ndarray

    @property
    def upright(self) -> int:
        """How many steps were rewarded."""
        return int(self.steps.reward.gt(0).sum())

    @property
    def arrival(self) -> int:
        """A step just after the pendulum first stood up."""
        return int(self.steps.reward.gt(0).argmax()) + 10


def watch(
    settings: Settings, after: int, trials: int, run: int = 0, seed: int = 0, **task: Any
) -> list[Watched]:
    """Train with the kernel for `after` trials, then go on with the plain agent, which records.

    Keywords change the task for the recorded trials alone.
    """
    rng = generator(seed, run)
    body = PendulumEnv(**{item.name: getattr(settings, item.name) for item in fields(Task)} | task)
    body.np_random = rng
    trained, env = run_pendulum(settings, rng, after), Grid(body, settings.cells)
    agent = Agent(env.states, env.actions, settings, rng)
    agent.q, agent.rule.d = trained.q, trained.d
    watched = []
    for _ in range(trials):
        seen = [(body.theta, body.omega, *step[:4], agent.rule.d) for step in agent.trial(env)]
        columns = ["theta", "omega", "state", "action", "reward", "next_state"]
        steps = pd.DataFrame([row[:-1] for row in seen], columns=columns)
        steps.insert(0, "time", (steps.index + 1) * settings.dt)
        d = np.array([row[-1] for row in seen])
        steps["d"] = d[steps.index, steps.state]
        steps["away"] = steps.index - steps.index.to_series().groupby(steps.state).shift()
        watched.append(Watched(steps, agent.q.copy(), d))
    return watched


def swing_ups(settings: Settings, agents: int, after: int, trials: int, seed: int) -> list[Watched]:
    """Some trials from hanging, of each of some trained agents. The best comes first."""
    watched = [watch(settings, after, trials, run, seed, start="hanging") for run in range(agents)]
    return sorted(chain.from_iterable(watched), key=lambda trial: -trial.upright)
