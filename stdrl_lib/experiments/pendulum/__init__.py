"""Kubota's experiment: many runs of Sarsa(λ) on the pendulum, with one setting or a sweep."""

from stdrl_lib.experiments.pendulum._calls import pendulum, sweep
from stdrl_lib.experiments.pendulum._runs import BLOCK, Runs

__all__ = ["BLOCK", "Runs", "pendulum", "sweep"]
