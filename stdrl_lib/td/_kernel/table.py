"""Q, e and d for the kernel, with each state updated only when it is needed.

While a state is not visited, its traces fade by c = γλ a step, and 1 − d shrinks by m = 1 − μ. The
updates that it misses in k steps therefore add up to

    ΔQ(s, a) = α · e(s, a) · [d · Σ (cm)^j·δ_j + Σ c^j·(1 − m^j)·δ_j],    j = 1..k,

with e and d as it left them. No trace is dropped, however small. Time is cut into stretches, and
at the end of each the whole table is brought up to date. So the two sums are short, and all the
states that a stretch has not yet met share one pair of them. Here t counts a stretch's steps.
"""

from typing import Any, NamedTuple

import numba
import numpy as np

from stdrl_lib._support.compiled import inlined

index: Any = numba.uintp  # an unsigned index spares Numba the test for negative ones
STRETCH = 256  # steps; longer for a large table, whose sweep costs more
BLOCK = 16  # the sums are taken this many terms at a time


class Table(NamedTuple):
    """The learner's numbers, and what is needed to bring them up to date."""

    q: np.ndarray  # [action, state], as is e
    e: np.ndarray
    d: np.ndarray
    known: np.ndarray  # how many steps each state has taken in
    met: np.ndarray  # how many states this stretch has met, and then those states
    errors: np.ndarray  # each δ, times any factor common to all states, and then zeros
    sums: np.ndarray  # the two sums from each step on; only the first pair is kept current
    fading: np.ndarray  # c^k, from k = 0
    recovered: np.ndarray  # 1 − m^k, from k = 0
    kept: np.ndarray  # the weights of the first sum
    regained: np.ndarray  # and of the second
    stretch: int
    alpha: float
    m: float


@numba.njit  # Numba's arrays, unlike NumPy's, are aligned for vector instructions
def empty(states: int, alpha: float, c: float, m: float, first: float) -> Table:
    """The table before any learning. `first` stands for m^j at j = 1, or is 0 to leave d out."""
    stretch = min(max(STRETCH, states // 4), 20_000)
    size = stretch + BLOCK
    fading, recovered, kept, regained = np.ones(size), np.ones(size), np.ones(size), np.ones(size)
    for k in range(size):
        fading[k], recovered[k] = c**k, 1 - m**k
        kept[k], regained[k] = c ** (k + 1) * first * m**k, c ** (k + 1) * (1 - first * m**k)
    return Table(
        q=np.zeros((2, states)),
        e=np.zeros((2, states)),
        d=np.ones(states),
        known=np.zeros(states, np.int64),
        met=np.zeros(2 * stretch + 2, np.uintp),
        errors=np.zeros(size),
        sums=np.zeros((stretch + 1, 2)),
        fading=fading,
        recovered=recovered,
        kept=kept,
        regained=regained,
        stretch=stretch,
        alpha=alpha,
        m=m,
    )


@inlined()  # no fused operations: an update that cancels a value must leave a tie, not 1e-17
def update(table: Table, x: int, error: float) -> None:
    """Eq. 7 for one state, where `error` is d·δ."""
    table.q[0, x] += table.e[0, x] * (table.alpha * error)
    table.q[1, x] += table.e[1, x] * (table.alpha * error)


@inlined()
def fade(table: Table, x: int, share: float) -> None:
    """Multiply one state's traces."""
    table.e[0, x], table.e[1, x] = table.e[0, x] * share, table.e[1, x] * share


@inlined(fastmath={"contract"})
def record(table: Table, t: int, delta: float) -> None:
    """Keep step t's error for the states that miss it."""
    table.errors[index(t)] = delta
    table.sums[0, 0] += table.kept[index(t)] * delta
    table.sums[0, 1] += table.regained[index(t)] * delta


@inlined(fastmath={"contract"})
def _skip(table: Table, x: int, fading: float, recovered: float, one: float, two: float) -> None:
    """Give one state all the steps that it missed, whose two sums are `one` and `two`."""
    d = table.d[x]
    update(table, x, d * one + two)
    fade(table, x, fading)
    table.d[x] = d + (1 - d) * recovered


@inlined(fastmath={"reassoc", "contract"})  # lets the sums use vector instructions
def _sums(table: Table, first: int, k: int) -> tuple[float, float]:
    one = two = 0.0
    for j in range((k + BLOCK - 1) // BLOCK * BLOCK):
        one += table.kept[index(j)] * table.errors[index(first + j)]
        two += table.regained[index(j)] * table.errors[index(first + j)]
    return one, two


@inlined()
def catch_up(table: Table, x: int, t: int) -> None:
    """Bring one state up to the start of step t. A state must be caught up before it is used."""
    first = table.known[x]
    if first:
        one, two = _sums(table, first, t - first)
    else:
        one, two = table.sums[0, 0], table.sums[0, 1]
        table.met[0] += index(1)
        table.met[table.met[0]] = x
    _skip(table, x, table.fading[index(t - first)], table.recovered[index(t - first)], one, two)
    table.known[x] = t


@inlined(fastmath={"contract"})
def end_stretch(table: Table, t: int) -> None:
    """Bring every state up to date after t steps, and start counting again."""
    c, m, sums = table.fading[1], table.m, table.sums
    kept, regained = table.kept[0], table.regained[0]
    one = two = sums[t, 0] = sums[t, 1] = 0.0
    for j in range(t - 1, -1, -1):  # one backward pass gives the sums from every step on
        error, table.errors[index(j)] = table.errors[index(j)], 0.0
        two = c * two + (c * (1 - m) * one + regained * error)
        one = c * m * one + kept * error
        sums[index(j), 0], sums[index(j), 1] = one, two
    for i in range(table.met[0]):
        x = table.met[i + index(1)]
        first, k = index(table.known[x]), index(t - table.known[x])
        _skip(table, x, table.fading[k], table.recovered[k], sums[first, 0], sums[first, 1])
        table.known[x] = t
    fading, recovered = table.fading[t], table.recovered[t]
    for x in range(index(len(table.d))):  # a state that was met has now missed nothing
        missed = (1.0, 0.0, 0.0, 0.0) if table.known[x] else (fading, recovered, one, two)
        _skip(table, x, missed[0], missed[1], missed[2], missed[3])
    table.known.fill(0)
    table.met[0] = sums[0, 0] = sums[0, 1] = 0
