"""Spiking networks: the NEF, error-modulated STDP, the basal ganglia and the bandit."""

from stdrl_lib._support.lazy import submodules

__getattr__, __dir__, __all__ = submodules(__name__, __path__)
