"""The lab in which a network learns a function."""

from dataclasses import replace
from typing import Any

import ipywidgets as widgets
import numpy as np

from stdrl_lib.book.export import Export, exported_rule
from stdrl_lib.book.functions.learner import TASKS, WALK, Learner, Setup
from stdrl_lib.book.functions.study import NEURONS
from stdrl_lib.book.nef.figures import order
from stdrl_lib.spiking.nef import evaluate
from stdrl_lib.spiking.network import TAU
from stdrl_lib.spiking.plasticity import Rule, decay
from stdrl_lib.spiking.running import DT
from stdrl_lib.widgets.lab import Lab, bundle

FUNCTIONS = {"x²": "square", "x": "channel", "x₁x₂": "product"}
KINDS = {"slow and active": "slow and active", "the authors’": "original"}
RULES = {  # for each kind of neuron
    "all-to-all": (Rule("printed", 3e-4), Rule("printed", 1e-5)),
    "nearest-spike": (Rule("nearest", 2e-3), Rule("nearest", 3e-4)),
    "simulator’s": (Rule("simulator", 2e-3), Rule("simulator", 3e-4)),
    "with homeostasis": (
        Rule("nearest", 2e-3, homeostasis=10),
        Rule("nearest", 1e-3, homeostasis=10),
    ),
    "rate": (Rule("rate", 3e-5), Rule("rate", 3e-6)),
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
    rates, intercepts = NEURONS[list(KINDS.values())[kind]]
    learner = Learner(Setup(task, rates=rates, intercepts=intercepts))
    blank = np.zeros_like(learner.synapses.weights)  # random ones would only make the page larger
    synapses = replace(learner.synapses, weights=blank)
    learner.network.plastic = [synapses]
    export = Export(learner.network)
    parts = {
        "input": learner.x,
        "target": learner.target,
        "output": learner.output,
        "post": synapses.post,
    }
    return (
        _coefficients(task)
        | {name: export.number[part] for name, part in parts.items()}
        | {
            "network": export.data,
            "rules": [exported_rule(replace(synapses, rule=rule[kind])) for rule in RULES.values()],
            "smoothing": decay(DT, TAU),
            "walk": WALK,
            "rows": order(synapses.pre).tolist(),
            "columns": order(synapses.post).tolist(),
            "gains": synapses.post.gain.round(3).tolist(),
        }
    )


class FunctionLab(Lab):
    """One of the chapter's networks, learning live."""

    def __init__(self) -> None:
        controls = {
            "task": widgets.Dropdown(options=list(FUNCTIONS), description="function"),
            "neurons": widgets.Dropdown(options=list(KINDS), description="neurons"),
            "rule": widgets.Dropdown(options=list(RULES), description="rule"),
            "speed": widgets.FloatLogSlider(1, min=-1, max=1, step=0.25, description="factor on κ"),
        }
        worlds = [[_world(task, kind) for kind in range(len(KINDS))] for task in FUNCTIONS.values()]
        super().__init__("functions", controls, worker=bundle("spiking_worker"), worlds=worlds)
