"""The description of a network: what there is and how it is wired. `Simulator` runs it."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from stdrl_lib._support import checks
from stdrl_lib._support.checks import finite
from stdrl_lib.spiking import nef
from stdrl_lib.spiking.nef import Ensemble, Function
from stdrl_lib.spiking.plasticity import Rule

TAU = 0.01  # a synapse's time constant, in seconds, unless another is given


@dataclass(frozen=True, eq=False)
class Input:
    """A vector that the caller of `Simulator.run` sets."""

    dims: int


@dataclass(frozen=True, eq=False)
class Port:
    """The sum of the connections into it: a probe, an error, or a current for a whole ensemble."""

    dims: int


@dataclass(frozen=True, eq=False)
class Connection:
    """Carries `transform @ function(pre)` through an exponential synapse."""

    pre: Input | Ensemble
    post: Ensemble | Port
    function: Function | None
    transform: np.ndarray
    tau: float


@dataclass(frozen=True, eq=False)
class Plastic:
    """A full matrix of weights that learn, with a row for each presynaptic neuron."""

    pre: Ensemble
    post: Ensemble
    error: Port
    rule: Rule
    weights: np.ndarray
    tau: float
    feedback: np.ndarray  # each postsynaptic neuron's share of δ
    pre_factor: np.ndarray


@dataclass
class Network:
    """Each method adds a part and returns its handle. All random draws come from `seed`."""

    seed: int | np.random.Generator = 0
    inputs: list[Input] = field(default_factory=list, init=False)
    ensembles: dict[Ensemble, float] = field(default_factory=dict, init=False)  # with their noise
    connections: list[Connection] = field(default_factory=list, init=False)
    plastic: list[Plastic] = field(default_factory=list, init=False)
    injected: dict[Ensemble, Port] = field(default_factory=dict, init=False)
    probes: list[Port] = field(default_factory=list, init=False)
    rasters: list[Ensemble] = field(default_factory=list, init=False)

    def __post_init__(self) -> None:
        if not isinstance(self.seed, np.random.Generator):
            checks.whole("seed", self.seed, 0)
        self.rng = np.random.default_rng(self.seed)
        self.run_seed = int(self.rng.integers(2**63))  # for starting voltages and noise

    def input(self, dims: int = 1) -> Input:
        """A signal from outside. It is zero until it is set."""
        self.inputs.append(Input(checks.whole("dims", dims, 1, 4096)))
        return self.inputs[-1]

    def add(self, ensemble: Ensemble, noise: float = 0.0) -> Ensemble:
        """Add given neurons. `noise` is the s.d. of each one's own white current, over 1 ms."""
        self.ensembles[ensemble] = checks.number("noise", noise, 0)
        return ensemble

    def ensemble(self, n: int, dims: int = 1, *, noise: float = 0.0, **tuning: Any) -> Ensemble:
        """Add random neurons. `tuning` is radius, rates, intercepts, encoders or points."""
        return self.add(nef.ensemble(self.rng, n, dims, **tuning), noise)

    def connect(
        self,
        pre: Input | Ensemble,
        post: Ensemble | Port,
        function: Function | None = None,
        transform: ArrayLike = 1.0,
        tau: float = TAU,
    ) -> None:
        """Feed `post` with `transform @ function(pre)`. A `tau` of zero means no filter."""
        self._known("pre", pre, [*self.inputs, *self.ensembles])
        ports = [*self.probes, *self.injected.values(), *(p.error for p in self.plastic)]
        self._known("post", post, [*self.ensembles, *ports])
        size, matrix = _size(pre, function), finite("transform", transform)
        matrix = matrix * np.eye(size) if matrix.ndim == 0 else np.atleast_2d(matrix)
        if matrix.shape != (post.dims, size):
            raise checks.InputError(
                f"transform must have shape {(post.dims, size)} to join these, not {matrix.shape}"
            )
        tau = checks.number("tau", tau, 0)
        self.connections.append(Connection(pre, post, function, matrix, tau))

    def neurons(self, ensemble: Ensemble) -> Port:
        """A target for `connect`: one current that enters every neuron alike, as a gate does."""
        self._known("ensemble", ensemble, list(self.ensembles))
        return self.injected.setdefault(ensemble, Port(1))

    def learn(
        self,
        pre: Ensemble,
        post: Ensemble,
        rule: Rule | str = "nearest",
        *,
        weights: ArrayLike | None = None,
        tau: float = TAU,
        feedback: ArrayLike | None = None,
        pre_factor: ArrayLike = 1.0,
    ) -> Plastic:
        """Join every pair of neurons by a synapse that learns. Connect δ to the result's `error`.

        Weights start small and random unless given, by `nef.weights` for one. `feedback` stands
        in for α_j e_j and `pre_factor` scales each row's changes, for trying variants of the rule.
        """
        self._known("pre", pre, list(self.ensembles))
        self._known("post", post, list(self.ensembles))
        shape = pre.n, post.n
        if weights is None:
            weights = self.rng.uniform(-1e-4, 1e-4, shape)
        if feedback is None:
            feedback = post.scaled_encoders
        plastic = Plastic(
            pre,
            post,
            Port(post.dims),
            rule if isinstance(rule, Rule) else Rule(rule),
            finite("weights", weights, shape),
            checks.number("tau", tau, 0),
            finite("feedback", feedback, post.encoders.shape),
            finite("pre_factor", pre_factor, (pre.n,)),
        )
        self.plastic.append(plastic)
        return plastic

    def probe(
        self, source: Input | Ensemble, function: Function | None = None, tau: float = TAU
    ) -> Port:
        """Record a filtered value, decoded from spikes if the source is an ensemble."""
        self._known("source", source, [*self.inputs, *self.ensembles])
        self.probes.append(port := Port(_size(source, function)))
        self.connect(source, port, function, tau=tau)
        return port

    def record_spikes(self, *ensembles: Ensemble) -> None:
        """Record every spike of these ensembles."""
        for ensemble in ensembles:
            self._known("ensemble", ensemble, list(self.ensembles))
            self.rasters.append(ensemble)

    @staticmethod
    def _known(name: str, part: object, parts: list[Any]) -> None:
        if not any(part is known for known in parts):
            raise checks.InputError(f"{name} must belong to this network and suit this use")


def _size(source: Input | Ensemble, function: Function | None) -> int:
    if function is None:
        return source.dims
    if isinstance(source, Input):
        raise checks.InputError("function needs an ensemble to decode it from, not an input")
    return nef.evaluate(function, source.points).shape[1]
