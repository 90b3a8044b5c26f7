"""The lab with a living rat. It has the view of `MazeLab`."""

from dataclasses import replace
from typing import Any

import ipywidgets as widgets
import numpy as np

from stdrl_lib._support import checks
from stdrl_lib._support.seeds import generator
from stdrl_lib.spiking import brain as wiring
from stdrl_lib.spiking.actor_critic import APPROACH, NUCLEI, PHASES, Rat
from stdrl_lib.widgets.export import Export
from stdrl_lib.widgets.lab import Lab, bundle, slider
from stdrl_lib.widgets.maze import BIN, NEURONS, STEPS, time_slider, trial_layout

USUAL_RAT = Rat()


def _world(rat: Rat, seed: int) -> dict[str, Any]:
    """The rat's network, and all that the maze shows it, by phase, arm and reward."""
    brain = wiring.Brain(
        replace(rat, positive_gain=1, negative_gain=1), generator(seed, 0), adjustable=True
    )
    critic = [brain.net.probe(cells) for cells in brain.nuclei["value"][APPROACH :: len(PHASES)]]
    export = Export(brain.net)
    number = export.number

    def inputs(phase: int, arm: int, reward: int) -> list[Any]:
        return [
            (number[x], values.tolist()) for x, values in brain.inputs(phase, arm, reward).items()
        ]

    shown = [
        brain.nuclei[name][APPROACH :: len(PHASES)]
        if name in ("value", "error")
        else brain.nuclei[name]
        for name in NUCLEI
    ]
    return {
        "network": export.data,
        "seed": seed,
        "phases": [
            {
                "name": name,
                "steps": steps,
                "inputs": [[inputs(phase, arm, r) for r in (0, 1)] for arm in (0, 1)],
            }
            for phase, (name, steps) in enumerate(STEPS.items())
        ],
        "bin": BIN,
        "cells": [  # those that start to fire soonest
            (number[cells], int(neuron))
            for pair in shown
            for cells in pair
            for neuron in np.argsort((1 - cells.bias) / cells.gain, kind="stable")[:NEURONS]
        ],
        "readout": [number[probe] for probe in brain.outputs[rat.readout]],
        "sign": -1 if rat.readout == "GPi" else 1,
        "tie": wiring.TIE,
        "critic": [number[probe] for probe in critic],
        "jitter": number[brain.jitter],
        "noise": rat.noise,
        "lesions": {name: number[switch] for name, switch in brain.lesions.items()},
        "dopamine": list(brain.halves.values()),
    }


class RatLab(Lab):
    """A living rat, whose rewards, lesions and dopamine can be changed while it runs.

    Args:
        rat: Its settings. Its lesion and its gains are where the controls start. Its rule must
            be built in, with no `eligibility`, and it cannot be one that `knows_phase`.
        seed: A whole number from 0, which decides its neurons and its luck.

    Example:
        >>> from stdrl_lib import Rat
        >>> from stdrl_lib.widgets.rat import RatLab
        >>> lab = RatLab(Rat(lesion="D2"))
    """

    def __init__(self, rat: Rat = USUAL_RAT, seed: int = 0) -> None:
        checks.instance("rat", rat, Rat)
        if rat.knows_phase:
            raise checks.InputError("a lab cannot run a rat with knows_phase")
        lesions = list(dict.fromkeys([(), *((name,) for name in NUCLEI), tuple(rat.lesion)]))
        names = [" and ".join(nuclei) or "none" for nuclei in lesions]
        gains = {"positive_gain": "gain on δ > 0", "negative_gain": "gain on δ < 0"}
        controls = {
            "p_left": slider("chance, left", 0.2, 0, 1, 0.05),
            "p_right": slider("chance, right", 0.7, 0, 1, 0.05),
            **{
                name: slider(label, getattr(rat, name), 0, max(3, getattr(rat, name)), 0.1)
                for name, label in gains.items()
            },
            "lesion": widgets.Dropdown(
                options=names, index=lesions.index(tuple(rat.lesion)), description="lesion"
            ),
            "time": time_slider(),
        }
        super().__init__(
            "rat",
            controls,
            worker=bundle("spiking_worker"),
            world=_world(rat, checks.whole("seed", seed, 0)),
            lesions=lesions,
            layout_of_trial=trial_layout(rat.readout, NEURONS),
        )
