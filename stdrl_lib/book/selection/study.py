"""The spiking basal ganglia on their own, driven by a sequence of saliences."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from stdrl_lib._support import checks
from stdrl_lib._support.jobs import run_jobs
from stdrl_lib._support.seeds import generator
from stdrl_lib.spiking.basal_ganglia import FROM_CORTEX, OUTPUTS, TAU_AMPA, Nuclei, basal_ganglia
from stdrl_lib.spiking.network import Input, Network, Port
from stdrl_lib.spiking.running import DT
from stdrl_lib.spiking.simulator import Simulator

HOLD = 200  # steps for each row of saliences


@dataclass(frozen=True)
class Selection:
    """What one network did. Each array runs over steps, then channels."""

    salience: np.ndarray
    outputs: dict[str, np.ndarray]  # by nucleus, decoded from its spikes
    spikes: dict[str, np.ndarray]  # by nucleus, with a last axis for ten of the neurons

    def settled(self, nucleus: str) -> np.ndarray:
        """The mean output over the second half of each hold."""
        output = self.outputs[nucleus]
        return output.reshape(-1, HOLD, output.shape[1])[:, HOLD // 2 :].mean(axis=1)


def circuit(
    net: Network, channels: int, n: int
) -> tuple[Input, Input, Nuclei, dict[str, list[Port]]]:
    """Add the basal ganglia and a cortex. Returns the two inputs, the nuclei, and their probes."""
    tonic, cortex = net.input(), net.input(channels)
    nuclei = basal_ganglia(net, tonic, channels, n)
    for nucleus, weight in FROM_CORTEX.items():
        for cells, pick in zip(nuclei[nucleus], np.eye(channels), strict=True):
            net.connect(cortex, cells, transform=weight * pick, tau=TAU_AMPA)
    probes = {k: [net.probe(cells, OUTPUTS[k]) for cells in groups] for k, groups in nuclei.items()}
    return tonic, cortex, nuclei, probes


def _select(salience: np.ndarray, n: int, seed: int, run: int) -> Selection:
    net = Network(generator(seed, run))
    tonic, cortex, nuclei, probes = circuit(net, salience.shape[1], n)
    net.record_spikes(*net.ensembles)
    held = salience.repeat(HOLD, axis=0)
    out = Simulator(net).run(len(held) * DT, {tonic: 1, cortex: held})
    return Selection(
        held,
        {k: np.hstack([out[probe] for probe in probes[k]]) for k in nuclei},
        {k: np.stack([out[cells][:, :10] for cells in nuclei[k]], axis=1) for k in nuclei},
    )


def select(salience: ArrayLike, runs: int = 1, n: int = 40, seed: int = 0) -> list[Selection]:
    """Hold each row of `salience` for 0.2 s, in `runs` networks with `n` neurons to a channel."""
    rows = np.atleast_2d(checks.finite("salience", salience))
    checks.whole("the number of channels", rows.shape[1], 1, 64)
    runs, n, seed = checks.whole("runs", runs), checks.whole("n", n), checks.whole("seed", seed, 0)
    checks.fits_in_memory("salience × runs", rows.size * HOLD * (100 * runs + 12 * n))
    return run_jobs(_select, [(rows, n, seed, run) for run in range(runs)])
