"""Action selection by the basal ganglia, as rates and as spikes.

The circuit is that of Gurney, Prescott and Redgrave (2001), and its spiking form that of Stewart,
Choo and Eliasmith (2010). Each action has a channel through every nucleus. The thalamus is this
book's own: a tonic drive that the resting GPi holds below threshold.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from stdrl_lib._support import checks
from stdrl_lib._support.checks import finite
from stdrl_lib.spiking.nef import Ensemble
from stdrl_lib.spiking.network import Input, Network, Port

TAU_AMPA, TAU_GABA = 0.002, 0.008  # excitatory and inhibitory synapses, in seconds
RADIUS = 1.5
THRESHOLDS = {"D1": 0.2, "D2": 0.2, "STN": -0.25, "GPe": -0.2, "GPi": -0.2, "thalamus": 0.2}
FROM_CORTEX = {"D1": 1.2, "D2": 0.8, "STN": 1.0}
TONIC = 1.0  # the drive to the thalamus
Nuclei = dict[str, list[Ensemble]]  # by name, an ensemble for each channel


class Projection(NamedTuple):
    pre: str
    post: str
    weight: float
    diffuse: bool = False  # from every channel to every channel


PROJECTIONS = (
    Projection("D1", "GPi", -1),
    Projection("D2", "GPe", -1),
    Projection("STN", "GPi", 0.9, diffuse=True),
    Projection("STN", "GPe", 0.9, diffuse=True),
    Projection("GPe", "GPi", -0.3),
    Projection("GPe", "STN", -1),
    Projection("GPi", "thalamus", -7),
)


def output(nucleus: str, x: np.ndarray) -> np.ndarray:
    """What a nucleus sends on: the part of its input that is above its threshold."""
    return np.maximum(x - THRESHOLDS[nucleus], 0)


OUTPUTS = {nucleus: partial(output, nucleus) for nucleus in THRESHOLDS}


def equilibrium(salience: ArrayLike) -> dict[str, np.ndarray]:
    """The outputs at which the rate model settles.

    Args:
        salience (array): How much each action is wanted, usually from 0 to 1. Its last axis runs
            over the channels, of which there are 1 to 64.

    Returns:
        An array with the shape of `salience`, under each of D1, D2, STN, GPe, GPi and thalamus.

    Example:
        >>> from stdrl_lib.spiking.basal_ganglia import equilibrium
        >>> equilibrium([0.4, 0.6])["thalamus"].round(1)
        array([0. , 0.5])
    """
    salience = np.atleast_1d(finite("salience", salience))
    channels = checks.whole("the number of channels", salience.shape[-1], 1, 64)
    x = {nucleus: np.zeros_like(salience) for nucleus in THRESHOLDS}
    step = 1 / (1 + channels)  # the STN–GPe loop stiffens with each channel
    for _ in range(round(40 / step)):
        drive = {nucleus: FROM_CORTEX.get(nucleus, 0) * salience for nucleus in x}
        drive["thalamus"] += TONIC
        for pre, post, weight, diffuse in PROJECTIONS:
            sent = output(pre, x[pre])
            drive[post] += weight * (sent.sum(axis=-1, keepdims=True) if diffuse else sent)
        x = {nucleus: x[nucleus] + step * (drive[nucleus] - x[nucleus]) for nucleus in x}
    return {nucleus: output(nucleus, x[nucleus]) for nucleus in x}


def basal_ganglia(net: Network, tonic: Input, channels: int, n: int = 40) -> Nuclei:
    """Add the spiking basal ganglia to a network. Connect your cortex to D1, D2 and the STN.

    Args:
        net: The network.
        tonic: An input of one dimension, which drives the thalamus. Hold it at 1.
        channels: The number of actions, from 1 to 64.
        n: The neurons in each channel of each nucleus, from 1 to 5,000.

    Returns:
        A list of the channels' ensembles, under each of D1, D2, STN, GPe, GPi and thalamus.

    Example:
        >>> from stdrl_lib import Network
        >>> from stdrl_lib.spiking.basal_ganglia import basal_ganglia
        >>> net = Network()
        >>> len(basal_ganglia(net, net.input(), channels=3)["GPi"])
        3
    """
    checks.instance("net", net, Network)
    checks.instance("tonic", tonic, Input, "one of the network's inputs")
    checks.whole("channels", channels, 1, 64)
    nuclei = {
        nucleus: [
            net.ensemble(n, radius=RADIUS, encoders=1, intercepts=(threshold / RADIUS, 1))
            for _ in range(channels)
        ]
        for nucleus, threshold in THRESHOLDS.items()
    }
    for pre, post, weight, diffuse in PROJECTIONS:
        for channel, source in enumerate(nuclei[pre]):
            for target in nuclei[post] if diffuse else [nuclei[post][channel]]:
                net.connect(
                    source, target, OUTPUTS[pre], weight, TAU_AMPA if weight > 0 else TAU_GABA
                )
    for target in nuclei["thalamus"]:
        net.connect(tonic, target, transform=TONIC, tau=0)
    return nuclei


class Circuit(NamedTuple):
    """The basal ganglia on their own, with an input in the place of the cortex."""

    tonic: Input
    cortex: Input  # the salience of each action
    nuclei: Nuclei
    probes: dict[str, list[Port]]  # of each ensemble's output


def circuit(net: Network, channels: int, n: int) -> Circuit:
    """Add the basal ganglia, their inputs and their probes."""
    tonic, cortex = net.input(), net.input(channels)
    nuclei = basal_ganglia(net, tonic, channels, n)
    for nucleus, weight in FROM_CORTEX.items():
        for cells, pick in zip(nuclei[nucleus], np.eye(channels), strict=True):
            net.connect(cortex, cells, transform=weight * pick, tau=TAU_AMPA)
    probes = {k: [net.probe(cells, OUTPUTS[k]) for cells in groups] for k, groups in nuclei.items()}
    return Circuit(tonic, cortex, nuclei, probes)
