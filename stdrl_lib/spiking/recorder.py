"""A rat whose spikes, values and weights are kept, and boiled down as soon as a trial is over."""

from typing import NamedTuple

import numpy as np

from stdrl_lib.spiking.actor_critic import APPROACH, PHASES, Rat
from stdrl_lib.spiking.phase_brain import brain_of
from stdrl_lib.spiking.running import DT

BIN = 100  # steps over which a rate is taken
LEARNING = "D1", "D2", "value"  # the nuclei whose synapses learn
PHASE = np.repeat(range(len(PHASES)), [round(x / DT) for x in PHASES.values()])  # of each step
ByNucleus = dict[str, np.ndarray]


class Wanted(NamedTuple):
    """What is to be kept, as the arguments of `record_bandit` say."""

    sample: int | None
    outputs: bool = True
    weights: bool = False


class Trial(NamedTuple):
    """One trial's part of a `Recording`."""

    spikes: ByNucleus
    rates: ByNucleus
    values: np.ndarray
    inhibition: np.ndarray
    outputs: ByNucleus
    weights: ByNucleus


class Recorder:
    """Chooses and learns as its rat does, and adds to `trials`."""

    def __init__(self, rat: Rat, rng: np.random.Generator, wanted: Wanted) -> None:
        self.brain = brain_of(rat, rng, record=True)
        self.wanted = wanted
        self.trials: list[Trial] = []
        self.ensembles = [cells for groups in self.brain.nuclei.values() for cells in groups]
        self.columns: dict[str, np.ndarray] = {}  # of each nucleus in the raster, a row an arm
        self.sampled: dict[str, np.ndarray] = {}
        first = 0
        for name, groups in self.brain.nuclei.items():
            n = sum(cells.n for cells in groups) // 2
            self.columns[name] = first + np.arange(2 * n).reshape(2, n)
            shown = np.linspace(0, n - 1, n if wanted.sample is None else wanted.sample)
            self.sampled[name] = self.columns[name][:, shown.astype(int)]
            first += 2 * n

    def choose(self) -> int:
        return self.brain.choose()

    def learn(self, arm: int, reward: int) -> None:
        self.brain.learn(arm, reward)
        tape = self.brain.tape
        assert tape
        raster = self._joined(self.ensembles)
        counts = raster.view(np.uint8).reshape(-1, BIN, raster.shape[1]).sum(axis=1, dtype=np.uint8)
        outputs = {name: self._joined(probes) for name, probes in self.brain.outputs.items()}
        values = np.array([tape[APPROACH][probe][-50:].mean() for probe in self.brain.values])
        trial = Trial(
            spikes={name: raster[:, shown] for name, shown in self.sampled.items()},
            rates={
                name: counts[:, columns].sum(axis=(1, 2)) / (BIN * columns.size) / DT
                for name, columns in self.columns.items()
            },
            values=np.broadcast_to(values.reshape(2, -1), (2, len(PHASES))),
            inhibition=outputs["GPi"][PHASE == APPROACH].mean(axis=0),
            outputs=outputs if self.wanted.outputs else {},
            weights={name: self._weights(name) for name in LEARNING if self.wanted.weights},
        )
        self.trials.append(trial)
        tape.clear()

    def _joined(self, parts: list) -> np.ndarray:
        """What some probes or ensembles gave, side by side, with a row for each step of a trial."""
        phases = [np.concatenate([out[x] for x in parts], axis=1) for out in self.brain.tape or []]
        return np.concatenate(phases)

    def _weights(self, nucleus: str) -> np.ndarray:
        """The weights onto a nucleus, with shape (arms, cortical neurons, its neurons)."""
        groups = [self.brain.simulator.weights(p) for p in self.brain.synapses_onto(nucleus)]
        return np.stack(np.hsplit(np.hstack(groups), 2))
