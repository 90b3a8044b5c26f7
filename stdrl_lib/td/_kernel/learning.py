"""One step of the plain agent and its rules, on a lazy table."""

import math
from typing import Any, NamedTuple

import numpy as np

from stdrl_lib._support.checks import InputError
from stdrl_lib._support.compiled import inlined
from stdrl_lib._support.exact.arithmetic import whole_power
from stdrl_lib._support.users_code.frozen import seed_compiled_code
from stdrl_lib.td._kernel.table import (
    STRETCH,
    Table,
    catch_up,
    empty,
    end_stretch,
    fade,
    index,
    record,
    update,
)
from stdrl_lib.td._kernel.users_rule import address_of, call_rule, numbers_of
from stdrl_lib.td.agent import BAD_FACTOR, BAD_REWARD, DIVERGENCE
from stdrl_lib.td.counting import counted_rate
from stdrl_lib.td.fast_rule import FastRule
from stdrl_lib.td.jitable import synapse_step, td_error
from stdrl_lib.td.settings import Learning

TRACES = ACCUMULATING, REPLACING, TRUE_ONLINE = range(3)
RULES = DEPRESSION, SHUFFLED, GLOBAL, COUNT, BOUND, USERS = range(6)
CODES = {
    "accumulating": ACCUMULATING,
    "replacing": REPLACING,
    "true-online": TRUE_ONLINE,
    "depression": DEPRESSION,
    "shuffled": SHUFFLED,
    "global": GLOBAL,
    "count": COUNT,
    "leaky-count": COUNT,
    "bound": BOUND,
}
DIVERGED = -1
SLIGHT = 0.005  # a growth for which five terms of a series give a count's rate to ten digits
MEMORY = np.dtype(
    [
        ("largest_reward", "f8"),
        ("q_old", "f8"),  # of true online Sarsa(λ)
        ("level", "f8"),  # of the α-bound
        ("coverage", "i8"),  # how many states have been visited
    ]
)
TALLY = np.dtype([("n", "f8"), ("since", "i8")])  # a state's count, and the step of its last visit


class LazyAgent(NamedTuple):
    """`Learning` as the plain numbers that compiled code can take, and what the agent remembers."""

    table: Table
    memory: np.ndarray  # one MEMORY
    partner: np.ndarray  # under the shuffled rule, the state that a visit to each state depresses
    tallies: np.ndarray  # under a count, a TALLY for each state
    gamma: float
    decay: float  # c = γλ
    epsilon: float
    rho: float
    mu: float
    recovery: float
    n0: float
    power: float
    leak: float
    traces: int
    rule: int
    address: int  # of a `FastRule`'s machine code
    numbers: np.ndarray  # those of its constants that are floats
    learn_first: bool
    resets_d: bool
    terminal_limit: bool


def lazy_agent(states: int, actions: Any, p: Learning, rng: np.random.Generator) -> LazyAgent:
    """An agent at the start of a run. `actions` has an entry for each action."""
    if isinstance(p.rule, FastRule):
        rule, address, numbers = USERS, address_of(p.rule), numbers_of(p.rule)
        seed_compiled_code(rng)
    else:
        rule, address, numbers = CODES[p.rule], 0, np.zeros(0)
    depressing, learn_first = rule not in (COUNT, BOUND), p.order == "learn-first"
    m = 1 - p.recovery
    first = 0.0 if rule == GLOBAL else 1.0 if learn_first else m
    return LazyAgent(
        table=empty(states, actions, p.alpha, p.gamma * p.lam, m, first),
        memory=np.array([(1.0, 0.0, 1.0, 0)], MEMORY),
        partner=rng.permutation(states if rule == SHUFFLED else 0).astype(np.uintp),
        tallies=np.zeros(states if rule == COUNT else 0, TALLY),
        gamma=p.gamma,
        decay=p.gamma * p.lam,
        epsilon=p.epsilon,
        rho=p.rho,
        mu=p.mu,
        recovery=p.recovery,
        n0=p.n0,
        power=p.power,
        leak=p.leak,
        traces=CODES[p.traces],
        rule=rule,
        address=address,
        numbers=numbers,
        learn_first=learn_first,
        resets_d=depressing and p.between_trials == "reset",
        terminal_limit=p.time_limit == "terminal",
    )


@inlined()
def choose(agent: LazyAgent, x: int, draw: float) -> int:
    """`epsilon_greedy` in a state that is up to date."""
    q, count = agent.table.q, len(agent.table.actions)
    if draw < agent.epsilon:
        return index(min(int(draw / agent.epsilon * count), count - 1))
    best, top, ties = 0, q[x, 0], 1
    for a in range(1, count):  # in arithmetic, since a branch here could not be predicted
        value = q[x, index(a)]
        best += (a - best) * (value > top)
        ties, top = ties * (value <= top) + (value >= top), max(value, top)
    if ties > 1:
        skipped = min(int((draw - agent.epsilon) / (1 - agent.epsilon) * ties), ties - 1)
        while skipped:
            best += 1
            skipped -= q[x, index(best)] == top
    return index(best)


@inlined()
def _trace(agent: LazyAgent, step: Any, delta: float) -> float:
    """Eq. 3 or one of its rivals, for the state being left. Returns δ, as the rival amends it."""
    s, a, _, s_next, a_next, _ = step
    table, memory = agent.table, agent.memory[0]
    q, e = table.q, table.e
    for other in range(len(table.actions)):
        e[s, index(other)] = e[s, index(other)] * agent.decay + (index(other) == a)
    if agent.traces == REPLACING:
        e[s, a] = 1.0
    elif agent.traces == TRUE_ONLINE:
        e[s, a] -= table.alpha * (e[s, a] - 1)
        drift, memory.q_old = q[s, a] - memory.q_old, q[s_next, a_next]
        q[s, a] -= table.alpha * drift
        delta += drift
    return delta


@inlined()
def _set_d(agent: LazyAgent, x: int, d: float) -> float:
    """Give a state its new d, and return the d that Eq. 7 uses."""
    state = agent.table.states[x]
    before, state.d = state.d, d
    return before if agent.learn_first else d


@inlined()
def _depress(agent: LazyAgent, x: int, visited: bool) -> float:
    """Eq. 6 for one state."""
    d = agent.table.states[x].d
    return _set_d(agent, x, synapse_step(d, visited, agent.rho, agent.recovery))


@inlined()
def _step_bystander(agent: LazyAgent, t: int, x: int, depressed: bool, delta: float) -> None:
    """Step t for a state that is up to date, but is not the one being left."""
    factor = _depress(agent, x, depressed)
    fade(agent.table, x, agent.decay)
    update(agent.table, x, delta if agent.rule == GLOBAL else factor * delta)
    agent.table.states[x].known = t + 1


@inlined()
def _shuffled(agent: LazyAgent, t: int, s: int, delta: float) -> float:
    partner = agent.partner[s]
    if partner != s:
        catch_up(agent.table, partner, t)
        _step_bystander(agent, t, partner, True, delta)
    return _depress(agent, s, partner == s)


@inlined()
def _shrinkage(growth: float, power: float) -> float:
    """(1 + growth)^−power for a slight growth. Its series is far quicker than a new power."""
    total = 1.0
    for k in range(5, 0, -1):
        total = 1 - (power + k - 1) * (1 / k) * growth * total
    return total


@inlined()
def _count(agent: LazyAgent, t: int, s: int) -> float:
    """A count leaks only when it is read, by as much as it would have since the last visit."""
    tally, state, now = agent.tallies[s], agent.table.states[s], agent.table.clock[0].elapsed + t
    n = tally.n * (whole_power(1 - agent.leak, now - tally.since) if agent.leak else 1.0) + 1
    growth = (n - tally.n) / (agent.n0 + tally.n - 1)
    if tally.n and abs(growth) < SLIGHT:
        state.d *= _shrinkage(growth, agent.power)
    else:
        state.d = counted_rate(n, agent.n0, agent.power)
    tally.n, tally.since = n, now
    return state.d


@inlined()
def _bound(agent: LazyAgent, step: Any) -> float:
    s, a, _, s_next, a_next, discount = step
    e, memory = agent.table.e, agent.memory[0]
    fading = 1.0 if s_next == s else agent.decay  # which the state ahead has yet to do
    gain = agent.table.alpha * (e[s, a] - discount * e[s_next, a_next] * fading)
    if memory.level * gain > 1:
        memory.level = 1 / gain
    return memory.level


@inlined()
def _users(agent: LazyAgent, step: Any) -> float:
    s, a, reward, s_next, _, _ = step
    state, trace = agent.table.states[s], agent.table.e[s, a]
    visit = np.int64(s), np.int64(a), reward, np.int64(s_next), state.visits, trace
    numbers = np.int64(agent.numbers.ctypes.data)
    d = call_rule(agent.address, (numbers, state.d, *visit, agent.rho, agent.mu))  # type: ignore
    if not math.isfinite(d):
        raise InputError(BAD_FACTOR)
    return _set_d(agent, s, d)


@inlined()
def _factors(agent: LazyAgent, t: int, step: Any, delta: float) -> tuple[float, float]:
    """What the rule multiplies α by: in the state being left, and then in all states alike."""
    s = step[0]
    if agent.rule == DEPRESSION:
        return _depress(agent, s, True), 1.0
    if agent.rule == GLOBAL:
        return 1.0, _depress(agent, s, True)
    if agent.rule == SHUFFLED:
        return _shuffled(agent, t, s, delta), 1.0
    if agent.rule == BOUND:
        return 1.0, _bound(agent, step)
    if agent.rule == COUNT:
        return _count(agent, t, s), 1.0
    return _users(agent, step), 1.0


@inlined()
def learn(agent: LazyAgent, t: int, step: Any, q_next: float) -> int:
    """Learn from a step whose two states are up to date. Returns the next t, or DIVERGED."""
    s, a, reward, s_next, _, discount = step
    table, memory = agent.table, agent.memory[0]
    if not table.states[s].visits:
        memory.coverage += 1
    table.states[s].visits += 1
    if not abs(reward) <= memory.largest_reward:
        if not math.isfinite(reward):
            raise InputError(BAD_REWARD)
        memory.largest_reward = abs(reward)
    delta = td_error(reward, table.q[s, a], q_next, discount)
    if not abs(delta) <= DIVERGENCE * memory.largest_reward:
        return DIVERGED

    delta = _trace(agent, step, delta)
    own, common = _factors(agent, t, step, delta)
    delta *= common
    update(table, s, own * delta)
    table.states[s].known = t + 1
    record(table, t, delta)
    if s_next != s and table.states[s_next].known == t:
        _step_bystander(agent, t, s_next, False, delta)
    if t + 1 < STRETCH:
        return t + 1
    end_stretch(table, STRETCH, True)
    catch_up(table, s_next, 0)
    return 0


@inlined()
def end_trial(agent: LazyAgent, t: int) -> None:
    """Settle the table, and clear what does not outlive a trial."""
    end_stretch(agent.table, t, False)
    agent.memory[0].q_old = 0.0
    if agent.resets_d:
        clock = agent.table.clock[0]
        clock.rested = clock.elapsed
