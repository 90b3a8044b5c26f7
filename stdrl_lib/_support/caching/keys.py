"""Which jobs may be cached, and under what name.

A job's key is a digest of its function, its arguments, and the version of the code behind them.
We can tell the version of our own code, but not whether a user has edited theirs. So a job that
holds any of the user's code has no key, and is never cached.
"""

import io
import pickle
import sys
from collections.abc import Callable, Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple

import gymnasium as gym
import joblib

from stdrl_lib._support.caching.fingerprint import fingerprint, is_ours
from stdrl_lib._support.caching.machine import Machine
from stdrl_lib._support.parameters import Checked
from stdrl_lib._support.users_code.snapshot import Snapshot

VERSIONED = "stdrl_lib", "numpy", "gymnasium"
STANDARD_LIBRARY = Path(pickle.__file__).parent


class Key(NamedTuple):
    """The digest of a job, or of one of its arguments. It is the same on every machine."""

    digest: str
    is_portable: bool  # whether every processor gives it the same bits

    def on(self, machine: Machine) -> str:
        """The name under which the cache keeps this job's result, as one machine computes it."""
        what_matters = machine.platform if self.is_portable else machine
        return sha256(repr((self.digest, what_matters)).encode()).hexdigest()


class _Hashed(NamedTuple):
    """One argument of a job, and its key if it has one."""

    argument: Any
    key: Key | None


def _is_versioned(module: str) -> bool:
    """Whether we can tell which version of a module is in use.

    The standard library is known by its folder, since a user's file may be called `code.py` too.
    """
    package = module.split(".")[0]
    if package in sys.stdlib_module_names:
        file = getattr(sys.modules.get(package), "__file__", None)
        return file is None or Path(file).is_relative_to(STANDARD_LIBRARY)
    return package in VERSIONED


def _methods(kind: type) -> list[FunctionType]:
    members = (member for base in kind.__mro__ for member in vars(base).values())
    return [member for member in members if isinstance(member, FunctionType)]


def _modules(value: Any) -> set[str]:
    """The modules of all the classes, methods and functions that a value holds."""
    found = set()

    class Finder(pickle.Pickler):
        def reducer_override(self, part: Any) -> Any:
            if isinstance(part, Snapshot):
                raise pickle.PicklingError
            if isinstance(part, type | FunctionType):
                found.add(str(part.__module__))
            if isinstance(part, type):
                found.update(str(method.__module__) for method in _methods(part))
            return NotImplemented

    try:
        Finder(io.BytesIO()).dump(value)
    except Exception:  # a snapshot, a lambda, or anything else that pickle refuses, is the user's
        found.add("__main__")
    return found


def is_cacheable(value: Any) -> bool:
    """Whether results that depend on a value may be cached: it holds none of the user's code."""
    return all(map(_is_versioned, _modules(value)))


def _key(value: Any, version_of: Callable[..., str]) -> Key | None:
    """A digest of a value and of the library's code behind it, or None if it is not cacheable."""
    modules = _modules(value)
    if not all(map(_is_versioned, modules)):
        return None
    # Equal settings share a key, though their pickles differ if only one spells a default out.
    content = (type(value), vars(value)) if isinstance(value, Checked) else value
    digest = joblib.hash((content, version_of(*sorted(filter(is_ours, modules)))))
    tasks = {name for name in modules if name.startswith("gymnasium.envs.")}
    return Key(digest, is_portable=tasks <= {gym.make.__module__})


def job_keys(function: Callable[..., Any], jobs: Sequence[tuple[Any, ...]]) -> dict[int, Key]:
    """The key of each job that is cacheable, by the job's place in the list.

    Neighbouring jobs share large arguments, such as a task's table, which are hashed only once.
    """
    version_of = cache(fingerprint)
    latest: dict[int, _Hashed] = {}  # for each place among the arguments
    keys = {}
    for number, job in enumerate(jobs):
        parts = []
        for place, argument in enumerate((function, *job)):
            if place not in latest or latest[place].argument is not argument:
                latest[place] = _Hashed(argument, _key(argument, version_of))
            parts.append(latest[place].key)
        known = [part for part in parts if part]
        if len(known) == len(parts):
            digest = "".join(part.digest for part in known)
            keys[number] = Key(digest, all(part.is_portable for part in known))
    return keys
