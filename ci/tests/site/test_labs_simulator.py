"""The labs' JavaScript simulator, run in Chromium and held to the plain one."""

import json

import numpy as np
import pytest

from stdrl_lib import PlainSimulator, Rat, Triplet
from stdrl_lib.spiking.brain import Brain
from stdrl_lib.spiking.function_learning import FAST, SPREAD, FunctionLearning, Learner
from stdrl_lib.spiking.plasticity import Rule
from stdrl_lib.widgets.export import Export
from stdrl_lib.widgets.functions import FunctionLab
from stdrl_lib.widgets.lab import bundle
from stdrl_lib.widgets.rat import RatLab

RUN = """([network, inputs, steps]) => {
  const simulator = new Simulator(network), spikes = [];
  for (const [part, values] of inputs) simulator.values[part].set(values);
  for (let step = 0; step < steps; step++) {
    simulator.step();
    spikes.push(simulator.ensembles.map(({ fired, count }) => [...fired.slice(0, count)]));
  }
  const changes = simulator.plastic.map((p) => [...p.weights].map((w, k) => w - p.first[k]));
  return JSON.stringify({ spikes, changes, values: simulator.values.map((x) => [...x]) });
}"""


@pytest.fixture(scope="module")
def page(browser):
    page = browser.new_page()
    page.add_script_tag(content=bundle("spiking_worker"))
    return page


def assert_same(page, net, inputs, steps):
    net.record_spikes(*net.ensembles)
    export, plain = Export(net), PlainSimulator(net)
    record = plain.run(steps / 1000, inputs)
    given = [(export.number[x], np.asarray(values).tolist()) for x, values in inputs.items()]
    found = json.loads(page.evaluate(RUN, [export.data, given, steps]))
    wrong = fired = 0
    for k, cells in enumerate(net.ensembles):
        for expected, step in zip(record[cells], found["spikes"], strict=True):
            wrong, fired = (
                wrong + len(set(np.flatnonzero(expected)) ^ set(step[k])),
                fired + len(step[k]),
            )
    assert fired > 1000 and wrong < 0.02 * fired  # the exported numbers are rounded
    for probe in net.probes:
        assert found["values"][export.number[probe]] == pytest.approx(record[probe][-1], abs=0.03)
    expected = np.concatenate([(plain.weights(p) - p.weights).ravel() for p in net.plastic])
    assert (
        np.abs(np.concatenate(found["changes"]) - expected).mean() < 0.02 * np.abs(expected).mean()
    )


@pytest.mark.parametrize(
    "rule",
    [
        Rule("rate"),
        Rule("printed", rho=0.9),
        Rule("simulator", decay=0.2),
        Rule(Triplet(), inhibition=True, homeostasis=1),
    ],
    ids=range(4),
)
def test_a_learning_network_fires_and_learns_as_in_python(page, rule):
    learner = Learner(FunctionLearning("square", rule, FAST, SPREAD))
    assert_same(page, learner.network, {learner.x: [0.6], learner.target: [0.36]}, 120)


def test_so_does_the_whole_rat(page):
    brain = Brain(Rat(negative_gain=2), np.random.default_rng(0), adjustable=True)
    assert_same(page, brain.net, brain.inputs(3, 1, 1) | {brain.lesions["D2"]: [1]}, 60)


def test_the_rat_learns_unless_it_has_no_dopamine_or_no_thalamus(page):
    play = """([world, settings]) => {
      jobs.start(world);
      const arms = (chances) =>
        jobs.trials({ count: 40, chances, ...settings }).slice(20).map((x) => x.arm);
      return [arms([0, 1]), arms([1, 0])];
    }"""

    def lead(**changes):
        settings = {"lesioned": [], "gains": [1, 1]} | changes
        right, left = np.mean(page.evaluate(play, [RatLab().view.world, settings]), axis=1)
        return right - left

    assert lead() > 0.9 and lead(gains=[0, 0]) < 0.3 and lead(lesioned=["thalamus"]) < 0.5


def test_the_teacher_shows_the_function_that_python_names_and_tests_its_whole_range(page):
    taught = """(world) => {
      jobs.start({ ...world, walk: 0 });
      simulator.values[world.input].set([0.5, -0.8].slice(0, world.linear.length));
      jobs.teach({ steps: 300, speed: 1 });
      const [target] = present(false), tested = jobs.examine({ steps: 2000 }).rows.map(([x]) => x);
      return [target, Math.min(...tested), Math.max(...tested)];
    }"""
    found = [page.evaluate(taught, worlds[0]) for worlds in FunctionLab().view.worlds]
    targets, least, most = np.transpose(found)
    assert targets == pytest.approx([0.25, 0.5, -0.4])
    assert all(least < [0.05, -0.9, -0.6]) and all(most > [0.85, 0.9, 0.6])
