"""The lazy agent on the pendulum, compiled. It does what the plain agent does, draw for draw."""

import math
from typing import Any, NamedTuple

import numpy as np

from stdrl_lib._support.compiled import compiled, inlined
from stdrl_lib.td._kernel.learning import Q_OLD, TOO_LARGE, Learner, choose, learn, learner, visit
from stdrl_lib.td._kernel.table import Table, catch_up, empty, end_stretch, index
from stdrl_lib.td.agent import DIVERGENCE
from stdrl_lib.td.equations import td_error
from stdrl_lib.td.grid import axis, cell
from stdrl_lib.td.pendulum import LIMIT, SUCCESSES, Physics, physics, reward, start_angle, swing
from stdrl_lib.td.settings import Settings


class Run(NamedTuple):
    """What one run did. The first three have an entry for each recorded trial."""

    upright: np.ndarray  # steps spent upright
    steps: np.ndarray
    coverage: np.ndarray  # cells visited so far in the run
    n_success: int  # the trial of the tenth success, or 0 if there was none
    diverged: int  # the trial in which the run diverged and stopped, or 0
    q: np.ndarray
    d: np.ndarray


@inlined()
def _locate(grid: Any, theta: float, omega: float) -> int:
    scale, offset, cells = grid
    return index(cell(theta, scale, offset, cells) * cells + cell(omega, scale, offset, cells))


@inlined()
def _trial(p: Learner, table: Table, body: Physics, grid: Any, rng: Any) -> tuple[int, int, bool]:
    """Play one trial. Returns the steps upright, all the steps, and whether it diverged."""
    theta, omega = start_angle(body, rng), 0.0
    s, sine = _locate(grid, theta, omega), math.sin(theta)
    a, _ = choose(p, table, s, rng.random())
    upright, steps, over = 0, 0, False
    while not over:
        catch_up(table, s, 0)
        for t in range(table.stretch):
            theta, omega = swing(body, theta, omega, sine, p.torques[a])
            s_next, r = _locate(grid, theta, omega), reward(body, theta)
            upright, steps = upright + (r > 0), steps + 1
            visit(p, table, s, a)
            # The next step's sine is slow. From here, the processor overlaps it with learning.
            draw, sine = rng.random(), math.sin(theta)
            if s_next != s:
                catch_up(table, s_next, t)
            a_next, q_next = choose(p, table, s_next, draw)

            discount, over = p.gamma, r < 0 or steps == body.max_steps
            if over:
                discount = 0.0 if r < 0 or p.terminal_limit else p.gamma
                p.memory[TOO_LARGE] = max(p.memory[TOO_LARGE], -r * DIVERGENCE)
            delta = td_error(r, table.q[a, s], q_next, discount)
            if not abs(delta) <= p.memory[TOO_LARGE]:
                end_stretch(table, t)
                return upright, steps, True
            learn(p, table, t, (s, a, s_next, a_next, discount), delta)
            s, a = s_next, a_next
            if over:
                break
        end_stretch(table, t + 1)
    return upright, steps, False


@compiled()
def _run(p: Learner, body: Physics, grid: Any, rng: Any, log: Any, cap: int) -> Any:
    first = 0.0 if p.global_d else 1.0 if p.learn_first else 1 - p.mu
    table = empty(len(p.visits), p.alpha, p.decay, 1 - p.mu, first)
    successes = n_success = 0
    for trial in range(cap):
        upright, steps, diverged = _trial(p, table, body, grid, rng)
        table.e.fill(0)
        p.memory[Q_OLD] = 0
        if p.reset:
            table.d.fill(1)
        if trial < log.shape[1]:
            log[0, trial], log[1, trial] = upright, steps
            seen = 0
            for x in range(index(len(p.visits))):
                seen += p.visits[x] > 0
            log[2, trial] = seen
        if diverged:
            return n_success, trial + 1, table.q, table.d
        successes += upright > body.success_steps
        if successes == SUCCESSES and not n_success:
            n_success = trial + 1
        if n_success and trial + 1 >= log.shape[1]:
            break
    return n_success, 0, table.q, table.d


def run(settings: Settings, rng: np.random.Generator, trials: int, cap: int = 0) -> Run:
    """Record `trials` trials, then go on until the tenth success or trial `cap`."""
    p, body = learner(settings, rng), physics(settings)
    grid, log = axis(-LIMIT, LIMIT, settings.cells), np.zeros((3, trials), np.int32)
    n_success, diverged, q, d = _run(p, body, grid, rng, log, max(trials, cap))
    return Run(log[0], log[1], np.maximum.accumulate(log[2]), n_success, diverged, q.T, d)
