"""Steps per second on one core: the kernel, two dense loops, and the physics with no learning."""

import math
from collections.abc import Callable
from typing import Any

import numba
import numpy as np

from ci.benchmarks.turns import in_turns
from stdrl_lib._support.exact.arithmetic import sin
from stdrl_lib.td.fast import run_pendulum
from stdrl_lib.td.fast_rule import FastRule, Visit
from stdrl_lib.td.grid import axis, locate
from stdrl_lib.td.pendulum import LIMIT, Physics, physics, reward, start_angle, swing
from stdrl_lib.td.settings import Settings

TABLE_1 = Settings()
ALPHA, GAMMA, LAM, EPSILON = TABLE_1.alpha, TABLE_1.gamma, TABLE_1.lam, TABLE_1.epsilon
RHO, MU, CELLS = TABLE_1.rho, TABLE_1.mu, TABLE_1.cells
AXES, BODY = (axis(-LIMIT, LIMIT, CELLS),) * 2, physics(TABLE_1)


def sweep_numpy(q: Any, e: Any, d: Any, s: int, a: int, delta: float) -> None:
    """Eqs. 3, 6 and 7 over the whole table, in place."""
    e *= GAMMA * LAM
    e[a, s] += 1
    visited = d[s]
    d *= 1 - MU
    d += MU
    d[s] = RHO * visited + MU * (1 - visited)
    q += (ALPHA * delta) * d * e


@numba.njit
def sweep_numba(q: Any, e: Any, d: Any, s: int, a: int, delta: float) -> None:
    """The same, as one vectorised pass."""
    e[a, s] += 1 / (GAMMA * LAM)
    d[s] *= (RHO - MU) / (1 - MU)
    for x in range(len(d)):
        d[x] = d[x] * (1 - MU) + MU
        for b in range(2):
            e[b, x] *= GAMMA * LAM
            q[b, x] += ALPHA * delta * d[x] * e[b, x]


def dense(body: Physics, rng: Any, trials: int, sweep: Any) -> int:
    """Table 1's agent with no wrapper or class around it. Returns the steps taken."""
    q, d, steps = np.zeros((2, CELLS**2)), np.ones(CELLS**2), 0
    for _ in range(trials):
        e, theta, omega = np.zeros_like(q), start_angle(body, rng), 0.0
        s, a = locate(AXES, (theta, omega)), int(rng.random() < 0.5)
        for _ in range(body.max_steps):
            theta, omega = swing(body, theta, omega, math.sin(theta), body.torque * (2 * a - 1))
            r, s_next = reward(body, theta), locate(AXES, (theta, omega))
            guess = rng.random() < EPSILON or q[0, s_next] == q[1, s_next]
            a_next = int(rng.random() < 0.5 if guess else q[1, s_next] > q[0, s_next])
            sweep(q, e, d, s, a, r + (r >= 0) * GAMMA * q[a_next, s_next] - q[a, s])
            s, a, steps = s_next, a_next, steps + 1
            if r < 0:
                break
    return steps


@numba.njit
def physics_alone(body: Physics, rng: Any, trials: int) -> tuple[int, int]:
    """The dynamics, the binning and one draw a step. The second result keeps the binning alive."""
    steps = cells = 0
    for _ in range(trials):
        theta, omega = start_angle(body, rng), 0.0
        for _ in range(body.max_steps):
            u = body.torque * (2 * (rng.random() < 0.5) - 1)
            theta, omega = swing(body, theta, omega, sin(theta), u)
            cells += locate(AXES, (theta, omega))
            steps += 1
            if reward(body, theta) < 0:
                break
    return steps, cells


def equation_6(d: float, visit: Visit) -> float:
    """Kubota's rule, as a reader would write it."""
    return visit.rho * d + visit.mu * (1 - d)


def kernel(settings: Settings, rng: np.random.Generator) -> int:
    """Five whole runs. Returns the steps taken."""
    return sum(int(run_pendulum(settings, rng, 300).trials["steps"].sum()) for _ in range(5))


def measure(repeats: int = 31) -> dict[str, float]:
    """Each loop's steps per second."""
    rng, dense_numba = np.random.default_rng(0), numba.njit(dense)
    loops: dict[str, Callable[[], int]] = {
        "kernel": lambda: kernel(TABLE_1, rng),
        "kernel with a FastRule": lambda: kernel(Settings(rule=FastRule(equation_6)), rng),
        "dense NumPy": lambda: dense(BODY, rng, 10, sweep_numpy),
        "dense Numba": lambda: dense_numba(BODY, rng, 200, sweep_numba),
        "physics alone": lambda: physics_alone(BODY, rng, 3000)[0],
    }
    return in_turns(loops, repeats)
