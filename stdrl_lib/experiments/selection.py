"""The spiking basal ganglia on their own, driven by a sequence of saliences."""

from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from stdrl_lib._support import checks
from stdrl_lib._support.jobs import run_jobs
from stdrl_lib._support.seeds import generator
from stdrl_lib.spiking.basal_ganglia import THRESHOLDS, circuit
from stdrl_lib.spiking.nef import MAX_NEURONS
from stdrl_lib.spiking.network import Network
from stdrl_lib.spiking.running import DT
from stdrl_lib.spiking.simulator import Simulator

HOLD = 200  # steps for each row of saliences


@dataclass(frozen=True)
class Selection:
    """What one network of `select_action` did, in steps of 1 ms.

    Attributes:
        salience (numpy.ndarray): The input, with shape (steps, channels).
        outputs (dict[str, numpy.ndarray]): For each nucleus, the output that is decoded from its
            spikes, with shape (steps, channels).
        spikes (dict[str, numpy.ndarray]): For each nucleus, whether each of its first ten neurons
            fired, with shape (steps, channels, 10).

    Example:
        >>> from stdrl_lib import select_action
        >>> [run] = select_action([0.3, 0.8])
        >>> run.outputs["GPi"].shape, run.settled("GPi").shape
        ((200, 2), (1, 2))
    """

    salience: np.ndarray
    outputs: dict[str, np.ndarray]
    spikes: dict[str, np.ndarray]

    def settled(self, nucleus: str) -> np.ndarray:
        """The mean output over the second half of each offer.

        Args:
            nucleus: D1, D2, STN, GPe, GPi or thalamus.

        Returns:
            An array with shape (offers, channels).
        """
        checks.one_of("nucleus", nucleus, THRESHOLDS)
        output = self.outputs[nucleus]
        return output.reshape(-1, HOLD, output.shape[1])[:, HOLD // 2 :].mean(axis=1)


def _select(salience: np.ndarray, n: int, seed: int, run: int) -> Selection:
    net = Network(generator(seed, run))
    tonic, cortex, nuclei, probes = circuit(net, salience.shape[1], n)
    net.record_spikes(*net.ensembles)
    held = salience.repeat(HOLD, axis=0)
    out = Simulator(net).run(len(held) * DT, {tonic: 1, cortex: held})
    return Selection(
        salience=held,
        outputs={k: np.hstack([out[probe] for probe in probes[k]]) for k in nuclei},
        spikes={k: np.stack([out[cells][:, :10] for cells in nuclei[k]], axis=1) for k in nuclei},
    )


def select_action(
    salience: ArrayLike,
    runs: int = 1,
    n: int = 40,
    *,
    seed: int = 0,
    workers: int | None = None,
    executor: Executor | None = None,
) -> list[Selection]:
    """Offer some actions to the spiking basal ganglia. Each offer lasts 0.2 s, and nothing learns.

    Args:
        salience (array): How much each action is wanted, usually from 0 to 1, with shape (offers,
            channels). There are 1 to 64 channels.
        runs: The number of networks, at least 1.
        n: The neurons in each channel of each nucleus, from 1 to 5,000.
        seed: A whole number from 0. A run depends on this and on its own number alone.
        workers: The cores to use, from 1 to 1,024. By default it is all of them.
        executor: Any `concurrent.futures.Executor` to run on, in place of `workers`.

    Returns:
        What each network did.

    Example:
        >>> from stdrl_lib import select_action
        >>> [run] = select_action([[0.8, 0.3], [0.3, 0.8]])
        >>> run.settled("thalamus").argmax(axis=1)
        array([0, 1])
    """
    rows = np.atleast_2d(checks.finite("salience", salience))
    if rows.ndim > 2 or not rows.size:
        raise checks.InputError(f"salience must have shape (offers, channels), not {rows.shape}")
    checks.whole("the number of channels", rows.shape[1], 1, 64)
    runs, n = checks.whole("runs", runs), checks.whole("n", n, 1, MAX_NEURONS)
    seed = checks.whole("seed", seed, 0)
    checks.fits_in_memory("salience × runs", rows.size * HOLD * (100 * runs + 12 * n))
    jobs = [(rows, n, seed, run) for run in range(runs)]
    return run_jobs(_select, jobs, workers=workers, executor=executor)
