"""Spiking networks: the NEF, error-modulated STDP, the basal ganglia and the bandit."""

import pkgutil

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__, [x.name for x in pkgutil.iter_modules(__path__)]
)
