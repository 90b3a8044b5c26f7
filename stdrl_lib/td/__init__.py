"""Sarsa(λ) with a depressing learning rate, and the pendulum that it swings up."""

from stdrl_lib._support.lazy import submodules

__getattr__, __dir__, __all__ = submodules(__name__, __path__)
