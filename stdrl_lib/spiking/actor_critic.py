"""A spiking rat: the basal ganglia choose, the ventral striatum criticises, one rule trains both.

A state is a phase of the trial and an arm. The maze sets the inputs and the gates. The values, the
errors δ = R + γV(s′) − V(s) and the choice are all carried by spikes.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from stdrl_lib._support import checks
from stdrl_lib.spiking import nef
from stdrl_lib.spiking.basal_ganglia import FROM_CORTEX, OUTPUTS, TAU_AMPA, basal_ganglia
from stdrl_lib.spiking.nef import Ensemble
from stdrl_lib.spiking.network import Network, Port
from stdrl_lib.spiking.plasticity import Rule
from stdrl_lib.spiking.simulator import Simulator

PHASES = {"delay": 0.3, "go": 0.1, "approach": 0.1, "reward": 0.1, "return": 0.1}  # in seconds
DELAY, GO, APPROACH, REWARD, RETURN = range(5)
TRIAL = sum(PHASES.values())
FIRST_VALUES = (0.3, 0.3, 0.3, 0.0, 0.0)  # by phase; no reward is left once it has been eaten
FIRST_SALIENCE = 0.8  # high, since a striatal neuron that is silent cannot learn
CORTEX_HZ = 300  # the mean rate of an active assembly
SHUT = -500  # the current of a closed gate
ASSEMBLY, GROUP = 30, 24  # neurons in a cortical assembly, and in each group of the critic


@dataclass(frozen=True)
class Rat:
    """A spiking rat's settings, for `run_bandit` and `record_bandit`.

    Args:
        kappa: The learning rate κ, in actor and critic alike, from 0 to 0.01.
        gamma: The discount for each phase of a trial, from 0 to 1.
        feedback: `"chosen"` teaches the arm that was taken, by the poster's TD error. `"both"` is
            Bekolay's later form, which gives the other arm the opposite reward, with no γ.
        gated: Whether gates route δ to the state just left. If not, all of them stay open.
        wiring: A seed for the neurons, from 0, so that one rat can do many sessions. By default
            each session has new neurons.
        noise: The s.d. of each arm's salience, drawn afresh at each approach, from 0 to 1.
        rho: Kubota's depression of `kappa`: the share that survives one trial of an assembly's
            spikes, from 0 to 1. At 1 there is none.
        mu: Its recovery in one trial, above 0 and up to 1.
        fatigue: The salience that an arm loses while its assembly keeps firing, from 0 to 1.

    Example:
        >>> from stdrl_lib import Blocks, Rat, run_bandit
        >>> run_bandit(Rat(noise=0.3), Blocks(length=2), sessions=1).shape
        (8, 7)
    """

    kappa: float = 4e-5
    gamma: float = 0.9
    feedback: str = "chosen"
    gated: bool = True
    wiring: int | None = None
    noise: float = 0.0
    rho: float = 1.0
    mu: float = 0.04
    fatigue: float = 0.0

    def __post_init__(self) -> None:
        checks.number("kappa", self.kappa, 0, 0.01)
        for name in ("gamma", "noise", "rho", "fatigue"):
            checks.number(name, getattr(self, name), 0, 1)
        checks.number("mu", self.mu, 0, 1, above=True)
        checks.one_of("feedback", self.feedback, ["chosen", "both"])
        checks.one_of("gated", self.gated, [True, False])
        if self.wiring is not None:
            checks.whole("wiring", self.wiring, 0)

    @property
    def rule(self) -> Rule:
        return Rule("nearest", self.kappa, self.rho ** (1 / (CORTEX_HZ * TRIAL)), TRIAL / self.mu)


class Brain:
    """The network, and the maze's hold on it. With `record`, `tape` keeps each phase's output."""

    def __init__(self, rat: Rat, rng: np.random.Generator, record: bool = False) -> None:
        self.rat, self.rng, self.arm = rat, rng, 0
        self.net = net = Network(rng if rat.wiring is None else rat.wiring)
        self.tonic, self.gates = net.input(), [net.input(len(PHASES)) for _ in range(2)]
        self.view, self.food, self.jitter = net.input(2), net.input(2), net.input(2)
        self.nuclei = basal_ganglia(net, self.tonic, 2)
        self.nuclei |= {"cortex": [], "value": [], "error": []}
        for arm in range(2):
            cortex = self._cortex(arm)
            self._actor(arm, cortex, self._critic(arm, cortex)[APPROACH])
        self.inhibition = [net.probe(gpi, OUTPUTS["GPi"]) for gpi in self.nuclei["GPi"]]
        self.tape: list[dict[Port | Ensemble, np.ndarray]] | None = None
        if record:
            self.tape, self.values = [], [net.probe(cells) for cells in self.nuclei["value"]]
            net.record_spikes(*net.ensembles)
        self.simulator = Simulator(net)

    def _cortex(self, arm: int) -> Ensemble:
        """An assembly that fires while its arm is in view."""
        cells = self.net.ensemble(ASSEMBLY, encoders=1, intercepts=(0.1, 0.5), points=[[1.0]])
        self.net.connect(self.view, cells, transform=np.eye(2)[arm], tau=0)
        self.nuclei["cortex"].append(cells)
        return cells

    def _learn(self, cortex: Ensemble, post: Ensemble, first: float, error: Ensemble) -> None:
        """Synapses that start by sending `first`, and change by the one rule."""
        weights = first * nef.weights(cortex, post)
        synapses = self.net.learn(cortex, post, self.rat.rule, weights=weights)
        self.net.connect(error, synapses.error)

    def _critic(self, arm: int, cortex: Ensemble) -> list[Ensemble]:
        """For each phase: value cells that always fire, and quiet error cells."""
        net, signs = self.net, np.repeat([[1], [-1]], GROUP // 2, axis=0)
        group = partial(net.ensemble, GROUP, encoders=signs)
        values = [group(intercepts=(-1.2, -0.8)) for _ in PHASES]
        errors = [group(intercepts=(-0.05, 0.3)) for _ in PHASES]
        for phase, (value, error) in enumerate(zip(values, errors, strict=True)):
            net.connect(self.food, error, transform=np.eye(2)[arm])  # R
            if phase != RETURN and self.rat.feedback == "chosen":
                net.connect(values[phase + 1], error, transform=self.rat.gamma)  # + γV(s′)
            net.connect(value, error, transform=-1)  # − V(s)
            gate = SHUT * self.rat.gated * np.eye(len(PHASES))[phase]
            net.connect(self.gates[arm], net.neurons(error), transform=gate, tau=0)
            self._learn(cortex, value, FIRST_VALUES[phase], error)
        self.nuclei["value"] += values
        self.nuclei["error"] += errors
        return errors

    def _actor(self, arm: int, cortex: Ensemble, error: Ensemble) -> None:
        """The cortex drives its arm's channel. Only the synapses onto the striatum learn."""
        for nucleus, weight in FROM_CORTEX.items():
            cells = self.nuclei[nucleus][arm]
            if nucleus == "STN":
                self.net.connect(cortex, cells, transform=weight * FIRST_SALIENCE, tau=TAU_AMPA)
            else:
                self._learn(cortex, cells, weight * FIRST_SALIENCE, error)
            self.net.connect(self.jitter, cells, transform=weight * np.eye(2)[arm], tau=TAU_AMPA)
            self.net.connect(cortex, cells, transform=-weight * self.rat.fatigue, tau=TRIAL)

    def _run(self, phase: int, reward: int = 0) -> int:
        """Simulate one phase, and return the arm that the GPi inhibited less."""
        taken, shut = np.eye(2)[self.arm], np.ones((2, len(PHASES)))
        if self.rat.feedback == "chosen":
            shut[self.arm, phase - 1] = 0  # δ goes to the state that has just been left
            view, food = 1 if phase in (GO, APPROACH) else taken, reward * taken
        else:
            shut[:, APPROACH] = phase != REWARD
            view, food = 1, np.where(taken, reward, 1 - reward) * (phase == REWARD)
        jitter = self.rng.normal(0, self.rat.noise, 2) if phase == APPROACH else 0
        inputs = {self.tonic: 1, self.view: view, self.food: food, self.jitter: jitter}
        inputs |= zip(self.gates, shut, strict=True)
        out = self.simulator.run(list(PHASES.values())[phase], inputs)
        if self.tape is not None:
            self.tape.append(out)
        return int(np.argmin([out[probe].sum() for probe in self.inhibition]))

    def choose(self) -> int:
        """Wait, set off and approach. Until the rat leans one way, its arm is its last one."""
        self._run(DELAY)
        self.arm = self._run(GO)
        return self._run(APPROACH)

    def learn(self, arm: int, reward: int) -> None:
        """Reach the end of an arm, eat or not, and return."""
        self.arm = arm
        self._run(REWARD, reward)
        self._run(RETURN)
