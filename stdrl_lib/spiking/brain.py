"""A spiking rat: the basal ganglia choose, the ventral striatum criticises, one rule trains both.

A state is a phase of the trial and an arm. The maze sets the inputs and the gates. The values, the
errors δ = R + γV(s′) − V(s) and the choice are all carried by spikes.
"""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from stdrl_lib.spiking import nef
from stdrl_lib.spiking.actor_critic import (
    APPROACH,
    ASSEMBLY,
    DELAY,
    GO,
    NUCLEI,
    PHASES,
    RETURN,
    REWARD,
    TRIAL,
    Rat,
)
from stdrl_lib.spiking.basal_ganglia import FROM_CORTEX, OUTPUTS, TAU_AMPA, basal_ganglia
from stdrl_lib.spiking.nef import Ensemble
from stdrl_lib.spiking.network import Input, Network, Plastic
from stdrl_lib.spiking.running import Record
from stdrl_lib.spiking.simulator import simulator_for

FIRST_VALUES = (0.3, 0.3, 0.3, 0.0, 0.0)  # by phase; no reward is left once it has been eaten
# With decay, an arm that is left alone returns to its first value. A low one would never tempt.
RESTING_VALUES = (0.5, 0.5, 0.5, 0.0, 0.0)
FIRST_SALIENCE = 0.8  # high, since a striatal neuron that is silent cannot learn
SHUT = -500  # the current of a closed gate, or of a lesion
TIE = 1e-4  # outputs that differ by less are both silent
GROUP = 24  # neurons in each group of the critic
SECONDS = tuple(PHASES.values())


def positive(delta: np.ndarray) -> np.ndarray:
    return np.maximum(delta, 0)


def negative(delta: np.ndarray) -> np.ndarray:
    return np.minimum(delta, 0)


class Brain:
    """The network, and the maze's hold on it.

    With `record`, `tape` keeps each phase's output. With `adjustable`, the network has the wires by
    which any nucleus can be lesioned and δ be scaled, even where `rat` does not ask for that.
    """

    def __init__(
        self, rat: Rat, rng: np.random.Generator, record: bool = False, adjustable: bool = False
    ) -> None:
        self.rat, self.rng, self.arm = rat, rng, 0
        self.rule = rat.plasticity
        self.shown: dict[tuple[int, int, int], dict[Input, Any]] = {}  # `inputs`, once worked out
        self.splits_delta = adjustable or (rat.positive_gain, rat.negative_gain) != (1, 1)
        self.halves: dict[Any, list[int]] = {positive: [], negative: []}  # their wires' numbers
        self.net = net = Network(rng if rat.wiring is None else rat.wiring)
        self.tonic = net.input()
        self.gates = [net.input(len(PHASES)) for _ in range(2)]
        self.view, self.food, self.jitter = net.input(2), net.input(2), net.input(2)
        self.nuclei = basal_ganglia(net, self.tonic, 2)
        self.nuclei |= {"cortex": [], "value": [], "error": []}
        for arm in range(2):
            cortex = self._cortex(arm)
            self._actor(arm, cortex, self._critic(arm, cortex)[APPROACH])
        self.lesions = {name: self._lesion(name) for name in (NUCLEI if adjustable else rat.lesion)}
        self.outputs = {
            name: [net.probe(cells, OUTPUTS[name]) for cells in self.nuclei[name]]
            for name in ("GPi", "thalamus")
        }
        self.tape: list[Record] | None = None
        if record:
            self.tape = []
            self.values = [net.probe(cells) for cells in self.nuclei["value"]]
            net.record_spikes(*net.ensembles)
        self.simulator = simulator_for(net)

    def _lesion(self, nucleus: str) -> Input:
        """An input that silences a nucleus while it is 1."""
        switch = self.net.input()
        for cells in self.nuclei[nucleus]:
            self.net.connect(switch, self.net.neurons(cells), transform=1000 * SHUT, tau=0)
        return switch

    def _cortex(self, arm: int) -> Ensemble:
        """An assembly that fires while its arm is in view."""
        cells = self.net.ensemble(ASSEMBLY, encoders=1, intercepts=(0.1, 0.5), points=[[1.0]])
        self.net.connect(self.view, cells, transform=np.eye(2)[arm], tau=0)
        self.nuclei["cortex"].append(cells)
        return cells

    def _learn(self, cortex: Ensemble, post: Ensemble, first: float, error: Ensemble) -> None:
        """Synapses that start by sending `first`, and change by the one rule."""
        weights = first * nef.weights(cortex, post)
        synapses = self.net.learn(cortex, post, self.rule, weights=weights)
        self.net.plastic[-1] = replace(synapses, own_decay=self.rat.decay_seconds)
        if self.splits_delta:
            gains = {positive: self.rat.positive_gain, negative: self.rat.negative_gain}
            for half, gain in gains.items():
                self.halves[half].append(len(self.net.connections))
                self.net.connect(error, synapses.error, half, gain)
        else:
            self.net.connect(error, synapses.error)

    def synapses_onto(self, nucleus: str) -> list[Plastic]:
        """The plastic synapses onto each of a nucleus's groups, the left arm's first."""
        return [p for p in self.net.plastic if p.post in self.nuclei[nucleus]]

    def _critic(self, arm: int, cortex: Ensemble) -> list[Ensemble]:
        """For each phase: value cells that always fire, and quiet error cells."""
        net, signs = self.net, np.repeat([[1], [-1]], GROUP // 2, axis=0)
        group = partial(net.ensemble, GROUP, encoders=signs)
        values = [group(intercepts=(-1.2, -0.8)) for _ in PHASES]
        errors = [group(intercepts=(-0.05, 0.3)) for _ in PHASES]
        first = RESTING_VALUES if self.rat.decay else FIRST_VALUES
        for phase, (value, error) in enumerate(zip(values, errors, strict=True)):
            net.connect(self.food, error, transform=np.eye(2)[arm])  # R
            if phase != RETURN and self.rat.feedback == "chosen":
                net.connect(values[phase + 1], error, transform=self.rat.gamma)  # + γV(s′)
            net.connect(value, error, transform=-1)  # − V(s)
            gate = SHUT * self.rat.gated * np.eye(len(PHASES))[phase]
            net.connect(self.gates[arm], net.neurons(error), transform=gate, tau=0)
            self._learn(cortex, value, first[phase], error)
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

    def inputs(self, phase: int, arm: int, reward: int) -> dict[Input, Any]:
        """What the maze shows in a phase, given the arm that the rat has taken or leans towards."""
        taken, shut = np.eye(2)[arm], np.ones((2, len(PHASES)))
        eaten = phase == REWARD
        if self.rat.feedback == "chosen":
            shut[arm, phase - 1] = 0  # δ goes to the state that has just been left
            view, food = np.ones(2) if phase in (GO, APPROACH) else taken, eaten * reward * taken
        else:
            shut[:, APPROACH] = not eaten
            view, food = np.ones(2), eaten * np.where(taken, reward, 1 - reward)
        inputs = {self.tonic: np.ones(1), self.view: view, self.food: food}
        return inputs | dict(zip(self.gates, shut, strict=True))

    def _run(self, phase: int, reward: int = 0) -> Record:
        """Simulate one phase."""
        state = phase, self.arm, reward
        if state not in self.shown:
            self.shown[state] = self.inputs(*state)
        inputs = self.shown[state] | {self.lesions[nucleus]: 1 for nucleus in self.rat.lesion}
        inputs[self.jitter] = self.rng.normal(0, self.rat.noise, 2) if phase == APPROACH else 0
        out = self.simulator.run(SECONDS[phase], inputs)
        if self.tape is not None:
            self.tape.append(out)
        return out

    def _favour(self, out: Record) -> np.ndarray:
        """How strongly the readout favoured each arm over a phase."""
        means = np.array([out[probe].mean() for probe in self.outputs[self.rat.readout]])
        return -means if self.rat.readout == "GPi" else means

    def _winner(self, support: np.ndarray) -> int:
        tied = abs(support[1] - support[0]) < TIE
        return int(self.rng.integers(2) if tied else support.argmax())

    def support(self) -> np.ndarray:
        """Wait, set off and approach. Until the rat leans one way, its arm is its last one."""
        self._run(DELAY)
        self.arm = self._winner(self._favour(self._run(GO)))
        return self._favour(self._run(APPROACH))

    def choose(self) -> int:
        """Go as far as the junction, and take the arm that the readout favours."""
        return self._winner(self.support())

    def learn(self, arm: int, reward: int) -> None:
        """Reach the end of an arm, eat or not, and return."""
        self.arm = arm
        self._run(REWARD, reward)
        self._run(RETURN)
