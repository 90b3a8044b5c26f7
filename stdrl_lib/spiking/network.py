"""The description of a network: what there is and how it is wired. `Simulator` runs it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from stdrl_lib._support import checks
from stdrl_lib._support.exact.matrices import product
from stdrl_lib._support.users_code.snapshot import Snapshot, snapshot
from stdrl_lib.spiking import nef
from stdrl_lib.spiking.nef import Ensemble, Function, read_only_copy
from stdrl_lib.spiking.plasticity import Activity, PlasticityRule, Triplet

TAU = 0.01  # a synapse's time constant, in seconds, unless another is given
HOMEOSTATIC_HZ = 100  # a rate this far off moves a bias by one radius in a time constant
OwnRule = Callable[[Activity], ArrayLike]
AnyRule = PlasticityRule | Triplet | str | OwnRule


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
    values: np.ndarray | None  # the function's, at an ensemble's points, or None for an input
    transform: np.ndarray
    tau: float

    def decoders(self) -> np.ndarray:
        """What each neuron's Hz adds to each value of the function."""
        assert isinstance(self.pre, Ensemble) and self.values is not None
        return self.pre._fit(self.values)

    def matrix(self) -> np.ndarray:
        """What each neuron's Hz, or each component of an input, adds to `post`."""
        if isinstance(self.pre, Input):
            return self.transform.T
        return product(self.decoders(), self.transform.T)


@dataclass(frozen=True, eq=False)
class Plastic:
    """A full matrix of weights that learn, with a row for each presynaptic neuron."""

    pre: Ensemble
    post: Ensemble
    error: Port
    rule: PlasticityRule | Snapshot  # of a function of the user's
    weights: np.ndarray
    tau: float
    feedback: np.ndarray  # each postsynaptic neuron's share of δ
    pre_factor: np.ndarray
    own_decay: float | None = None  # a built-in rule's `decay`, for a function of the user's

    def homeostasis(self, dt: float) -> tuple[np.ndarray, np.ndarray]:
        """How much each postsynaptic bias rises at every step, and how much it falls at a spike."""
        tau = getattr(self.rule, "homeostasis", None) or np.inf
        per_spike = self.post.gain / (HOMEOSTATIC_HZ * tau)
        return per_spike * self.post.rates(self.post.points).mean(axis=0) * dt, per_spike


@dataclass
class Network:
    """The description of a spiking network. Each method adds a part, and `Simulator` runs them.

    Arrays are copied, and the function of a connection or a probe is evaluated, when they are
    passed. A later change to them, or to a variable that the function reads, has no effect. Each
    simulator gets its own copy of a rule of yours, with the variables that it had captured.

    Args:
        seed: A whole number from 0, or a NumPy `Generator`. All random draws come from it.

    Example:
        >>> from stdrl_lib import Network, Simulator
        >>> net = Network(seed=0)
        >>> x, pre, post = net.input(), net.ensemble(100), net.ensemble(100)
        >>> net.connect(x, pre)
        >>> synapses = net.learn(pre, post, "rate")
        >>> net.connect(x, synapses.error, transform=-1)  # the target is −x,
        >>> net.connect(post, synapses.error, transform=-1)  # and δ is the target less the output
        >>> output = net.probe(post)
        >>> record = Simulator(net).run(3, {x: 0.5})
        >>> round(float(record[output][-200:].mean()), 1)
        -0.5
        >>> from stdrl_lib.spiking import nef
        >>> cells = net.add(nef.ensemble(net.rng, 10))
        >>> net.connect(x, net.neurons(cells), transform=-100)  # which silences them
        >>> net.record_spikes(cells)
        >>> int(Simulator(net).run(0.5, {x: 1})[cells][100:].sum())
        0
    """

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
        """A signal from outside. It is zero until it is set.

        Args:
            dims: Its number of dimensions, from 1 to 4,096.

        Returns:
            The key under which to give `Simulator.run` its values.
        """
        self.inputs.append(Input(checks.whole("dims", dims, 1, 4096)))
        return self.inputs[-1]

    def add(self, ensemble: Ensemble, noise: float = 0.0) -> Ensemble:
        """Add neurons that you have made yourself.

        Args:
            ensemble: The neurons.
            noise: The s.d. of each neuron's own white current over 1 ms, in thresholds, at least 0.

        Returns:
            The same ensemble.
        """
        checks.instance("ensemble", ensemble, Ensemble)
        self.ensembles[ensemble] = checks.number("noise", noise, 0)
        return ensemble

    def ensemble(self, n: int, dims: int = 1, *, noise: float = 0.0, **tuning: Any) -> Ensemble:
        """Add random neurons.

        Args:
            n: Their number, from 1 to 5,000.
            dims: The dimensions that they represent, from 1 to 256.
            noise: The s.d. of each neuron's own white current over 1 ms, in thresholds, at least 0.
            **tuning: `radius`, `rates`, `intercepts`, `encoders` or `points`, as in `ensemble`
                of the `nef` module.

        Returns:
            The new ensemble.
        """
        return self.add(nef.ensemble(self.rng, n, dims, **tuning), noise)

    def connect(
        self,
        pre: Input | Ensemble,
        post: Ensemble | Port,
        function: Function | None = None,
        transform: ArrayLike = 1.0,
        tau: float = TAU,
    ) -> None:
        """Feed `post` with `transform @ function(pre)`, through fixed weights.

        Args:
            pre: An input or an ensemble.
            post: An ensemble, the `error` of plastic synapses, or what `neurons` returned.
            function (function | None): Maps an array with shape (points, dims) to a row for each
                point. By default it is the identity.
            transform (array): A number, or a matrix with shape (dims of `post`, values of
                `function`).
            tau: The time constant of the synapse, in seconds, at least 0. Zero means no filter.
        """
        self._known("pre", pre, [*self.inputs, *self.ensembles])
        ports = [*self.probes, *self.injected.values(), *(p.error for p in self.plastic)]
        self._known("post", post, [*self.ensembles, *ports])
        values, matrix = _values(pre, function), read_only_copy("transform", transform)
        size = pre.dims if values is None else values.shape[1]
        matrix = matrix * np.eye(size) if matrix.ndim == 0 else np.atleast_2d(matrix)
        if matrix.shape != (post.dims, size):
            raise checks.InputError(
                f"transform must have shape {(post.dims, size)} to join these, not {matrix.shape}"
            )
        tau = checks.number("tau", tau, 0)
        self.connections.append(Connection(pre, post, values, matrix, tau))

    def neurons(self, ensemble: Ensemble) -> Port:
        """A target for `connect`: one current that enters every neuron alike, as a gate does.

        Args:
            ensemble: The neurons that the current enters.

        Returns:
            A target with one dimension, whose value is a current in thresholds.
        """
        self._known("ensemble", ensemble, list(self.ensembles))
        return self.injected.setdefault(ensemble, Port(1))

    def learn(
        self,
        pre: Ensemble,
        post: Ensemble,
        rule: AnyRule = "rate",
        *,
        weights: ArrayLike | None = None,
        tau: float = TAU,
        feedback: ArrayLike | None = None,
        pre_factor: ArrayLike = 1.0,
    ) -> Plastic:
        """Join every pair of neurons by a synapse that learns.

        Args:
            pre: The presynaptic ensemble.
            post: The postsynaptic one.
            rule (PlasticityRule | Triplet | str | function): A `PlasticityRule`, the name of one, a
                `Triplet`, or a function of your own that takes an `Activity`. The default learns on
                any neurons, which the spike-timing rules do not.
            weights (array | None): The first weights, in current per Hz, with shape (neurons of
                `pre`, neurons of `post`). By default they are small and random.
            tau: The time constant of the synapse, in seconds, at least 0. Zero means no filter.
            feedback (array | None): Stands in for α_j e_j in the rule, with shape (neurons of
                `post`, dims).
            pre_factor (array): Scales each presynaptic neuron's changes, with shape (neurons of
                `pre`,).

        Returns:
            The synapses. Connect δ, the target less the output, to their `error`.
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
            rule_snapshot(rule),
            read_only_copy("weights", weights, shape),
            checks.number("tau", tau, 0),
            read_only_copy("feedback", feedback, post.encoders.shape),
            read_only_copy("pre_factor", pre_factor, (pre.n,)),
        )
        self.plastic.append(plastic)
        return plastic

    def probe(
        self, source: Input | Ensemble, function: Function | None = None, tau: float = TAU
    ) -> Port:
        """Record a filtered value, decoded from spikes if the source is an ensemble.

        Args:
            source: An input or an ensemble.
            function (function | None): Maps an array with shape (points, dims) to a row for each
                point. By default it is the identity.
            tau: The time constant of the synapse, in seconds, at least 0. Zero means no filter.

        Returns:
            The key under which `Simulator.run` returns the values.
        """
        self._known("source", source, [*self.inputs, *self.ensembles])
        values, tau = _values(source, function), checks.number("tau", tau, 0)
        port = Port(source.dims if values is None else values.shape[1])
        self.probes.append(port)
        self.connections.append(Connection(source, port, values, np.eye(port.dims), tau))
        return port

    def record_spikes(self, *ensembles: Ensemble) -> None:
        """Record every spike of these ensembles.

        Args:
            *ensembles: The ensembles. Each is also the key under which its spikes are returned.
        """
        for ensemble in ensembles:
            self._known("ensemble", ensemble, list(self.ensembles))
            self.rasters.append(ensemble)

    def _first_voltages(self) -> dict[Ensemble, np.ndarray]:
        """Every simulator starts from these."""
        rng = np.random.default_rng(self.run_seed)
        return {ensemble: rng.random(ensemble.n) for ensemble in self.ensembles}

    @staticmethod
    def _known(name: str, part: object, parts: list[Any]) -> None:
        if not any(part is known for known in parts):
            raise checks.InputError(f"{name} must belong to this network and suit this use")


def checked_rule(rule: Any) -> Any:
    """A `PlasticityRule`, however it was named, or else the user's own function."""
    is_ready = callable(rule) or isinstance(rule, PlasticityRule | Snapshot)
    return rule if is_ready else PlasticityRule(rule)


def rule_snapshot(rule: AnyRule | Snapshot) -> PlasticityRule | Snapshot:
    """A snapshot of a user's own rule. A built-in rule cannot change, so it is only checked."""
    return snapshot("rule", rule) if callable(rule) else checked_rule(rule)


def _values(source: Input | Ensemble, function: Function | None) -> np.ndarray | None:
    if isinstance(source, Ensemble):
        return nef.evaluate(function, source.points)
    if function is not None:
        raise checks.InputError("function needs an ensemble to decode it from, not an input")
    return None
