"""The rat in the maze: one recorded session, at any moment."""

from typing import Any

import numpy as np

from stdrl_lib._support import checks
from stdrl_lib.experiments.bandit import Recording
from stdrl_lib.spiking.actor_critic import APPROACH, NUCLEI, PHASES
from stdrl_lib.spiking.brain import TIE
from stdrl_lib.spiking.maze import ARMS
from stdrl_lib.spiking.running import DT
from stdrl_lib.widgets.lab import Lab, packed, slider

BIN = 5  # steps to a tick of a raster
NEURONS = 5  # shown for each nucleus and arm. With BIN, this keeps the page small.
STEPS = {name: round(seconds / DT) for name, seconds in PHASES.items()}


def trial_layout(readout: str, neurons: int) -> dict[str, Any]:
    """What the view needs to know of any trial. A step is a millisecond."""
    return {
        "phases": list(STEPS.items()),
        "bin": BIN,
        "nuclei": NUCLEI,
        "neurons": neurons,
        "readout": readout,
        "tie": TIE,
    }


def time_slider() -> Any:
    return slider("time (ms)", 0, 0, sum(STEPS.values()), BIN)


def _raster(spikes: np.ndarray) -> np.ndarray:
    """Whether each of the busiest neurons fired in each bin, as (trial, arm, neuron, bin)."""
    trials, _, arms, sample = spikes.shape
    fired = spikes.reshape(trials, -1, BIN, arms, sample).any(axis=2)
    busiest = np.argsort(-fired.sum(axis=(0, 1), keepdims=True), kind="stable")[..., :NEURONS]
    return np.take_along_axis(fired, busiest, axis=-1).transpose(0, 2, 3, 1)


class MazeLab(Lab):
    """A recorded session: the rat, its spikes and the output that chose, at any moment.

    Args:
        run: One of the recordings from `record_bandit`, with a `sample` of at least 1.

    Example:
        >>> from stdrl_lib import Blocks, record_bandit
        >>> from stdrl_lib.widgets.maze import MazeLab
        >>> lab = MazeLab(record_bandit(schedule=Blocks(length=2))[0])
    """

    def __init__(self, run: Recording) -> None:
        checks.instance("run", run, Recording)
        sample = min(min(spikes.shape[-1] for spikes in run.spikes.values()), NEURONS)
        checks.whole("the sample of run", sample)
        rasters = np.stack([_raster(run.spikes[name]) for name in NUCLEI], axis=1)
        outputs = run.outputs[run.readout].reshape(len(run.trials), -1, BIN, 2).mean(axis=2)
        trials = [
            {
                "chances": [row.p_left, row.p_right],
                "arm": ARMS.index(row.choice),
                "reward": row.reward,
            }
            | {"values": values.tolist(), "output": packed(output)}
            for row, values, output in zip(
                run.trials.itertuples(), run.values[..., APPROACH], outputs, strict=True
            )
        ]
        super().__init__(
            "maze",
            {"trial": slider("trial", 1, 1, len(trials), 1), "time": time_slider()},
            trials=trials,
            layout_of_trial=trial_layout(run.readout, sample),
            bits=np.packbits(rasters.reshape(len(trials), -1), axis=1, bitorder="little").tobytes(),
        )
