"""A network keeps what it was handed as it was then, whatever its maker does afterwards."""

import numpy as np
import pytest

from stdrl_lib import InputError, Network, PlainSimulator, Simulator
from stdrl_lib.spiking import nef

either_simulator = pytest.mark.parametrize("simulator", [Simulator, PlainSimulator])


def driven():
    net = Network()
    x, cells = net.input(), net.ensemble(300)
    net.connect(x, cells)
    return net, x, cells


def settled(simulator, net, inputs):
    record = simulator(net).run(0.5, inputs)
    return [record[probe][100:].mean() for probe in net.probes]


@either_simulator
def test_a_function_may_edit_its_argument(simulator):
    def rectified(v):
        v[v < 0] = 0
        return v

    net, x, cells = driven()
    for function in None, rectified, None:
        net.probe(cells, function)
    assert settled(simulator, net, {x: -0.7}) == pytest.approx([-0.7, 0, -0.7], abs=0.03)


@either_simulator
def test_a_function_reads_its_variables_when_it_is_passed(simulator):
    net, x, cells = driven()
    for k in 1, 2, 3:
        net.probe(cells, lambda v: v**k)  # noqa: B023
    assert settled(simulator, net, {x: 0.5}) == pytest.approx([0.5, 0.25, 0.125], abs=0.03)


@either_simulator
def test_one_function_that_fills_one_array_gives_each_probe_its_own_values(simulator):
    net, x, cells = driven()
    out, scale = np.empty_like(cells.points), [0]

    def scaled(v):
        return np.multiply(v, scale[0], out=out)

    for scale[0] in 1, -1:
        net.probe(cells, scaled)
    assert settled(simulator, net, {x: 0.5}) == pytest.approx([0.5, -0.5], abs=0.03)


@either_simulator
@pytest.mark.parametrize(
    "name", ["gain", "bias", "encoders", "points", "transform", "weights", "feedback", "pre_factor"]
)
def test_an_array_may_change_after_it_is_passed(simulator, name):
    def outcome(changed):
        drawn = nef.ensemble(np.random.default_rng(0), 20)
        tuning = {x: getattr(drawn, x).copy() for x in ("gain", "bias", "encoders", "points")}
        shapes = {"weights": (20, 20), "feedback": (20, 1), "pre_factor": 20}
        plastic = {x: np.full(shape, 1e-3) for x, shape in shapes.items()}
        net, transform = Network(), np.ones((1, 1))
        x, cells = net.input(), net.add(nef.Ensemble(**tuning))
        net.connect(x, cells, transform=transform)
        synapses, probe = net.learn(cells, cells, **plastic), net.probe(cells)
        net.connect(x, synapses.error)
        if changed:
            (tuning | plastic | {"transform": transform})[name] *= -2
        running = simulator(net)
        return running.run(0.05, {x: 0.5})[probe].tobytes(), running.weights(synapses).tobytes()

    assert outcome(changed=True) == outcome(changed=False)


def test_a_rule_cannot_change_the_network_but_by_what_it_returns():
    def meddling(now):
        for array in now[:-1]:
            array += 1
        return 0.0

    net, x, cells = driven()
    synapses = net.learn(cells, net.ensemble(5), meddling)
    running = PlainSimulator(net)
    running.run(0.01, {x: 0.5}, learn=False)
    assert (running.weights(synapses) == synapses.weights).all()
    assert running.synapses[synapses].r1.max() <= 1
    with pytest.raises(InputError, match="rule must return its change"):
        running.run(0.01)


def test_each_rule_keeps_its_variables_and_each_simulator_its_own_state():
    net, _, cells = driven()
    post, calls = net.ensemble(5), []
    for k in 1, 2:
        net.learn(cells, post, lambda now: calls.append(0) or 1e-6 * k * len(calls), weights=0)  # noqa: B023
    for _ in range(2):
        running = PlainSimulator(net)
        running.run(0.002)
        assert [running.weights(x).mean() for x in net.plastic] == pytest.approx([3e-6, 6e-6])


def test_a_probe_that_is_refused_leaves_nothing_behind():
    net, _, cells = driven()
    with pytest.raises(InputError, match="tau"):
        net.probe(cells, tau=-1)
    assert not net.probes


def test_an_ensemble_is_solved_once_for_all_its_functions(monkeypatch):
    solved, real = [], nef.Inverse
    monkeypatch.setattr(nef, "Inverse", lambda matrix: solved.append(1) or real(matrix))
    net, _, cells = driven()
    for k in range(20):
        net.probe(cells, lambda v, k=k: v**k)
    Simulator(net), PlainSimulator(net)
    usual = cells.decoders(np.square)
    assert len(solved) == 1
    assert np.abs(cells.decoders(np.square, noise=0.001)).max() > 2 * np.abs(usual).max()
    assert (cells.decoders(np.square) == usual).all()
    with pytest.raises(ValueError, match="read-only"):  # so the solution cannot go stale
        cells.bias[0] = 0
