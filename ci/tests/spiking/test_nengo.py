"""The same neurons here and in Nengo, an independent implementation of the NEF."""

import nengo
import numpy as np
import pytest

from ci.benchmarks.peer import in_nengo
from stdrl_lib.spiking import lif
from stdrl_lib.spiking.function_learning import (
    FAST,
    SPREAD,
    FunctionLearning,
    Learner,
    random_walk,
    smooth,
)
from stdrl_lib.spiking.network import Network
from stdrl_lib.spiking.plasticity import Rule
from stdrl_lib.spiking.simulator import Simulator


def rms(x):
    return np.sqrt(np.mean(np.square(x)))


def test_gains_and_biases():
    peaks, intercepts = np.linspace(20, 450, 9), np.linspace(-1, 0.95, 9)
    theirs = np.array(nengo.LIF().gain_bias(peaks, intercepts))
    assert np.array(lif.gain_and_bias(peaks, intercepts)) == pytest.approx(theirs)


@pytest.mark.parametrize("dims", [1, 3])
def test_tuning_curves_and_decoders(dims):
    net = Network(dims)
    a, b = net.ensemble(60, dims, radius=1.1), net.ensemble(5, dims)
    net.connect(a, b, np.square)
    peer, parts = in_nengo(net, {})
    with peer:
        _, rates = nengo.utils.ensemble.tuning_curves(parts[a], peer, inputs=a.points)
        decoders = peer.data[peer.model.toplevel.connections[0]].weights
    assert a.rates(a.points) == pytest.approx(rates, abs=1e-6)
    assert a.decoders(np.square) == pytest.approx(decoders.T, abs=1e-9)  # we fit to 20 bits


@pytest.mark.parametrize("dt", [0.001, 0.0005])
def test_spike_counts_and_a_filtered_channel(dt):
    net = Network(0)
    x, a, b = net.input(), net.ensemble(100), net.ensemble(100)
    net.connect(x, a, tau=0)
    net.connect(a, b, tau=0.005)
    output = net.probe(b, tau=0.02)
    net.record_spikes(a)
    signal = 0.9 * np.sin(12 * dt * np.arange(round(2 / dt)))[:, None]
    ours = Simulator(net, dt).run(2, {x: signal})
    peer, parts = in_nengo(net, {x: signal}, dt)
    with peer:
        peer.run(2)
    counts = (peer.data[parts[a, "spikes"]] > 0).sum(axis=0)
    assert ours[a].sum(axis=0) == pytest.approx(counts, abs=1)  # the starting voltages differ
    theirs = peer.data[parts[output]]
    assert rms(theirs) > 0.5
    assert rms(ours[output] - theirs) < 0.012
    for shift in -2, 2:  # the timing agrees too
        assert rms(ours[output] - theirs) < rms(np.roll(ours[output], shift) - theirs)


def test_the_rate_rule_is_nengos_pes():
    """This also shows that the benchmark's two networks do the same work."""
    learner = Learner(FunctionLearning("square", Rule("rate"), FAST, SPREAD))
    x = random_walk(learner.rng, 8, 1)
    peer, parts = in_nengo(learner.network, {learner.x: x, learner.target: smooth(x**2)})
    with peer:
        peer.run(8)
        theirs = peer.signals[peer.model.sig[parts[learner.synapses]]["weights"]].T
    learner.present(x, learn=True)
    ours = learner.simulator.weights(learner.synapses) - learner.synapses.weights
    assert rms(ours - theirs) < 0.15 * rms(theirs)
