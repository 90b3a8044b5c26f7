"""One network that learns a function from a spiking error signal, after Bekolay's protocol."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from stdrl_lib._support import checks
from stdrl_lib._support.compiled import compiled
from stdrl_lib._support.parameters import Checked, choice, number
from stdrl_lib._support.seeds import generator
from stdrl_lib.spiking import nef
from stdrl_lib.spiking.lif import TAU_REF
from stdrl_lib.spiking.nef import Function
from stdrl_lib.spiking.network import TAU, AnyRule, Network, checked_rule
from stdrl_lib.spiking.plasticity import PlasticityRule, decay
from stdrl_lib.spiking.running import DT
from stdrl_lib.spiking.simulator import simulator_for

RADIUS = 1.1
SPREAD, ACTIVE = (-1.0, 1.0), (-1.0, -0.05)  # intercepts; an active neuron fires with no input
FAST, SLOW = (200.0, 400.0), (40.0, 80.0)  # peak rates
ALL_TO_ALL = PlasticityRule("printed", 3e-4)  # with a κ that suits slow neurons
WALK = 0.05  # the s.d. of the input's step in a millisecond
SETTLE = 0.1  # seconds left out at the start of a test
LONGEST = 3600  # seconds of training
STRETCH = 50_000  # steps that are trained at a time, which keeps the recordings small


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
class FunctionLearning(Checked):
    """A function to learn, and the network that learns it, for `learn_function`.

    The defaults are the poster's all-to-all rule, on neurons that let it learn.

    Args:
        task: `"channel"`, `"square"`, `"product"`, `"two products"`, `"three products"`,
            `"2-D convolution"`, `"3-D convolution"` or `"rotation"`.
        rule (PlasticityRule | Triplet | str | function): As for `Network.learn`. A function of an
            `Activity` runs on the `PlainSimulator`, hundreds of times as slowly, and is never
            cached. The default κ of a named rule suits 200–400 Hz neurons.
        rates: The range of all the neurons' peak rates, in Hz. The authors' is (200, 400).
        intercepts: The range of the output neurons' intercepts. The authors' is (−1, 1). Below
            zero, they all fire at rest.
        error: `"vector"` gives each output neuron its own component of δ, and `"scalar"` gives it
            the mean of the components. `"misprint"` has the poster's e_i in the place of e_j, and
            needs a task with one dimension.
        control_noise: The noise that the least-squares control assumes in the rates, as a share of
            the highest, from 0.000001 to 10.
        dt: The time step in seconds, from 0.0001 to 0.002.

    Example:
        >>> from stdrl_lib import FunctionLearning
        >>> FunctionLearning("product", "rate", rates=(200, 400)).rule.kappa
        3e-06
    """

    task: str = choice(*TASKS)
    rule: AnyRule = ALL_TO_ALL
    rates: tuple[float, float] = SLOW
    intercepts: tuple[float, float] = ACTIVE
    error: str = choice("vector", "scalar", "misprint")
    control_noise: float = number(nef.NOISE, 1e-6, 10)
    dt: float = number(DT, 1e-4, TAU_REF)

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "rule", checked_rule(self.rule))
        object.__setattr__(self, "rates", nef.checked_rates(self.rates))
        object.__setattr__(self, "intercepts", nef.checked_intercepts(self.intercepts))
        if self.error == "misprint" and TASKS[self.task].d_in > 1:
            raise checks.InputError("error can be misprint only for a task with one dimension")


USUAL = FunctionLearning()


def checked_test_seconds(seconds: float) -> float:
    return checks.number("test_seconds", seconds, 2 * SETTLE, 600)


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
    """How a network did in a test, with its weights frozen.

    Attributes:
        rmse (numpy.ndarray): The root-mean-square error, against the target as two synapses would
            delay it.
        absolute (numpy.ndarray): Bekolay's measure, which is the sum of the absolute errors against
            the target of the moment.
        rate (numpy.ndarray): The mean rate of the output neurons, in Hz.
        silent (numpy.ndarray): The share of them that never fired.

    Example:
        >>> from stdrl_lib.spiking.function_learning import Learner
        >>> float(Learner().test().silent)
        0.0
    """

    rmse: Any
    absolute: Any
    rate: Any
    silent: Any


class Shown(NamedTuple):
    """What a network did with a signal. Each array has a row for each step."""

    target: np.ndarray
    output: np.ndarray
    spikes: np.ndarray  # of the output neurons


class Learner:
    """One network of `learn_function`, to train and to test by hand.

    It has three ensembles: input, output, and the error that teaches the synapses between them. The
    neurons and the signals do not depend on the rule, so rules meet on equal terms.

    Args:
        setting: The task, the rule and the neurons.
        seed: A whole number from 0.
        run: The number of the run, from 0.
        test_seconds: The length of the test signal, from 0.2 to 600.
        solved: Whether the weights start as the least-squares ones, and not small and random.

    Attributes:
        test_signal (numpy.ndarray): The input in every test, with shape (steps, dims).

    Example:
        >>> from stdrl_lib import FunctionLearning
        >>> from stdrl_lib.spiking.function_learning import Learner
        >>> learner = Learner(FunctionLearning("square"))
        >>> before = learner.test()
        >>> learner.train(50)
        >>> bool(learner.test().rmse < before.rmse / 2)
        True
        >>> target, output, spikes = learner.present(learner.test_signal, learn=False)
        >>> learned, analytic = learner.matrices()
    """

    def __init__(
        self,
        setting: FunctionLearning = USUAL,
        seed: int = 0,
        run: int = 0,
        test_seconds: float = 5.0,
        solved: bool = False,
    ) -> None:
        checks.instance("setting", setting, FunctionLearning)
        checks.one_of("solved", solved, [True, False])
        self.setting = setting
        self.rng = generator(checks.whole("seed", seed, 0), checks.whole("run", run, 0))
        self.function, d_in, d_out, n = TASKS[setting.task]
        net = self.network = Network(self.rng)
        tuning: Any = {"radius": RADIUS, "rates": setting.rates}
        pre = net.ensemble(n * d_in, d_in, points=self.rng.uniform(-1, 1, (1500, d_in)), **tuning)
        post = net.ensemble(n * max(d_in, d_out), d_out, intercepts=setting.intercepts, **tuning)
        error = net.ensemble(n * d_out, d_out, **tuning)
        self.x, self.target = net.input(d_in), net.input(d_out)
        self.output = net.probe(post)
        seconds = checked_test_seconds(test_seconds)
        self.test_signal = random_walk(self.rng, seconds, d_in, setting.dt)

        is_misprint = setting.error == "misprint"
        self.synapses = net.learn(
            pre,
            post,
            setting.rule,
            weights=nef.weights(pre, post, self.function, setting.control_noise)
            if solved
            else None,
            feedback=post.gain[:, None] / RADIUS if is_misprint else None,
            pre_factor=pre.encoders[:, 0] if is_misprint else 1.0,
        )
        net.connect(self.x, pre, tau=0)
        net.connect(self.target, error)
        net.connect(post, error, transform=-1)
        pooling = np.full((d_out, d_out), 1 / d_out) if setting.error == "scalar" else 1
        net.connect(error, self.synapses.error, transform=pooling)
        net.record_spikes(post)
        self.simulator = simulator_for(net, setting.dt)

    def present(self, x: np.ndarray, learn: bool) -> Shown:
        """Show the network a signal.

        Args:
            x: The input, with shape (steps, dims).
            learn: Whether the weights may change.

        Returns:
            The `target`, the `output` and the output neurons' `spikes`, with a row for each step.
        """
        x, dt = checks.finite("x", x), self.setting.dt
        if x.shape[1:] != (self.x.dims,) or not len(x):
            raise checks.InputError(f"x must have shape (steps, {self.x.dims}), not {x.shape}")
        target = nef.evaluate(self.function, x)
        inputs = {self.x: x, self.target: smooth(target, dt)}  # the output crosses a synapse too
        record = self.simulator.run(len(x) * dt, inputs, learn=learn)
        return Shown(target, record[self.output], record[self.synapses.post])

    def train(self, seconds: float) -> None:
        """Learn from a fresh random walk.

        Args:
            seconds: How long, from 0 to 3,600.
        """
        seconds = checks.number("seconds", seconds, 0, LONGEST)
        walk = random_walk(self.rng, seconds, self.x.dims, self.setting.dt)
        if len(walk):
            for stretch in np.array_split(walk, len(walk) // STRETCH + 1):
                self.present(stretch, learn=True)

    def test(self) -> Score:
        """Freeze the weights and show the test signal, which training never uses.

        Returns:
            The score, with one number in each field.
        """
        dt = self.setting.dt
        target, output, spikes = self.present(self.test_signal, learn=False)
        kept = slice(round(SETTLE / dt), None)
        delayed = smooth(smooth(target, dt), dt)
        rates = spikes[kept].mean(axis=0) / dt
        return Score(
            rmse=np.sqrt(np.mean((output - delayed)[kept] ** 2)),
            absolute=np.abs(output - target)[kept].sum(),
            rate=rates.mean(),
            silent=np.mean(rates == 0),
        )

    def matrices(self) -> tuple[np.ndarray, np.ndarray]:
        """Read the weights.

        Returns:
            The weights now, and the analytic weights for the same neurons. Both are in current per
            Hz, with shape (input neurons, output neurons).
        """
        analytic = nef.weights(self.synapses.pre, self.synapses.post, self.function)
        return self.simulator.weights(self.synapses), analytic
