"""All that only the chapters use.

Each chapter has a folder of its own name, with its figures, claims, checks and stored searches.
`kit` holds what they share, and `__init__.pyi` lists the part of it that is offered here.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
