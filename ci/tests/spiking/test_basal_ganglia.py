"""The rate model against reference values, and the spiking circuit against it and against Nengo."""

import nengo
import numpy as np
import pytest

from ci.benchmarks.peer import in_nengo
from stdrl_lib._support.checks import InputError
from stdrl_lib.experiments.selection import HOLD, select_action
from stdrl_lib.spiking import basal_ganglia as bg
from stdrl_lib.spiking.network import Network
from stdrl_lib.spiking.running import DT
from stdrl_lib.spiking.simulator import Simulator

OFFERS = np.array([[0.8, 0.4, 0.3], [0.4, 0.7, 0.5], [0.3, 0.6, 0.9], [0.6, 0.1, 0.3]])
HELD = OFFERS.repeat(HOLD, axis=0)


def settled(signal):
    return signal.reshape(len(OFFERS), HOLD, -1)[:, HOLD // 2 :].mean(axis=1)


@pytest.mark.parametrize(
    ("salience", "gpi"),  # from the constants of ModelDB 83560
    [
        ((0, 0), (0.1695, 0.1695)),
        ((0.4, 0), (0.085, 0.329)),
        ((0.4, 0.6), (0.2335, 0.0415)),
        ((0.6, 0.6), (0.1225, 0.1225)),
    ],
)
def test_the_six_channel_equilibria(salience, gpi):
    assert bg.equilibrium([*salience, 0, 0, 0, 0])["GPi"][:2] == pytest.approx(gpi, abs=5e-5)


@pytest.mark.parametrize("channels", [2, 5, 64])
def test_no_action_is_inhibited_less_than_a_more_salient_one(channels):
    salience = np.sort(np.random.default_rng(channels).random((20, channels)))
    assert (np.diff(bg.equilibrium(salience)["GPi"]) <= 1e-9).all()


def test_every_spiking_nucleus_follows_the_rate_model():
    runs, exact = select_action(OFFERS, runs=12, n=200), bg.equilibrium(OFFERS)
    for nucleus in bg.THRESHOLDS:
        mean = np.mean([run.settled(nucleus) for run in runs], axis=0)
        assert mean == pytest.approx(exact[nucleus], abs=0.15 if nucleus == "thalamus" else 0.08)
    for run in runs:
        assert (run.settled("thalamus").argmax(axis=1) == OFFERS.argmax(axis=1)).all()


def test_nengo_selects_alike_with_the_same_neurons():
    net = Network(0)
    tonic, cortex = net.input(), net.input(3)
    nuclei = bg.basal_ganglia(net, tonic, 3)
    for nucleus, weight in bg.FROM_CORTEX.items():
        for cells, pick in zip(nuclei[nucleus], np.eye(3), strict=True):
            net.connect(cortex, cells, transform=weight * pick, tau=bg.TAU_AMPA)
    net.record_spikes(*net.ensembles)
    inputs = {tonic: np.ones((len(HELD), 1)), cortex: HELD}
    ours = Simulator(net).run(len(HELD) * DT, inputs)
    peer, parts = in_nengo(net, inputs)
    with peer:
        peer.run(len(HELD) * DT)
    theirs = {cells: peer.data[parts[cells, "spikes"]] > 0 for cells in net.ensembles}

    def decoded(spikes, nucleus):
        output = bg.OUTPUTS[nucleus]
        return np.hstack([settled(spikes[e] / DT) @ e.decoders(output) for e in nuclei[nucleus]])

    for nucleus in nuclei:
        slack = 0.02 * (7 if nucleus == "thalamus" else 1)  # its weight magnifies the GPi's error
        gaps = np.abs(decoded(ours, nucleus) - decoded(theirs, nucleus))
        assert gaps.mean() < slack and gaps.max() < 3 * slack
    for spikes in ours, theirs:
        assert (decoded(spikes, "GPi").argmin(axis=1) == OFFERS.argmax(axis=1)).all()


def test_nengos_own_basal_ganglia_has_the_same_wiring():
    with nengo.Network(seed=0) as model:
        circuit = nengo.networks.BasalGanglia(3, output_weight=1)
        nengo.Connection(nengo.Node(nengo.processes.PresentInput(HELD, DT)), circuit.input)
        probe = nengo.Probe(circuit.output, synapse=0.01)
    builder = nengo.builder.Model(DT, decoder_cache=nengo.cache.NoDecoderCache())
    with nengo.Simulator(model, model=builder, progress_bar=False) as peer:
        peer.run(len(HELD) * DT)
    theirs, exact = settled(peer.data[probe]), bg.equilibrium(OFFERS)["GPi"]
    assert (theirs.argmin(axis=1) == exact.argmin(axis=1)).all()
    assert np.abs(theirs - exact).mean() < 0.07  # its neurons and its solver are its own


@pytest.mark.parametrize("salience", [[0.1, np.nan], [], [0.0] * 65])
def test_bad_saliences_are_refused(salience):
    for function in bg.equilibrium, select_action:
        with pytest.raises(InputError, match=r"salience|channels"):
            function(salience)
