"""What the labs are given by Python. The tests in `site` use them in a browser."""

import base64
import re
from functools import partial

import numpy as np
import pytest

import stdrl_lib
from stdrl_lib._support.checks import InputError
from stdrl_lib.experiments.bandit import record_bandit
from stdrl_lib.figures import style
from stdrl_lib.spiking.actor_critic import APPROACH, NUCLEI, Rat
from stdrl_lib.spiking.brain import TIE
from stdrl_lib.spiking.maze import Blocks
from stdrl_lib.widgets.explorer import Explorer
from stdrl_lib.widgets.front import FrontLab
from stdrl_lib.widgets.functions import FunctionLab
from stdrl_lib.widgets.lab import bundle
from stdrl_lib.widgets.maze import BIN, MazeLab
from stdrl_lib.widgets.pendulum import PendulumLab
from stdrl_lib.widgets.rat import RatLab
from stdrl_lib.widgets.selection import SelectionLab
from stdrl_lib.widgets.synapse import SynapseLab
from stdrl_lib.widgets.timing import TimingLab


def test_a_bundle_holds_each_import_once():
    script = bundle("pendulum")  # it imports draw.js both directly and through its charts
    assert script.count("class Chart") == 1
    assert re.findall(r"^(?:import \{|export \w+)", script, re.M) == ["export default"]


@pytest.mark.parametrize(
    "make", [SynapseLab, TimingLab, RatLab, SelectionLab, FunctionLab, lambda: PendulumLab(0.1)]
)
def test_each_control_is_labelled_and_linked_to_the_view(make):
    lab = make()
    assert style.MECHANISM in lab.view._esm
    for (name, control), link in zip(lab.controls.items(), lab.links, strict=True):
        assert control.description
        assert (link.source[0], link.target) == (control, (lab.view, name))
        assert getattr(*link.source) == getattr(*link.target)


@pytest.mark.parametrize("alpha", [0, 11, float("nan"), "0.1"])
def test_a_tuned_alpha_off_the_slider_is_refused(alpha):
    with pytest.raises(InputError, match="tuned_alpha"):
        PendulumLab(alpha)


def test_the_explorer_has_a_row_for_each_rho():
    grid = [(rho, alpha) for rho in (1.0, 0.6) for alpha in (0.8, 0.1, 3.2)]
    points = {(r, a): stdrl_lib.pendulum(rho=r, alpha=a, runs=2, trials=25) for r, a in grid}
    view = Explorer(points).view
    assert (view.rhos[view.rho], view.alphas[view.alpha]) == (0.6, 0.8)
    for (rho, alpha), runs in points.items():
        point = view.points[view.rhos.index(rho)][view.alphas.index(alpha)]
        assert point["diverged"] == runs.diverged.sum()
        assert point["curve"][1][0] == pytest.approx(runs.t_stand[:, 10:20].mean(), abs=0.006)


def test_each_row_of_the_mazes_rasters_is_a_recorded_neuron():
    [run] = record_bandit(schedule=Blocks(length=1))
    view = MazeLab(run).view
    bits = np.unpackbits(np.frombuffer(view.bits, np.uint8), bitorder="little")
    rasters = bits.reshape(4, len(NUCLEI), 2, 5, -1)
    assert rasters.any()
    for nucleus, arm, neuron in np.ndindex(*rasters.shape[1:4]):
        recorded = run.spikes[NUCLEI[nucleus]][:, :, arm]
        fired = np.maximum.reduceat(recorded, range(0, recorded.shape[1], BIN), axis=1)
        assert (fired == rasters[:, nucleus, arm, neuron, :, None]).all(axis=(0, 1)).any()


@pytest.mark.parametrize("lesion", [(), "thalamus"])
def test_the_maze_draws_the_output_that_chose_or_a_tie_where_a_coin_did(lesion):
    [run] = record_bandit(Rat(lesion=lesion))
    trials = MazeLab(run).view.trials
    drawn = [np.frombuffer(base64.b64decode(x["output"]), "<f4").reshape(-1, 2) for x in trials]
    left, right = np.array(drawn)[:, run.phase[::BIN] == APPROACH].mean(axis=1).T
    arms, tossed = np.array([x["arm"] for x in trials]), abs(right - left) < TIE
    assert (arms == (right > left))[~tossed].all()
    if lesion:  # neither thalamus fires, so every choice is the coin's
        assert tossed.all() and set(arms) == {0, 1}
    else:
        assert not tossed.all()


@pytest.mark.parametrize(
    "make",
    [
        SynapseLab,
        TimingLab,
        SelectionLab,
        FunctionLab,
        lambda: RatLab(Rat(negative_gain=0.25)),
        lambda: FrontLab(0.1),
        *(partial(PendulumLab, alpha) for alpha in (0.01, 0.074, 0.1, 0.8, 10)),
    ],
)
def test_every_default_and_preset_is_a_step_of_its_slider(make):
    view = make().view
    sliders = [x for x in view.panel if x["kind"] in ("slider", "log")]
    for values in [{}, *(values for _, values in getattr(view, "presets", []))]:
        for slider in sliders:
            value = values.get(slider["name"], getattr(view, slider["name"]))
            steps = np.arange(slider["min"], slider["max"] + 1e-6, slider["step"])
            steps = 10**steps if slider["kind"] == "log" else steps.round(9)
            assert value in [float(f"{x:.3g}") for x in steps], slider["name"]
