"""A maker is a function that makes a new copy of a task, for each run and in any worker.

The `env` of `compare` may be a Gymnasium id, a function or a `CompiledTask`. This module turns each
of these into a maker.
"""

import copy
import os
import pickle
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

import cloudpickle
import gymnasium as gym
from gymnasium.envs.registration import EnvSpec, load_env_creator

from stdrl_lib._support import checks
from stdrl_lib._support.caching.keys import is_cacheable
from stdrl_lib._support.users_code.snapshot import Snapshot, snapshot
from stdrl_lib.td.compiled_task import CompiledTask


def _loaded(spec: EnvSpec) -> EnvSpec:
    """A registered task whose entry point has been imported, if it was given as a name."""
    if not isinstance(spec.entry_point, str):
        return spec
    creator: Any = load_env_creator(spec.entry_point)
    return replace(spec, entry_point=creator)


def _registry() -> tuple[bytes, ...]:
    """All of Gymnasium's registered tasks, pickled.

    A worker needs them, since it has never run the script in which the user registered theirs.
    """
    pickles = []
    for spec in gym.registry.values():
        with suppress(Exception):  # a broken entry must not stop tasks that do not use it
            in_script = str(spec.entry_point).startswith("__main__:")
            pickles.append(cloudpickle.dumps(_loaded(spec) if in_script else spec))
    return tuple(pickles)


@lru_cache(maxsize=1)
def _register(registry: tuple[bytes, ...]) -> None:
    for pickled in registry:
        with suppress(Exception):
            spec = pickle.loads(pickled)
            gym.registry[spec.id] = spec


@dataclass(frozen=True)
class UsersMaker:
    """Makes a task from a snapshot of a user's function. Runs on such a task are never cached."""

    function: Snapshot
    registry: tuple[bytes, ...]
    process: int  # the id of the user's own process, to tell it from a worker

    def __call__(self, seed: int) -> gym.Env:
        if os.getpid() != self.process:
            _register(self.registry)
        return self.function.copy(seed)()


@dataclass(frozen=True)
class PlainMaker:
    """Makes a task that needs no snapshot, since no run can change what it is made from."""

    function: Callable[[], gym.Env]

    def __call__(self, seed: int) -> gym.Env:
        return self.function()


Maker = UsersMaker | PlainMaker


def users_maker(function: Callable[[], gym.Env]) -> UsersMaker:
    """A maker that calls a user's function.

    Some functions, such as `lambda: env`, return the very same task every time. That task is then
    copied for each run.
    """
    maker = UsersMaker(snapshot("env", function), _registry(), os.getpid())
    one, other = maker(0), maker(0)
    checks.instance("what env returns", one, gym.Env, "a Gymnasium task")
    if one.unwrapped is other.unwrapped:
        return replace(maker, function=snapshot("env", partial(copy.deepcopy, one)))
    one.close()
    other.close()
    return maker


def _by_id(name: str) -> Maker:
    with gym.make(name) as made:
        assert made.unwrapped.spec
        spec = _loaded(gym.spec(made.unwrapped.spec.id))
    function = partial(gym.make, spec)
    # A function as the entry point, or a further wrapper, could name the user's code in text.
    if isinstance(spec.entry_point, type) and not spec.additional_wrappers and is_cacheable(spec):
        return PlainMaker(copy.deepcopy(function))
    return users_maker(function)


def maker_of(env: Any) -> Maker:
    """The maker for a Gymnasium id, a function, or a `CompiledTask`."""
    if isinstance(env, str):
        return _by_id(env)
    if type(env) is CompiledTask:
        return PlainMaker(partial(copy.copy, copy.copy(env)))
    if isinstance(env, CompiledTask):  # a subclass, which may hold anything
        return users_maker(partial(copy.copy, env))
    checks.instance("env", env, Callable, "a Gymnasium id, a function, or a CompiledTask")
    return users_maker(env)
