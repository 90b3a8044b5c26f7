"""What a user calls: the pendulum, comparisons, the bandit, choices, and their statistics."""

from stdrl_lib._support.lazy import submodules

__getattr__, __dir__, __all__ = submodules(__name__, __path__)
