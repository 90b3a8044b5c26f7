"""The lab in which a network learns a function."""

from dataclasses import replace
from typing import Any

import ipywidgets as widgets
import numpy as np

from stdrl_lib.spiking.function_learning import (
    ACTIVE,
    FAST,
    SLOW,
    SPREAD,
    TASKS,
    WALK,
    FunctionLearning,
    Learner,
)
from stdrl_lib.spiking.nef import evaluate, order
from stdrl_lib.spiking.network import TAU
from stdrl_lib.spiking.plasticity import PlasticityRule, decay
from stdrl_lib.spiking.running import DT
from stdrl_lib.widgets.export import Export, exported_rule
from stdrl_lib.widgets.lab import READOUT, Lab, bundle

FUNCTIONS = {"x²": "square", "x": "channel", "x₁x₂": "product"}
KINDS = {"slow and active": (SLOW, ACTIVE), "the authors’": (FAST, SPREAD)}
RULES = {  # for each kind of neuron
    "all-to-all": (PlasticityRule("printed", 3e-4), PlasticityRule("printed", 1e-5)),
    "nearest-spike": (PlasticityRule("nearest", 2e-3), PlasticityRule("nearest", 3e-4)),
    "simulator’s": (PlasticityRule("simulator", 2e-3), PlasticityRule("simulator", 3e-4)),
    "with homeostasis": (
        PlasticityRule("nearest", 2e-3, homeostasis=10),
        PlasticityRule("nearest", 1e-3, homeostasis=10),
    ),
    "rate": (PlasticityRule("rate", 3e-5), PlasticityRule("rate", 3e-6)),
}


def _coefficients(task: str) -> dict[str, Any]:
    """A quadratic function's linear and quadratic coefficients, from its values."""
    function, dims = TASKS[task].function, TASKS[task].d_in
    unit = np.eye(dims)
    up, down = evaluate(function, unit)[:, 0], evaluate(function, -unit)[:, 0]
    both = evaluate(function, (unit[:, None] + unit).reshape(-1, dims)).reshape(dims, dims)
    return {
        "linear": ((up - down) / 2).tolist(),
        "quadratic": ((both - up - up[:, None]) / 2).tolist(),
    }


def _world(task: str, kind: int) -> dict[str, Any]:
    rates, intercepts = list(KINDS.values())[kind]
    learner = Learner(FunctionLearning(task, rates=rates, intercepts=intercepts))
    blank = np.zeros_like(learner.synapses.weights)  # random ones would only make the page larger
    synapses = replace(learner.synapses, weights=blank)
    learner.network.plastic = [synapses]
    export = Export(learner.network)
    return _coefficients(task) | {
        "input": export.number[learner.x],
        "target": export.number[learner.target],
        "output": export.number[learner.output],
        "post": export.number[synapses.post],
        "network": export.data,
        "rules": [exported_rule(replace(synapses, rule=rule[kind])) for rule in RULES.values()],
        "smoothing": decay(DT, TAU),
        "walk": WALK,
        "rows": order(synapses.pre).tolist(),
        "columns": order(synapses.post).tolist(),
        "gains": synapses.post.gain.round(3).tolist(),
    }


class FunctionLab(Lab):
    """One of the networks of `learn_function`, learning live.

    Example:
        >>> from stdrl_lib.widgets.functions import FunctionLab
        >>> lab = FunctionLab()
    """

    def __init__(self) -> None:
        controls = {
            "task": widgets.Dropdown(options=list(FUNCTIONS), description="function"),
            "neurons": widgets.Dropdown(options=list(KINDS), description="neurons"),
            "rule": widgets.Dropdown(options=list(RULES), description="rule"),
            "speed": widgets.FloatLogSlider(
                1, min=-1, max=1, step=0.25, readout_format=READOUT, description="factor on κ"
            ),
        }
        worlds = [[_world(task, kind) for kind in range(len(KINDS))] for task in FUNCTIONS.values()]
        super().__init__("functions", controls, worker=bundle("spiking_worker"), worlds=worlds)
