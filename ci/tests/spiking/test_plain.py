"""The fast simulator against the plain one, and rules of a reader's own."""

import numpy as np
import pytest

from stdrl_lib import InputError, Network, PlainSimulator, Rat, Simulator, Triplet
from stdrl_lib.spiking.brain import Brain
from stdrl_lib.spiking.function_learning import random_walk
from stdrl_lib.spiking.plasticity import POSTER, Rule, weight_change

RULES = [
    Rule("rate"),
    Rule("printed", rho=0.9, recovery=0.2),
    Rule("nearest", decay=0.3),
    Rule("simulator"),
    Rule(Triplet(), rho=0.9),
    Rule(Triplet(nearest=False), 1e-6, decay=0.3),
    Rule(Triplet(tau_plus=0.005, a2_plus=0.01).potentiation_only()),
    Rule(inhibition=True),
    Rule(homeostasis=0.5),
    Rule(eligibility=0.1),
]


def taught(rule, simulator, seconds=0.6):
    net = Network(3)
    x, error, gate = net.input(2), net.input(), net.input()
    pre, post = net.ensemble(21, 2), net.ensemble(13, intercepts=(-1, 0))
    net.connect(x, pre, tau=0)
    net.connect(gate, net.neurons(pre), transform=-3)
    net.connect(pre, post, lambda v: v[:, 0] * v[:, 1], transform=0.5, tau=0.005)
    synapses = net.learn(pre, post, rule)
    net.connect(error, synapses.error, tau=0)
    output = net.probe(post)
    net.record_spikes(pre, post)
    time, running = np.arange(round(1000 * seconds)) / 1000, simulator(net)
    record = running.run(
        seconds, {x: np.sin(time[:, None] * [9, 23]), error: 0.2, gate: time > 0.3}
    )
    return record[pre], record[post], record[output], running.weights(synapses) - synapses.weights


@pytest.mark.parametrize("rule", RULES, ids=range(len(RULES)))
def test_the_fast_simulator_follows_the_plain_one(rule):
    (*spikes, output, change), (*same_spikes, same_output, same_change) = (
        taught(rule, simulator) for simulator in (PlainSimulator, Simulator)
    )
    for plain, fast in zip(spikes, same_spikes, strict=True):
        assert plain.sum() > 300 and (plain != fast).mean() < 0.01
    assert np.abs(output - same_output).mean() < 0.005
    assert np.abs(change - same_change).mean() < 0.01 * np.abs(change).mean()
    if rule.name == "nearest":  # each addition does something
        assert np.abs(change - taught(Rule(), Simulator)[-1]).mean() > 0.03 * np.abs(change).mean()


def test_both_simulators_run_the_whole_rat_alike():
    brain = Brain(Rat(), np.random.default_rng(0), record=True)
    simulators = PlainSimulator(brain.net), brain.simulator
    plain, fast = (x.run(0.15, brain.inputs(3, arm=0, reward=1)) for x in simulators)
    for cells in brain.net.ensembles:
        assert fast[cells].sum() == pytest.approx(plain[cells].sum(), rel=0.05, abs=5)


@pytest.mark.parametrize("triplet", [Triplet(), Triplet(nearest=False)])
def test_a_triplet_brings_its_depression_half(triplet):
    pre, post, _, change = taught(Rule(triplet, 1e-8), Simulator)
    i, j = pre.sum(axis=0).argmax(), post.sum(axis=0).argmax()
    times = np.flatnonzero(pre[:, i]) / 1000, np.flatnonzero(post[:, j]) / 1000
    half = taught(Rule(triplet.potentiation_only(), 1e-8), Simulator)[-1]
    expected = weight_change(*times, triplet) / weight_change(*times, triplet.potentiation_only())
    assert change[i, j] / half[i, j] == pytest.approx(expected, rel=0.03) and expected < 0.9


def test_the_simulators_rule_adds_its_presynaptic_term_and_cuts_its_traces_off():
    pre, post, _, change = taught(Rule("simulator", 1e-8), PlainSimulator)
    half, p = taught(Rule("nearest", 1e-8), PlainSimulator)[-1], Triplet()
    i, j = np.argsort(pre.sum(axis=0))[10], post.sum(axis=0).argmax()
    before, after = np.flatnonzero(pre[:, i]) / 1000, np.flatnonzero(post[:, j]) / 1000

    def cut(spikes, time, tau):
        age = time - max(spikes[spikes < time], default=-9)
        return np.exp(-age / tau) * (age < tau + 1e-9)

    total = sum(cut(before, t, p.tau_plus) * p.a3_plus * cut(after, t, p.tau_y) for t in after)
    total += sum(
        cut(after, t, p.tau_minus) * (p.a2_minus + p.a3_minus * cut(before, t, p.tau_x))
        for t in before
    )
    assert change[i, j] / half[i, j] == pytest.approx(
        total / weight_change(before, after, POSTER), rel=0.01
    )


def test_your_own_rule_runs_on_the_plain_simulator_and_only_there():
    def nearest(now):
        return 3e-4 * now.error * now.post * now.r1 * (POSTER.a2_plus + POSTER.a3_plus * now.o2)

    assert taught(nearest, PlainSimulator)[-1] == pytest.approx(
        taught("nearest", PlainSimulator)[-1]
    )
    with pytest.raises(InputError, match="PlainSimulator"):
        taught(nearest, Simulator)
    for faulty in lambda now: np.ones(3), lambda now: np.nan:
        with pytest.raises(InputError, match="rule's change"):
            taught(faulty, PlainSimulator)


def test_the_defaults_learn_a_hard_function():
    net, rng = Network(0), np.random.default_rng(0)
    x, target, pre, post = net.input(2), net.input(), net.ensemble(200, 2), net.ensemble(100)
    net.connect(x, pre, tau=0)
    synapses = net.learn(pre, post)
    net.connect(target, synapses.error, tau=0.02)
    net.connect(post, synapses.error, transform=-1)
    output, simulator = net.probe(post), Simulator(net)
    walk = random_walk(rng, 100, 2)
    simulator.run(100, {x: walk, target: np.sin(2 * walk[:, 0]) * walk[:, 1]})
    points = rng.uniform(-0.7, 0.7, (30, 2))
    answers = [simulator.run(0.2, {x: point}, learn=False)[output][100:].mean() for point in points]
    assert np.sqrt(np.mean((answers - np.sin(2 * points[:, 0]) * points[:, 1]) ** 2)) < 0.08
