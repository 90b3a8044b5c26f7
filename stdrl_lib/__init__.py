"""Reinforcement learning with synaptic mechanisms.

The names in `__all__` are imported on first use, which keeps `stdrl --help` quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

import gymnasium

if TYPE_CHECKING:
    from stdrl_lib._support.checks import InputError
    from stdrl_lib.experiments.compare import compare
    from stdrl_lib.experiments.pendulum import pendulum, sweep
    from stdrl_lib.td.agent import Agent
    from stdrl_lib.td.grid import Grid
    from stdrl_lib.td.rules import Rule
    from stdrl_lib.td.settings import Learning

__version__ = "0.1.0"
__all__ = ["Agent", "Grid", "InputError", "Learning", "Rule", "compare", "pendulum", "sweep"]
_HOMES = {
    "Agent": "td.agent",
    "Grid": "td.grid",
    "InputError": "_support.checks",
    "Learning": "td.settings",
    "Rule": "td.rules",
    "compare": "experiments.compare",
    "pendulum": "experiments.pendulum",
    "sweep": "experiments.pendulum",
}

gymnasium.register("stdrl/Pendulum-v0", "stdrl_lib.td.pendulum:PendulumEnv")


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'stdrl_lib' has no attribute {name!r}")
    return getattr(import_module(f"stdrl_lib.{_HOMES[name]}"), name)
