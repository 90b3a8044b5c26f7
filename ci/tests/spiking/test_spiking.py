"""The simulator against the equations, and its refusals."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stdrl_lib import Triplet
from stdrl_lib._support.checks import InputError
from stdrl_lib.book.rule.study import mean_drift
from stdrl_lib.spiking import lif, nef
from stdrl_lib.spiking.network import Network
from stdrl_lib.spiking.plasticity import POSTER, RULES, Rule, trace, weight_change
from stdrl_lib.spiking.simulator import Simulator
from stdrl_lib.td.equations import synapse


def taught(rule, n_pre=13, n_post=11, dt=0.001, noise=0.0, **options):
    """Two small ensembles, a plastic matrix, and an error that comes straight from an input."""
    net = Network(3)
    x, error = net.input(2), net.input(2)
    pre = net.ensemble(n_pre, 2, noise=noise)
    post = net.ensemble(n_post, 2, intercepts=(-1, 0), rates=(50, 200))
    net.connect(x, pre, tau=0)
    synapses = net.learn(pre, post, rule, **options)
    net.connect(error, synapses.error, tau=0)
    net.record_spikes(pre, post)
    return Simulator(net, dt), x, error, synapses


def plain_change(rule, synapses, record, errors, dt):
    """The rule as `Rule` states it, synapse by synapse, from the recorded spikes."""
    times, nearest = np.arange(len(errors)) * dt, rule.name == "nearest"
    r1, factor = [], []
    for spikes in record[synapses.pre].T:
        d, last, found = 1.0, 0.0, np.ones(len(times))
        for t in times[spikes]:
            d = 1 - (1 - d) * np.exp((last - t) / rule.recovery)
            found[times > t], d, last = d, rule.rho * d, t
        r1.append(found * trace(times[spikes], times, POSTER.tau_plus, nearest))
    for spikes in record[synapses.post].T:
        o2 = trace(times[spikes], times, POSTER.tau_y, nearest)
        timed = spikes * (POSTER.a2_plus + POSTER.a3_plus * o2)
        steady = np.full(len(times), np.expm1(dt / POSTER.tau_plus))
        factor.append(steady if rule.name == "rate" else timed)
    drive = errors @ synapses.post.scaled_encoders.T
    return rule.kappa * np.array(r1) @ (drive * np.transpose(factor))


@pytest.mark.parametrize("name", ["printed", "nearest", "rate"])
@pytest.mark.parametrize(("rho", "dt"), [(1, 0.001), (0.9, 0.001), (1, 0.0005), (0.9, 0.002)])
def test_weights_follow_the_rule(name, rho, dt):
    rule = Rule(name, rho=rho, recovery=0.2)
    sim, x, error, synapses = taught(rule, dt=dt)
    phase = np.arange(round(0.7 / dt))[:, None] * dt * [9, 23]
    record = sim.run(0.7, {x: np.sin(phase), error: np.cos(phase)})
    expected = plain_change(rule, synapses, record, np.cos(phase), dt)
    scale = np.abs(expected).max()
    assert scale > 1e-5
    assert sim.weights(synapses) - synapses.weights == pytest.approx(expected, abs=1e-4 * scale)


def test_spikes_carry_the_weights_of_the_moment():
    sim, x, error, synapses = taught(Rule("printed", 1e-4))
    decay, expected = np.exp(-0.1), np.zeros(11)
    for _ in range(300):
        spikes = sim.run(0.001, {x: [0.5, 0.2], error: [0.3, -0.4]})[synapses.pre][0]
        expected = decay * expected + (1 - decay) * 1000 * spikes @ sim.weights(synapses)
    state = sim._layout.state
    assert np.abs(expected).max() > 1
    assert state.synaptic[state.plastic["own"][0] :][:11] == pytest.approx(expected, abs=1e-3)


def test_a_variant_scales_rows_and_replaces_the_encoders():
    rows = np.linspace(-1, 1, 13)
    sim, x, error, synapses = taught("rate", weights=0, feedback=[2, 0], pre_factor=rows)
    counts = sim.run(2, {x: [0.5, 0], error: [1, 7]})[synapses.pre].sum(axis=0)
    expected = np.outer(RULES["rate"] * 2 * rows * counts, np.ones(11))
    assert sim.weights(synapses) == pytest.approx(expected, rel=0.03, abs=1e-9)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.lists(st.integers(0, 90), min_size=1, max_size=6), st.integers(1, 70), st.integers(1, 70))
def test_cutting_time_into_calls_changes_nothing(steps, n_pre, n_post):
    results = []
    for cuts in steps, [sum(steps)]:
        sim, x, error, synapses = taught(Rule(rho=0.9), n_pre, n_post, noise=1.0)
        sim.run(0.001, {x: [0.3, 0.4], error: [0.2, -0.1]})
        spikes = np.concatenate([sim.run(n / 1000)[synapses.post] for n in cuts])
        results.append((spikes.tobytes(), sim.weights(synapses).tobytes()))
    assert results[0] == results[1]


def test_frozen_weights_stay():
    sim, x, error, synapses = taught("nearest")
    sim.run(0.1, {x: [0.3, 0.4], error: [1, 1]})
    before = sim.weights(synapses)
    sim.run(1, learn=False)
    assert sim.weights(synapses) == pytest.approx(before, abs=1e-8)
    assert np.abs(before - synapses.weights).max() > 1e-4


@pytest.mark.parametrize("dt", [0.002, 0.001, 0.0001])
def test_spike_counts_follow_the_rate_curve(dt):
    current = np.array([-3, 0.99, 1.01, 1.5, 4, 20, 40, 1000])
    net = Network()
    cells = net.add(nef.Ensemble(np.ones(8), current, np.ones((8, 1)), np.zeros((1, 1))))
    net.record_spikes(cells)
    counts = Simulator(net, dt).run(5)[cells].sum(axis=0)
    assert counts == pytest.approx(5 * lif.rate(current), abs=1.5)


def test_a_full_matrix_equals_its_factors():
    outputs = []
    for full in False, True:
        net = Network(1)
        x, pre, post = net.input(), net.ensemble(50), net.ensemble(45)
        net.connect(x, pre)
        if full:
            net.learn(pre, post, weights=nef.weights(pre, post, np.square))
        else:
            net.connect(pre, post, np.square)
        net.record_spikes(post)
        outputs.append(Simulator(net).run(1, {x: 0.7})[post].sum(axis=0))
    assert outputs[0].sum() > 1000
    assert outputs[0] == pytest.approx(outputs[1], abs=1)


def test_a_gate_silences_only_its_own_ensemble():
    net = Network()
    gate, shut, beside = net.input(), net.ensemble(21), net.ensemble(21)
    net.connect(gate, net.neurons(shut), transform=-50, tau=0)
    net.record_spikes(shut, beside)
    sim = Simulator(net)
    before, after = sim.run(1), sim.run(1, {gate: 1})
    assert before[shut].any() and not after[shut].any()
    assert after[beside].sum(axis=0) == pytest.approx(before[beside].sum(axis=0), abs=1)


def test_noise_is_private_and_keeps_its_effect_at_half_the_step():
    rates = []
    for dt in 0.001, 0.0005:
        net, n = Network(), 200
        quiet = nef.Ensemble(np.ones(n), np.full(n, 0.8), np.ones((n, 1)), np.zeros((1, 1)))
        net.record_spikes(net.add(quiet, noise=1.5))
        spikes = Simulator(net, dt).run(5)[quiet]
        assert spikes.sum(axis=1).var() < 1.2 * spikes.sum(axis=1).mean()
        rates.append(spikes.mean() / dt)
    assert rates[0] > 5
    assert rates[0] == pytest.approx(rates[1], rel=0.15)


@pytest.mark.parametrize("dt", [0.001, 0.0001])
def test_the_slowest_neurons_allowed_still_represent_their_input(dt):
    net = Network()
    x, cells = net.input(), net.ensemble(200, rates=(nef.LOWEST_RATE,) * 2)
    net.connect(x, cells)
    probe = net.probe(cells)
    assert Simulator(net, dt).run(10, {x: 0.5})[probe].mean() == pytest.approx(0.49, abs=0.02)


@pytest.mark.parametrize(("seconds", "steps"), [(0.001, 500), (0.003, 1500), (0.0007, 350)])
def test_parts_of_a_step_add_up(seconds, steps):
    sim, x, _, synapses = taught("rate", dt=0.002)
    sim.run(0, {x: [0.5, 0.2]})
    spikes = np.concatenate([sim.run(seconds)[synapses.pre] for _ in range(1000)])
    whole, x, _, synapses = taught("rate", dt=0.002)
    assert sim.steps == steps
    assert (spikes == whole.run(1000 * seconds, {x: [0.5, 0.2]})[synapses.pre]).all()


def test_times_that_differ_only_in_rounding_are_simultaneous():
    assert (
        weight_change([0.1 + 0.2], [0.3], Triplet())
        == weight_change([0.3], [0.1 + 0.2], Triplet())
        == 0
    )
    assert synapse([0.1 + 0.2], [0.3], 0.4, 0.5) == 1


@pytest.mark.parametrize("nearest", [False, True])
def test_a_trace_is_its_definition_and_takes_memory_in_proportion_to_the_spikes(nearest):
    spikes, times = np.random.default_rng(0).uniform(-2, 2, (2, 60))
    ages = times[:, None] - spikes
    left = np.where(ages > 0, np.exp(-ages / 0.04), 0)
    assert trace(spikes, times, 0.04, nearest) == pytest.approx(
        left.max(1) if nearest else left.sum(1)
    )
    many = np.arange(10_000) / 10
    tracemalloc.start()
    weight_change(many, many + 0.01, Triplet(nearest=nearest))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200 * len(many)


@pytest.mark.parametrize("nearest", [False, True])
def test_mean_drift_matches_poisson_spikes(nearest):
    rng, constants = np.random.default_rng(0), replace(POSTER, nearest=nearest)
    trains = [[rng.uniform(0, 10, rng.poisson(10 * hz)) for hz in (30, 50)] for _ in range(30)]
    simulated = np.mean([weight_change(pre, post, constants) for pre, post in trains]) / 10
    assert simulated == pytest.approx(mean_drift(30, 50, nearest), rel=0.08)


@pytest.mark.parametrize(
    ("name", "mistake"),
    [
        ("n", lambda net, x, a: net.ensemble(0)),
        ("n", lambda net, x, a: net.ensemble(10**6)),
        ("rates", lambda net, x, a: net.ensemble(5, rates=(100, 600))),
        ("rates", lambda net, x, a: net.ensemble(5, rates=(2, 3))),
        ("pre", lambda net, x, a: weight_change([np.nan], [0], POSTER)),
        ("intercepts", lambda net, x, a: net.ensemble(5, intercepts=(0, 2))),
        ("encoders", lambda net, x, a: net.ensemble(5, encoders=0)),
        ("points", lambda net, x, a: net.ensemble(5, 2, points=np.zeros(9))),
        ("points", lambda net, x, a: net.ensemble(5, points=3)),
        ("radius", lambda net, x, a: net.ensemble(5, radius=np.nan)),
        ("transform", lambda net, x, a: net.connect(x, a)),
        ("tau", lambda net, x, a: net.connect(a, a, tau=-1)),
        ("function", lambda net, x, a: net.connect(x, a, np.square)),
        ("function", lambda net, x, a: net.connect(a, a, lambda v: v[0])),
        ("post", lambda net, x, a: net.connect(a, Network().ensemble(5))),
        ("post", lambda net, x, a: net.connect(x, x)),
        ("post", lambda net, x, a: net.connect(a, taught("rate")[3].error, transform=[[1], [1]])),
        ("weights", lambda net, x, a: net.learn(a, a, weights=np.zeros((2, 3)))),
        ("rule", lambda net, x, a: net.learn(a, a, "hebb")),
        ("kappa", lambda net, x, a: Rule(kappa=-1)),
        ("seed", lambda net, x, a: Network(-1)),
        ("dt", lambda net, x, a: Simulator(net, dt=0.01)),
        ("seconds", lambda net, x, a: Simulator(net).run(1e9)),
        ("an input", lambda net, x, a: Simulator(net).run(1, {x: [1, 2, 3]})),
        ("an input", lambda net, x, a: Simulator(net).run(1, {x: np.nan})),
        ("an input", lambda net, x, a: Simulator(net).run(1, {x: 1e300})),
        ("inputs", lambda net, x, a: Simulator(net).run(1, {a: 1})),
    ],
)
def test_mistakes_are_named(name, mistake):
    net = Network()
    with pytest.raises(InputError, match=f"^{name} "):
        mistake(net, net.input(2), net.ensemble(10))
