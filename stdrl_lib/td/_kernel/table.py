"""Q, e and d for the kernel, with each state updated only when it is needed.

While a state is not visited, its traces fade by c = γλ a step, and 1 − d shrinks by m = 1 − μ. The
updates that it misses in k steps therefore add up to

    ΔQ(s, a) = α · e(s, a) · [d · Σ (cm)^j·δ_j + Σ c^j·(1 − m^j)·δ_j],    j = 1..k,

with e and d as it left them. The two sums are called `kept` and `regained` here. No trace is
dropped, however small. A state is *active* while it has a trace. The others miss only the recovery
of d, which is made up when they are next entered, so they cost nothing.

Time is cut into stretches, and at the end of each the active states are brought up to date. So the
sums are short, and all the states that a stretch has not yet met share one pair of them. Throughout
the kernel, t counts the steps of the present stretch.
"""

from typing import Any, NamedTuple

import numba
import numpy as np

from stdrl_lib._support.compiled import inlined
from stdrl_lib._support.exact.arithmetic import whole_power
from stdrl_lib._support.exact.lanes import WIDTH, load, spread_double, total

index: Any = numba.uintp  # an unsigned index spares Numba the test for negative ones
STRETCH = 256  # steps
LENGTH = STRETCH + WIDTH  # of the arrays that are summed, since the last lanes may pass the end
FADING, RECOVERED, KEPT, REGAINED = range(4)  # the rows of `Table.weights`

STATE = np.dtype(
    [
        ("d", "f8"),
        ("known", "i8"),  # how many steps of the stretch it has taken in, or −1 if it is inactive
        ("idle_since", "i8"),  # the step of the run at which it became inactive
        ("visits", "i8"),
    ]
)
CLOCK = np.dtype(
    [
        ("elapsed", "i8"),  # the steps of the run before this stretch
        ("rested", "i8"),  # a state that has been idle since this step has d = 1
        ("active", "i8"),  # how many states are active
    ]
)


class Table(NamedTuple):
    """The learner's numbers, and what is needed to bring them up to date."""

    q: np.ndarray  # [state, action], as is e
    e: np.ndarray
    states: np.ndarray  # a STATE for each
    active: np.ndarray  # the active states come first
    clock: np.ndarray  # one CLOCK
    errors: np.ndarray  # each δ of the stretch, times any factor common to all states, then zeros
    sums: np.ndarray  # the two sums from each step on; only the first pair is kept current
    weights: np.ndarray  # c^k and 1 − m^k from k = 0, then the two sums' weights from j = 1
    actions: Any  # only its length counts; that of a tuple is known when compiling
    alpha: float
    m: float


def _powers(base: float) -> np.ndarray:
    """1, base, base², and so on."""
    factors = np.full(LENGTH, base)
    factors[0] = 1
    return factors.cumprod()


def empty(states: int, actions: Any, alpha: float, c: float, m: float, first: float) -> Table:
    """The table before any learning. `first` stands for m^j at j = 1, or is 0 to leave d out."""
    records = np.zeros(states, STATE)
    records["d"], records["known"] = 1, -1
    fading, unrecovered = _powers(c), _powers(m)
    kept, regained = c * fading * first * unrecovered, c * fading * (1 - first * unrecovered)
    return Table(
        q=np.zeros((states, len(actions))),
        e=np.zeros((states, len(actions))),
        states=records,
        active=np.zeros(states, np.uintp),
        clock=np.zeros(1, CLOCK),
        errors=np.zeros(LENGTH),
        sums=np.zeros((STRETCH + 1, 2)),
        weights=np.array([fading, 1 - unrecovered, kept, regained]),
        actions=actions,
        alpha=alpha,
        m=m,
    )


def present_d(table: Table) -> np.ndarray:
    """Every state's d between two trials."""
    d, since, clock = table.states["d"], table.states["idle_since"], table.clock[0]
    unrecovered = np.array([whole_power(table.m, idle) for idle in clock["elapsed"] - since])
    recovered = d + (1 - d) * (1 - unrecovered)
    return np.where(since <= clock["rested"], 1.0, recovered)


@inlined()
def update(table: Table, x: int, error: float) -> None:
    """Eq. 7 for one state, where `error` is d·δ."""
    for a in range(len(table.actions)):
        table.q[x, index(a)] += table.e[x, index(a)] * (table.alpha * error)


@inlined()
def fade(table: Table, x: int, share: float) -> None:
    """Multiply one state's traces."""
    for a in range(len(table.actions)):
        table.e[x, index(a)] *= share


@inlined()
def record(table: Table, t: int, delta: float) -> None:
    """Keep step t's error for the states that miss it."""
    table.errors[index(t)] = delta
    table.sums[0, 0] += table.weights[KEPT, index(t)] * delta
    table.sums[0, 1] += table.weights[REGAINED, index(t)] * delta


@inlined()
def _skip(table: Table, x: int, missed: int, kept: float, regained: float) -> None:
    """Give one state all the steps that it missed, from their two sums."""
    state = table.states[x]
    d = state.d
    update(table, x, d * kept + regained)
    fade(table, x, table.weights[FADING, index(missed)])
    state.d = d + (1 - d) * table.weights[RECOVERED, index(missed)]


@inlined()
def _sums(table: Table, first: int, steps: int) -> tuple[float, float]:
    kept = regained = spread_double(0.0)
    for j in range(0, steps, WIDTH):
        errors = load(table.errors, first + j)
        kept = kept + load(table.weights[KEPT], j) * errors
        regained = regained + load(table.weights[REGAINED], j) * errors
    return total(kept), total(regained)


@inlined()
def _activate(table: Table, x: int, t: int) -> None:
    state, clock = table.states[x], table.clock[0]
    idle = clock.elapsed + t - state.idle_since
    if state.idle_since <= clock.rested:
        state.d = 1.0
    elif idle:
        state.d += (1 - state.d) * (1 - whole_power(table.m, idle))
    table.active[index(clock.active)] = x
    clock.active += 1


@inlined()
def catch_up(table: Table, x: int, t: int) -> None:
    """Bring one state up to the start of step t. A state must be caught up before it is used."""
    known = table.states[x].known
    if known > 0:
        kept, regained = _sums(table, known, t - known)
        _skip(table, x, t - known, kept, regained)
    elif known == 0:
        _skip(table, x, t, table.sums[0, 0], table.sums[0, 1])
    else:
        _activate(table, x, t)
    table.states[x].known = t


@inlined()
def _sum_backwards(table: Table, t: int) -> None:
    """Fill in the two sums from every step on, in one pass, and clear the errors."""
    c, m, sums = table.weights[FADING, 1], table.m, table.sums
    first_kept, first_regained = table.weights[KEPT, 0], table.weights[REGAINED, 0]
    kept = regained = sums[t, 0] = sums[t, 1] = 0.0
    for j in range(t - 1, -1, -1):
        error, table.errors[index(j)] = table.errors[index(j)], 0.0
        regained = c * regained + (c * (1 - m) * kept + first_regained * error)
        kept = c * m * kept + first_kept * error
        sums[index(j), 0], sums[index(j), 1] = kept, regained


@inlined()
def end_stretch(table: Table, t: int, keep_traces: bool) -> None:
    """Bring the active states up to date after t steps, and retire those that have no trace."""
    _sum_backwards(table, t)
    clock, still_active = table.clock[0], 0
    clock.elapsed += t
    for i in range(clock.active):
        x = table.active[index(i)]
        state = table.states[x]
        known = index(state.known)
        _skip(table, x, t - state.known, table.sums[known, 0], table.sums[known, 1])
        traced = False
        for a in range(len(table.actions)):
            if not keep_traces:
                table.e[x, index(a)] = 0.0
            traced |= table.e[x, index(a)] != 0
        table.active[index(still_active)] = x
        still_active += traced
        state.known, state.idle_since = 0 if traced else -1, clock.elapsed
    clock.active = still_active
    table.sums[0, 0] = table.sums[0, 1] = 0.0
