"""One network that learns a function from a spiking error signal, after Bekolay's protocol."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from stdrl_lib._support import checks
from stdrl_lib._support.compiled import compiled
from stdrl_lib._support.seeds import generator
from stdrl_lib.spiking import nef
from stdrl_lib.spiking.lif import TAU_REF
from stdrl_lib.spiking.nef import Ensemble, Function
from stdrl_lib.spiking.network import TAU, Network
from stdrl_lib.spiking.plasticity import Rule, decay
from stdrl_lib.spiking.running import DT
from stdrl_lib.spiking.simulator import Simulator

RADIUS = 1.1
SPREAD, ACTIVE = (-1.0, 1.0), (-1.0, -0.05)  # intercepts; an active neuron fires with no input
FAST, SLOW = (200.0, 400.0), (40.0, 80.0)  # peak rates
HEADLINE = Rule("printed", 3e-4)  # the best of 3e-4, 5e-4 and 1e-3 on seed 1; we report seed 0
WALK = 0.05  # the s.d. of the input's step in a millisecond
SETTLE = 0.1  # seconds left out at the start of a test


def convolution(x: np.ndarray) -> np.ndarray:
    """The circular convolution of the first half of each row with its second half."""
    a, b = np.hsplit(x, 2)
    return np.sum([a[:, [k]] * np.roll(b, k, axis=1) for k in range(a.shape[1])], axis=0)


class Target(NamedTuple):
    """A function, its dimensions in and out, and the neurons for each dimension."""

    function: Function
    d_in: int
    d_out: int
    n: int


TASKS = {
    "channel": Target(lambda x: x, 1, 1, 84),
    "square": Target(np.square, 1, 1, 84),
    "product": Target(lambda x: x[:, 0] * x[:, 1], 2, 1, 84),
    "two products": Target(lambda x: x[:, 0] * x[:, 1] + x[:, 2] * x[:, 3], 4, 1, 84),
    "three products": Target(lambda x: x[:, [0, 0, 1]] * x[:, [1, 2, 2]], 3, 3, 84),
    "2-D convolution": Target(convolution, 4, 2, 88),
    "3-D convolution": Target(convolution, 6, 3, 67),
    "rotation": Target(lambda x: x[:, [1, 2, 0]] * [1, -1, -1], 3, 3, 84),
}


@dataclass(frozen=True)
class Setup:
    """One condition. The defaults are the book's headline: the all-to-all rule, on slow neurons."""

    task: str = "channel"
    rule: Rule = HEADLINE
    rates: tuple[float, float] = SLOW  # the author's are FAST
    intercepts: tuple[float, float] = ACTIVE  # of the output neurons; the author's are SPREAD
    error: str = "vector"  # or "scalar", its mean over components; or "misprint", e_i for e_j
    seconds: float = 200.0  # of training
    tests: int = 8  # at even intervals, after one more at the start
    test_seconds: float = 5.0
    dt: float = DT

    def __post_init__(self) -> None:
        checks.one_of("task", self.task, TASKS)
        checks.one_of("error", self.error, ["vector", "scalar", "misprint"])
        if self.error == "misprint" and TASKS[self.task].d_in > 1:
            raise checks.InputError("error can be misprint only for a task with one dimension")
        checks.number("seconds", self.seconds, 0, 3600, above=True)
        checks.whole("tests", self.tests, 1, 1000)
        checks.number("test_seconds", self.test_seconds, 2 * SETTLE, 600)
        checks.number("dt", self.dt, 1e-4, TAU_REF)

    @property
    def times(self) -> np.ndarray:
        """The seconds of training before each test."""
        return np.linspace(0, self.seconds, self.tests + 1)


def random_walk(rng: np.random.Generator, seconds: float, dims: int, dt: float = DT) -> np.ndarray:
    """Steps with an s.d. of 0.05 each millisecond, reflected at −1 and 1."""
    steps = rng.normal(0, WALK * np.sqrt(dt / DT), (round(seconds / dt), dims))
    free = rng.uniform(-1, 1, dims) + steps.cumsum(axis=0)
    return np.abs((free - 1) % 4 - 2) - 1


@compiled()
def _filtered(x: np.ndarray, kept: float) -> np.ndarray:
    y = np.zeros_like(x)
    for t in range(1, len(x)):
        for k in range(x.shape[1]):
            y[t, k] = kept * y[t - 1, k] + (1 - kept) * x[t - 1, k]
    return y


def smooth(x: np.ndarray, dt: float = DT, tau: float = TAU) -> np.ndarray:
    """A signal as it is after crossing one synapse, which also takes one step."""
    columns = np.array(x, float, order="C").reshape(len(x), -1)
    return _filtered(columns, decay(dt, tau)).reshape(np.shape(x))


class Score(NamedTuple):
    """A frozen test. In `Results`, each field has an axis for runs and then one for tests."""

    rmse: Any  # against the target, delayed as two synapses delay it
    absolute: Any  # the author's measure: summed |error| against the target of the moment
    rate: Any  # the output neurons' mean, in Hz
    silent: Any  # the share of them that never fired


class Learner:
    """Three populations: input, output, and the error that teaches the synapses between them.

    With `noise`, the weights start as the least-squares solution for that noise. Neurons, the test
    signal and the training signal depend on the seed and the run alone, so conditions are paired.
    """

    def __init__(self, setup: Setup, seed: int = 0, run: int = 0, noise: float | None = None):
        self.setup, self.rng = setup, generator(seed, run)
        function, d_in, d_out, n = TASKS[setup.task]
        net = self.network = Network(self.rng)
        tuning: Any = {"radius": RADIUS, "rates": setup.rates}
        pre = net.ensemble(n * d_in, d_in, points=self.rng.uniform(-1, 1, (1500, d_in)), **tuning)
        post = net.ensemble(n * max(d_in, d_out), d_out, intercepts=setup.intercepts, **tuning)
        error = net.ensemble(n * d_out, d_out, **tuning)
        self.x, self.target, self.output = net.input(d_in), net.input(d_out), net.probe(post)
        self.test_signal = random_walk(self.rng, setup.test_seconds, d_in, setup.dt)
        start = None if noise is None else nef.weights(pre, post, function, noise)
        self.synapses = net.learn(
            pre, post, setup.rule, weights=start, **_variant(setup, pre, post)
        )
        net.connect(self.x, pre, tau=0)
        net.connect(self.target, error)
        net.connect(post, error, transform=-1)
        pooled = np.full((d_out, d_out), 1 / d_out)
        net.connect(error, self.synapses.error, transform=pooled if setup.error == "scalar" else 1)
        net.record_spikes(post)
        self.simulator = Simulator(net, setup.dt)

    def present(self, x: np.ndarray, learn: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Show a signal, a row for each step. Return the target, the output and its spikes."""
        dt, target = self.setup.dt, nef.evaluate(TASKS[self.setup.task].function, x)
        inputs = {self.x: x, self.target: smooth(target, dt)}  # the output crosses a synapse too
        record = self.simulator.run(len(x) * dt, inputs, learn=learn)
        return target, record[self.output], record[self.synapses.post]

    def train(self, seconds: float) -> None:
        """Learn from a fresh random walk, in stretches that keep the recordings small."""
        walk = random_walk(self.rng, seconds, self.x.dims, self.setup.dt)
        for stretch in np.array_split(walk, len(walk) // 50_000 + 1):
            self.present(stretch, learn=True)

    def test(self) -> Score:
        """Score the weights as they are, always on the same signal, which training never uses."""
        dt = self.setup.dt
        target, output, spikes = self.present(self.test_signal, learn=False)
        kept = slice(round(SETTLE / dt), None)
        rates = spikes[kept].mean(axis=0) / dt
        rmse = np.sqrt(np.mean((output - smooth(smooth(target, dt), dt))[kept] ** 2))
        return Score(rmse, np.abs(output - target)[kept].sum(), rates.mean(), np.mean(rates == 0))

    def matrices(self) -> tuple[np.ndarray, np.ndarray]:
        """The weights now, and the analytic weights for the same neurons."""
        analytic = nef.weights(
            self.synapses.pre, self.synapses.post, TASKS[self.setup.task].function
        )
        return self.simulator.weights(self.synapses), analytic


def _variant(setup: Setup, pre: Ensemble, post: Ensemble) -> dict[str, Any]:
    if setup.error != "misprint":
        return {}
    return {"feedback": post.gain[:, None] / RADIUS, "pre_factor": pre.encoders[:, 0]}
