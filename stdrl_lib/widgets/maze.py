"""The rat in the maze: scrub through one recorded session of the spiking network."""

import numpy as np

from stdrl_lib._support import checks
from stdrl_lib.experiments.bandit import Recording
from stdrl_lib.spiking.actor_critic import APPROACH, PHASES
from stdrl_lib.spiking.simulator import DT
from stdrl_lib.widgets.lab import Lab, slider

BIN = 5  # steps to a tick of a raster
NEURONS = 5  # shown for each nucleus and arm. With BIN, this keeps the page small.


def _raster(spikes: np.ndarray) -> np.ndarray:
    """Whether each of the busiest neurons fired in each bin, as (trial, arm, neuron, bin)."""
    trials, _, arms, sample = spikes.shape
    fired = spikes.reshape(trials, -1, BIN, arms, sample).any(axis=2)
    busiest = np.argsort(-fired.sum(axis=(0, 1), keepdims=True), kind="stable")[..., :NEURONS]
    return np.take_along_axis(fired, busiest, axis=-1).transpose(0, 2, 3, 1)


class MazeLab(Lab):
    """The rat in the maze, with its spikes and its values, at any moment of a session.

    Args:
        run: One of the recordings from `record_bandit`.

    Example:
        >>> from stdrl_lib import Blocks, record_bandit
        >>> from stdrl_lib.widgets.maze import MazeLab
        >>> lab = MazeLab(record_bandit(schedule=Blocks(length=2))[0])
    """

    def __init__(self, run: Recording) -> None:
        checks.instance("run", run, Recording)
        nuclei = run.nuclei
        rasters = np.stack([_raster(run.spikes[name]) for name in nuclei], axis=1)
        bin_ms = round(1000 * BIN * DT)
        controls = {
            "trial": slider("trial", 1, 1, len(run.trials), 1),
            "time": slider("time (ms)", 0, 0, bin_ms * rasters.shape[-1], bin_ms),
        }
        super().__init__(
            "maze",
            controls,
            trials=run.trials[["p_left", "p_right", "choice", "reward"]].to_dict("records"),
            phases=[[name, round(1000 * seconds)] for name, seconds in PHASES.items()],
            values=run.values[:, :, APPROACH].astype(float).round(3).tolist(),
            nuclei=nuclei,
            shape=rasters.shape,
            bits=np.packbits(rasters, bitorder="little").tobytes(),
        )
