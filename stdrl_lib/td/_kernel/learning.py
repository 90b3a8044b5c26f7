"""One step of the plain agent and its rules, for two actions and a lazy table."""

import math
from typing import Any, NamedTuple

import numpy as np

from stdrl_lib._support.compiled import inlined
from stdrl_lib.td._kernel.table import Table, catch_up, fade, index, record, update
from stdrl_lib.td.agent import DIVERGENCE
from stdrl_lib.td.equations import synapse_step
from stdrl_lib.td.settings import Settings

TAKEN = np.eye(2)  # what an action adds to the two traces
TOO_LARGE, Q_OLD, LEVEL = range(3)  # the |δ| of divergence; true online's last Q; the α-bound


class Learner(NamedTuple):
    """`Settings` as the plain numbers that compiled code can take, and what the rules remember."""

    alpha: float
    gamma: float
    decay: float  # c = γλ
    epsilon: float
    rho: float
    mu: float
    learn_first: bool
    reset: bool
    terminal_limit: bool
    variant: bool  # whether any of the next six is set
    replacing: bool
    true_online: bool
    shuffled: bool
    global_d: bool
    count_based: bool
    bound: bool
    torques: np.ndarray
    partner: np.ndarray  # the state that a visit to each state depresses
    visits: np.ndarray
    memory: np.ndarray  # TOO_LARGE, Q_OLD and LEVEL


def learner(s: Settings, rng: np.random.Generator) -> Learner:
    """A learner at the start of a run."""
    depressing, states = s.rule in ("depression", "shuffled", "global"), s.cells**2
    partner = rng.permutation(states) if s.rule == "shuffled" else np.arange(states)
    return Learner(
        alpha=s.alpha,
        gamma=s.gamma,
        decay=s.gamma * s.lam,
        epsilon=s.epsilon,
        rho=s.rho if depressing else 1.0,
        mu=s.mu if depressing else 0.0,
        learn_first=s.order == "learn-first",
        reset=depressing and s.between_trials == "reset",
        terminal_limit=s.time_limit == "terminal",
        variant=(s.traces, s.rule) != ("accumulating", "depression"),
        replacing=s.traces == "replacing",
        true_online=s.traces == "true-online",
        shuffled=s.rule == "shuffled",
        global_d=s.rule == "global",
        count_based=s.rule == "count",
        bound=s.rule == "bound",
        torques=np.array([-s.torque, s.torque]),
        partner=partner.astype(np.uintp),
        visits=np.zeros(states, np.int64),
        memory=np.array([DIVERGENCE, 0.0, 1.0]),
    )


@inlined()
def choose(p: Learner, table: Table, x: int, draw: float) -> tuple[int, float]:
    """`epsilon_greedy` for two actions, and the value of its choice."""
    if draw < p.epsilon:
        a = index(2 * draw >= p.epsilon)
        return a, table.q[a, x]
    left, right, coin = table.q[0, x], table.q[1, x], 2 * draw >= 1 + p.epsilon
    return index((right > left) | (coin & (right >= left))), max(left, right)  # with no branch


@inlined()
def visit(p: Learner, table: Table, s: int, a: int) -> None:
    """Count the visit, and apply Eq. 3 to its state."""
    p.visits[s] += 1
    e = table.e
    e[0, s], e[1, s] = e[0, s] * p.decay + TAKEN[0, a], e[1, s] * p.decay + TAKEN[1, a]


@inlined()
def _depress(p: Learner, table: Table, x: int, active: bool) -> float:
    """Eq. 6 for one state. Returns the d that Eq. 7 uses."""
    before = table.d[x]
    table.d[x] = synapse_step(before, active, p.rho, p.mu)
    return before if p.learn_first else table.d[x]


@inlined()
def _look_on(p: Learner, table: Table, t: int, x: int, active: bool, delta: float) -> None:
    """Step t for a state that is up to date, but is not the one being left."""
    factor = _depress(p, table, x, active)
    fade(table, x, p.decay)
    update(table, x, (1.0 if p.global_d else factor) * delta)
    table.known[x] = t + 1


@inlined()
def _variant(p: Learner, table: Table, t: int, step: Any, delta: float) -> tuple[float, float]:
    """The other traces and rules. Returns this state's factor, and δ times any common one."""
    s, a, s_next, a_next, discount = step
    q, e, other = table.q, table.e, p.partner[s] if p.shuffled else s
    factor = _depress(p, table, s, other == s)
    if p.replacing:
        e[a, s] = 1.0
    elif p.true_online:
        e[a, s] -= table.alpha * (e[a, s] - 1)
        drift, p.memory[Q_OLD] = q[a, s] - p.memory[Q_OLD], q[a_next, s_next]
        q[a, s] -= table.alpha * drift
        delta += drift
    if p.global_d:
        return 1.0, delta * factor
    if p.count_based:
        factor = table.d[s] = 1 / math.sqrt(p.visits[s])
    elif p.bound:
        ahead = discount * e[a_next, s_next] * (1.0 if s_next == s else p.decay)
        gain = table.alpha * (e[a, s] - ahead)
        if p.memory[LEVEL] * gain > 1:
            p.memory[LEVEL] = 1 / gain
        delta *= p.memory[LEVEL]
    elif other != s:
        catch_up(table, other, t)
        _look_on(p, table, t, other, True, delta)
    return factor, delta


@inlined()
def learn(p: Learner, table: Table, t: int, step: Any, delta: float) -> None:
    """Eqs. 6 and 7 for the state being left, and the whole step for the one being entered."""
    s, _, s_next, _, _ = step
    if p.variant:
        factor, delta = _variant(p, table, t, step, delta)
    else:
        factor = _depress(p, table, s, True)
    update(table, s, factor * delta)
    table.known[s] = t + 1
    record(table, t, delta)
    if s_next != s and table.known[s_next] == t:
        _look_on(p, table, t, s_next, False, delta)
