"""Packages whose modules are imported on first use, which keeps `stdrl --help` quick."""

import pkgutil
from typing import Any

import lazy_loader


def submodules(package: str, path: list[str]) -> Any:
    """A package's `__getattr__`, `__dir__` and `__all__`."""
    return lazy_loader.attach(package, [x.name for x in pkgutil.iter_modules(path)])
