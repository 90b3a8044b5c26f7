"""The explorer and the live labs."""

from stdrl_lib._support.lazy import submodules

__getattr__, __dir__, __all__ = submodules(__name__, __path__)
