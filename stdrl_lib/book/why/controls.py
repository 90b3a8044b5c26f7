"""Two controls on how depression works: a fixed map of rates, and learning from a replay."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable

from stdrl_lib._support.arithmetic import sin
from stdrl_lib._support.compiled import compiled
from stdrl_lib._support.jobs import run_jobs
from stdrl_lib._support.seeds import generator
from stdrl_lib.book.tuning import REPORT_SEED, TUNING_SEED, WideSearch
from stdrl_lib.experiments._tuning import Ranges, Scores, Trial, Tuned, tune
from stdrl_lib.td._kernel.learning import DIVERGED, LazyAgent, choose, end_trial, lazy_agent, learn
from stdrl_lib.td._kernel.table import catch_up, index
from stdrl_lib.td.fast_rule import FastRule, Visit
from stdrl_lib.td.grid import axis, locate
from stdrl_lib.td.pendulum import LIMIT, Physics, physics, reward, start_angle, swing
from stdrl_lib.td.settings import Settings

MAP_SEED = 2
TEST_TRIALS = 10


@compiled(_nrt=False)
def _ride(
    agents: tuple[LazyAgent, LazyAgent],
    body: Physics,
    axes: Any,
    rng: Any,
    trials: int,
    d_sums: np.ndarray,
) -> tuple[int, bool]:
    """The first agent acts, and both learn from its steps.

    Returns the steps upright, and whether either diverged. Adds the driver's d at each visit to
    `d_sums`.
    """
    driver, upright = agents[0], 0
    for _ in range(trials):
        theta, omega, t = start_angle(body, rng), 0.0, 0
        s = index(locate(axes, (theta, omega)))
        for agent in agents:
            catch_up(agent.table, s, 0)
        a, _ = choose(driver, s, rng.random())
        for _ in range(body.max_steps):
            theta, omega = swing(body, theta, omega, sin(theta), body.torque * (2.0 * a - 1))
            s_next, r = index(locate(axes, (theta, omega))), reward(body, theta)
            for agent in agents:
                if s_next != s:
                    catch_up(agent.table, s_next, t)
            a_next, t_next = choose(driver, s_next, rng.random())[0], t
            for agent in agents:
                step = s, a, r, s_next, a_next, 0.0 if r < 0 else agent.gamma
                t_next = learn(agent, t, step, agent.table.q[s_next, a_next])
                if t_next == DIVERGED:
                    return upright, True
            d_sums[s] += driver.table.states[s].d
            s, a, t, upright = s_next, a_next, t_next, upright + (r > 0)
            if r < 0:
                break
        for agent in agents:
            end_trial(agent, t)
    return upright, False


class Ride(NamedTuple):
    """What two agents made of the same steps."""

    driver: LazyAgent
    passenger: LazyAgent
    t_stand: float  # the driver's mean, in seconds
    diverged: bool
    d_sums: np.ndarray


def ride(
    driver: Settings,
    passenger: Settings,
    rng: np.random.Generator,
    trials: int,
    frozen_q: np.ndarray | None = None,
) -> Ride:
    """Let one agent act, and another watch. With `frozen_q`, the driver acts on those values."""
    first, second = (lazy_agent(driver.cells**2, (0, 1), x, rng) for x in (driver, passenger))
    if frozen_q is not None:
        first = first._replace(table=first.table._replace(q=frozen_q, alpha=0.0))
    axes, d_sums = (axis(-LIMIT, LIMIT, driver.cells),) * 2, np.zeros(driver.cells**2)
    upright, diverged = _ride((first, second), physics(driver), axes, rng, trials, d_sums)
    return Ride(first, second, upright * driver.dt / trials, diverged, d_sums)


def mean_d(settings: Settings, runs: int, trials: int) -> np.ndarray:
    """Each cell's mean d at its visits, over some runs of their own. One never visited gets ρ."""
    rides = [ride(settings, settings, generator(MAP_SEED, run), trials) for run in range(runs)]
    visits = np.sum([x.driver.table.states["visits"] for x in rides], axis=0)
    sums = np.sum([x.d_sums for x in rides], axis=0)
    return np.divide(sums, visits, out=np.full(len(sums), settings.rho), where=visits > 0)


@register_jitable
def _from_map(d: float, visit: Visit, rates: np.ndarray) -> float:
    return rates[visit.state]


def fixed_map(settings: Settings, rates: np.ndarray) -> Settings:
    """The same learner, with a rate for each cell that never changes."""
    return replace(settings, rule=FastRule(_from_map, recovery=0, constants=(rates,)))


def _replays(
    driver: Settings, passenger: Settings, seed: int, runs: range, trials: int
) -> list[tuple[float, bool]]:
    """How long the passenger stands, with its values frozen, after watching `trials` trials."""
    found = []
    for run in runs:
        rng = generator(seed, run)
        watched = ride(driver, passenger, rng, trials)
        test = (
            None
            if watched.diverged
            else ride(driver, driver, rng, TEST_TRIALS, watched.passenger.table.q)
        )
        found.append((test.t_stand if test else 0.0, watched.diverged))
    return found


def replay(
    driver: Settings, passengers: dict[str, tuple[Settings, Ranges]], plan: WideSearch, trials: int
) -> dict[str, tuple[Tuned, np.ndarray]]:
    """Tune each passenger for the replay. Returns its search, and its T_stand in fresh runs."""

    def score(entries: list[Trial]) -> Scores:
        done = run_jobs(
            _replays, [(driver, x, TUNING_SEED, runs, trials) for _, x, runs in entries]
        )
        return [
            (float(np.mean([t for t, _ in runs])), sum(bad for _, bad in runs)) for runs in done
        ]

    searches = tune(passengers, score, plan.first_runs)
    jobs = [
        (driver, x.best, REPORT_SEED, range(plan.report_runs), trials) for x in searches.values()
    ]
    fresh = [np.array([t for t, _ in runs]) for runs in run_jobs(_replays, jobs)]
    return dict(zip(searches, zip(searches.values(), fresh, strict=True), strict=True))
