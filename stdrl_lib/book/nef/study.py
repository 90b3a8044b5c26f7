"""How well an ensemble's spikes represent a number."""

import numpy as np

from stdrl_lib._support import checks
from stdrl_lib._support.jobs import run_jobs
from stdrl_lib._support.seeds import generator
from stdrl_lib.spiking.network import Network
from stdrl_lib.spiking.simulator import Simulator

VALUES = np.linspace(-0.95, 0.95, 20)


def _errors(n: int, seed: int, run: int) -> tuple[float, float]:
    net = Network(generator(seed, run))
    x, neurons = net.input(), net.ensemble(n)
    net.connect(x, neurons, tau=0)
    probe, simulator = net.probe(neurons), Simulator(net)
    decoded = np.array([simulator.run(0.5, {x: value})[probe][100:, 0] for value in VALUES])
    fitted = (neurons.rates(VALUES[:, None]) @ neurons.decoders())[:, 0]
    return np.sqrt(np.mean((fitted - VALUES) ** 2)), np.sqrt(np.mean((decoded.T - fitted) ** 2))


def errors(sizes: list[int], runs: int = 20, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """The RMS distortion and spike noise at steady values, with a row for each run.

    Distortion is the miss of the decoded rates. Noise is the filtered spikes' scatter about those.
    """
    checks.whole("seed", seed, 0)
    jobs = [(n, seed, run) for run in range(checks.whole("runs", runs, 1, 10_000)) for n in sizes]
    distortion, noise = np.transpose(run_jobs(_errors, jobs)).reshape(2, runs, len(sizes))
    return distortion, noise
