"""A rat with no gates, in which a trace in each synapse has to carry the credit instead."""

from typing import Any

import numpy as np

from stdrl_lib.spiking.actor_critic import APPROACH, ASSEMBLY, GO, PHASES, REWARD, Rat
from stdrl_lib.spiking.brain import FIRST_VALUES, GROUP, Brain
from stdrl_lib.spiking.nef import Ensemble
from stdrl_lib.spiking.network import Input


class PhaseBrain(Brain):
    """The cortex itself tells the phases apart, so nothing needs to be routed.

    Each arm has one assembly for the junction, which drives the actor, and another for the end of
    the arm, which drives the critic. So δ = R − V arises only at the end of the arm that was taken.
    By then the junction's assembly is silent, and only a trace can connect δ with the choice.
    """

    def _critic(self, arm: int, cortex: Ensemble) -> list[Ensemble]:
        net, signs = self.net, np.repeat([[1], [-1]], GROUP // 2, axis=0)
        if arm == 0:
            self.at_the_end = net.input(2)
        place = net.ensemble(ASSEMBLY, encoders=1, intercepts=(0.1, 0.5), points=[[1.0]])
        value = net.ensemble(GROUP, encoders=signs, intercepts=(-1.2, -0.8))
        error = net.ensemble(GROUP, encoders=signs, intercepts=(-0.05, 0.3))
        net.connect(self.at_the_end, place, transform=np.eye(2)[arm], tau=0)
        net.connect(self.food, error, transform=np.eye(2)[arm], tau=0.02)  # as slow as V is
        net.connect(value, error, transform=-1)
        self._learn(place, value, FIRST_VALUES[APPROACH], error)
        self.nuclei["cortex"].append(place)
        self.nuclei["value"].append(value)
        self.nuclei["error"].append(error)
        return [error] * len(PHASES)

    def inputs(self, phase: int, arm: int, reward: int) -> dict[Input, Any]:
        view = np.full(2, float(phase in (GO, APPROACH)))
        at_the_end = (phase == REWARD) * np.eye(2)[arm]
        return super().inputs(phase, arm, reward) | {self.view: view, self.at_the_end: at_the_end}


def brain_of(rat: Rat, rng: np.random.Generator, record: bool = False) -> Brain:
    """The kind of brain that a rat's settings ask for."""
    kind = PhaseBrain if rat.knows_phase else Brain
    return kind(rat, rng, record)
