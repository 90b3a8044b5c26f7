"""The Neural Engineering Framework (Eliasmith and Anderson 2003): encoding and decoding."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from stdrl_lib._support import checks
from stdrl_lib._support.checks import finite
from stdrl_lib._support.exact.arithmetic import root
from stdrl_lib._support.exact.matrices import Inverse, coarsened, gram, product
from stdrl_lib.spiking import lif

Function = Callable[[np.ndarray], ArrayLike]  # points, a row each, to their values, a row each
LOWEST_RATE = 8  # Hz; a slower neuron's currents are too near its threshold for single precision
NOISE = 0.1  # that decoders assume in the rates, as a share of the highest
MAX_NEURONS = 5000  # in one ensemble, since solving for decoders takes time cubic in this


def read_only_copy(
    name: str, values: ArrayLike, shape: tuple[int, ...] | None = None
) -> np.ndarray:
    """A checked copy of an array that was handed in, which nothing can change afterwards."""
    own = finite(name, values, shape).copy()
    own.flags.writeable = False
    return own


def sphere(rng: np.random.Generator, n: int, dims: int) -> np.ndarray:
    """`n` random unit vectors, a row each."""
    x = rng.standard_normal((n, dims))
    return x / np.linalg.norm(x, axis=1, keepdims=True)


def ball(rng: np.random.Generator, n: int, dims: int) -> np.ndarray:
    """`n` points spread evenly through the unit ball."""
    return sphere(rng, n, dims) * root(rng.random((n, 1)), dims)


@dataclass(frozen=True, eq=False)
class Ensemble:
    """Neurons that together represent a vector. `ensemble` draws them at random.

    It keeps read-only copies of its arrays. `dataclasses.replace` makes one that differs.

    Args:
        gain: Each neuron's α, with shape (neurons,). Currents are in units of the threshold.
        bias: Each neuron's J_bias, with shape (neurons,).
        encoders: A unit row e for each neuron, with shape (neurons, dims).
        points: The values on which decoders are fitted, with shape (points, dims).
        radius: The length of the longest vector to be represented, above 0.

    Example:
        >>> from stdrl_lib.spiking.nef import Ensemble
        >>> cell = Ensemble(gain=[1], bias=[1], encoders=[[1]], points=[[0.5], [1]])
        >>> cell.rates([[-1], [1]]).round()
        array([[ 0.],
               [63.]])
        >>> cell.n, cell.dims, cell.scaled_encoders.shape, cell.decoders().shape
        (1, 1, (1, 1), (1, 1))
    """

    gain: np.ndarray
    bias: np.ndarray
    encoders: np.ndarray
    points: np.ndarray
    radius: float = 1.0
    _solved: dict[float, tuple[np.ndarray, Inverse]] = field(
        default_factory=dict, init=False, repr=False
    )

    def __post_init__(self) -> None:
        checks.number("radius", self.radius, 0, above=True)
        for name in "gain", "bias", "encoders", "points":
            object.__setattr__(self, name, read_only_copy(name, getattr(self, name)))
        if self.encoders.ndim != 2 or not self.encoders.size:
            raise checks.InputError("encoders must have a row for each neuron")
        finite("gain", self.gain, (self.n,))
        finite("bias", self.bias, (self.n,))
        if self.points.shape[1:] != (self.dims,):
            raise checks.InputError(f"points must be rows of {self.dims} numbers")

    @property
    def n(self) -> int:
        """The number of neurons."""
        return self.encoders.shape[0]

    @property
    def dims(self) -> int:
        """The number of dimensions that they represent."""
        return self.encoders.shape[1]

    @property
    def scaled_encoders(self) -> np.ndarray:
        """α_j e_j / radius: the current that a unit of each component drives into each neuron."""
        return self.encoders * np.reshape(self.gain, (-1, 1)) / self.radius

    def rates(self, x: np.ndarray) -> np.ndarray:
        """The encoding a_i(x) = G[α_i ⟨e_i, x⟩ + J_bias].

        Args:
            x: The values represented, with shape (points, dims).

        Returns:
            The firing rates in Hz, with shape (points, neurons).
        """
        x = finite("x", x)
        if x.shape[-1:] != (self.dims,):
            raise checks.InputError(f"x must be rows of {self.dims} numbers")
        return lif.rate(product(x, self.scaled_encoders.T) + self.bias)

    def decoders(self, function: Function | None = None, noise: float = NOISE) -> np.ndarray:
        """Least-squares decoders, for rates that are noisy.

        Args:
            function (function | None): Maps an array with shape (points, dims) to a row for each
                point. By default it is the identity.
            noise: The noise assumed in the rates, as a share of the highest, at least 0.000001.

        Returns:
            The decoders, per Hz, with shape (neurons, values).
        """
        return self._fit(evaluate(function, self.points), checks.number("noise", noise, 1e-6))

    def _fit(self, wanted: np.ndarray, noise: float = NOISE) -> np.ndarray:
        """D = (AᵀA + Mσ²I)⁻¹ AᵀF. The inverse is most of the work, and serves every F."""
        if (solved := self._solved.get(noise)) is None:
            a = coarsened(self.rates(self.points))  # to 20 bits, so that every processor agrees
            if not a.any():
                raise checks.InputError("points must include some at which a neuron fires")
            variance = np.square(noise * a.max())
            solved = a, Inverse(gram(a) + len(a) * variance * np.eye(self.n))
            self._solved.clear()
            self._solved[noise] = solved
        a, inverse = solved
        return inverse.times(product(wanted.T, a).T)


def order(neurons: Ensemble) -> np.ndarray:
    """Neurons of one dimension, sorted by encoder and then by the value at which they start."""
    sign = neurons.encoders[:, 0]
    return np.lexsort((sign * (1 - neurons.bias) / neurons.gain, sign))


def evaluate(function: Function | None, points: np.ndarray) -> np.ndarray:
    """A function's values, a row for each point. `None` is the identity.

    The function is given a copy of the points, so it may edit its argument.
    """
    checks.instance("function", function, Callable | None, "a function of an array of points")
    values = (
        points if function is None else read_only_copy("function's values", function(points.copy()))
    )
    if values.shape[:1] != (len(points),):
        raise checks.InputError("function must map an array of points, a row each, to a row each")
    return values.reshape(len(points), -1)


def checked_rates(rates: ArrayLike) -> tuple[float, float]:
    """A range of peak rates that neurons can have."""
    slowest, fastest = finite("rates", rates, (2,)).tolist()
    if not LOWEST_RATE <= slowest <= fastest < 1 / lif.TAU_REF:
        raise checks.InputError(
            f"rates must be a range from {LOWEST_RATE} Hz to below 500 Hz, not {rates!r}"
        )
    return slowest, fastest


def checked_intercepts(intercepts: ArrayLike) -> tuple[float, float]:
    """A range of intercepts that neurons can have."""
    first, last = finite("intercepts", intercepts, (2,)).tolist()
    if not first <= last <= 1 or first == 1:
        raise checks.InputError(f"intercepts must be a range below 1, not {intercepts!r}")
    return first, last


def ensemble(
    rng: np.random.Generator,
    n: int,
    dims: int = 1,
    *,
    radius: float = 1.0,
    rates: tuple[float, float] = (200, 400),
    intercepts: tuple[float, float] = (-1, 1),
    encoders: ArrayLike | None = None,
    points: ArrayLike | None = None,
) -> Ensemble:
    """Draw neurons at random.

    Args:
        rng: The source of the random draws.
        n: The number of neurons, from 1 to 5,000.
        dims: The dimensions that they represent, from 1 to 256.
        radius: The length of the longest vector to be represented, above 0.
        rates: The range of their peak rates, from 8 Hz to below 500 Hz.
        intercepts: The range of the values at which they start to fire, in radii, below 1.
        encoders (array | None): Their preferred directions, with shape (n, dims). By default they
            are random.
        points (array | None): Where decoders are fitted, with shape (points, dims). By default they
            fill the ball.

    Returns:
        The neurons, for `Network.add`.

    Example:
        >>> import numpy as np
        >>> from stdrl_lib.spiking.nef import ensemble
        >>> ensemble(np.random.default_rng(0), 50, dims=2, rates=(40, 80)).encoders.shape
        (50, 2)
    """
    checks.instance("rng", rng, np.random.Generator, "a NumPy Generator")
    n, dims = checks.whole("n", n, 1, MAX_NEURONS), checks.whole("dims", dims, 1, 256)
    checks.number("radius", radius, 0, above=True)
    slowest, fastest = checked_rates(rates)
    first, last = checked_intercepts(intercepts)
    gain, bias = lif.gain_and_bias(rng.uniform(slowest, fastest, n), rng.uniform(first, last, n))
    e = sphere(rng, n, dims) if encoders is None else finite("encoders", encoders, (n, dims))
    if not e.any(axis=1).all():
        raise checks.InputError("encoders must not be zero")
    if points is None:
        points = radius * ball(rng, max(min(500 * dims, 1500), 2 * n), dims)
    e = e / np.linalg.norm(e, axis=1, keepdims=True)
    return Ensemble(gain, bias, e, finite("points", points), radius)


def weights(
    pre: Ensemble, post: Ensemble, function: Function | None = None, noise: float = NOISE
) -> np.ndarray:
    """The analytic weights ω_ij = α_j ⟨e_j, d_i⟩, with which one ensemble computes for another.

    Args:
        pre: The ensemble that represents the argument.
        post: The ensemble that is to represent the result.
        function (function | None): Maps an array with shape (points, dims) to a row for each point.
            By default it is the identity.
        noise: The noise assumed in the rates, as a share of the highest, at least 0.000001.

    Returns:
        The weights, in current per Hz, with shape (neurons of `pre`, neurons of `post`).

    Example:
        >>> import numpy as np
        >>> from stdrl_lib import Network
        >>> from stdrl_lib.spiking.nef import weights
        >>> net = Network()
        >>> weights(net.ensemble(30), net.ensemble(20), np.square).shape
        (30, 20)
    """
    checks.instance("pre", pre, Ensemble)
    checks.instance("post", post, Ensemble)
    decoders = pre.decoders(function, noise)
    if decoders.shape[1] != post.dims:
        raise checks.InputError(f"function must give {post.dims} values, not {decoders.shape[1]}")
    return product(decoders, post.scaled_encoders.T)
