"""One function per figure: results in, a `Plot` out."""

from stdrl_lib._support.lazy import submodules

__getattr__, __dir__, __all__ = submodules(__name__, __path__)
