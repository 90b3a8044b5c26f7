"""Freezing the variables that a user's function reads, before Numba compiles it.

Suppose that a rule reads a global `RATE`. Numba looks the value up once, when it compiles the rule,
which may be long after the user handed it in. To make that predictable, we at once rebuild the
function with its own copy of `RATE`. The same is done for the helpers that it calls, and for the
modules whose attributes it reads.
"""

import dis
import random
from collections.abc import Callable
from functools import lru_cache, partial
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numba
import numpy as np

from stdrl_lib._support import checks
from stdrl_lib._support.caching.fingerprint import is_ours
from stdrl_lib._support.compiled import compiled
from stdrl_lib._support.users_code.snapshot import Snapshot, snapshot

Frozen = Snapshot | Callable[..., Any]  # the library's own functions stay as they are
KNOWN_TO_NUMBA = {"builtins", "cmath", "math", "numba", "numpy", "operator", "random", "stdrl_lib"}


class _Names(NamedTuple):
    """The names that some code reads."""

    variables: tuple[str, ...]  # global ones
    attributes: tuple[str, ...]


@lru_cache(maxsize=256)
def _names(code: CodeType) -> _Names:
    """The names that a function reads, and those that the functions inside it do."""
    steps = list(dis.get_instructions(code))
    variables = {step.argval for step in steps if step.opname == "LOAD_GLOBAL"}
    attributes = {step.argval for step in steps if step.opname in ("LOAD_ATTR", "LOAD_METHOD")}
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            variables.update(_names(inner).variables)
            attributes.update(_names(inner).attributes)
    return _Names(tuple(sorted(variables)), tuple(sorted(attributes)))


def _is_users(module: str | None) -> bool:
    return str(module).split(".")[0] not in KNOWN_TO_NUMBA


class _FrozenModule(ModuleType):
    """A module that is pickled with its attributes, where any other is pickled as its name."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _FrozenModule, (self.__name__,), vars(self)


class _Rebuilder:
    """Rebuilds a function and all that it calls, and passes each of them through `wrap`."""

    def __init__(self, wrap: Callable[[Any], Any]) -> None:
        self.wrap = wrap
        self.done: dict[Any, Any] = {}  # functions and modules may refer back to themselves

    def value(self, value: Any, names: _Names) -> Any:
        if isinstance(value, numba.core.dispatcher.Dispatcher):
            value = value.py_func
        if isinstance(value, FunctionType) and _is_users(value.__module__):
            return self.function(value)
        if isinstance(value, ModuleType) and _is_users(value.__name__):
            return self.module(value, names)
        if type(value) is tuple:
            return tuple(self.value(part, names) for part in value)
        return value

    def module(self, module: ModuleType, names: _Names) -> ModuleType:
        if (module, names) not in self.done:
            self.done[module, names] = rebuilt = _FrozenModule(module.__name__)
            for name in names.attributes:
                if hasattr(module, name):
                    setattr(rebuilt, name, self.value(getattr(module, name), names))
        return self.done[module, names]

    def function(self, function: FunctionType) -> Any:
        if function in self.done:
            return self.done[function]
        # Numba's errors name the source file, which cloudpickle drops from the code.
        file = getattr(function, "source_file", function.__code__.co_filename)
        code = function.__code__.replace(co_filename=file)
        names = _names(code)
        variables = {"__name__": function.__module__}
        cells = tuple(CellType() for _ in code.co_freevars)
        rebuilt: Any = FunctionType(code, variables, closure=cells)
        rebuilt.source_file = file
        rebuilt.__defaults__ = self.value(function.__defaults__, names)
        rebuilt.__kwdefaults__ = function.__kwdefaults__
        self.done[function] = self.wrap(rebuilt)
        for name in names.variables:
            if name in function.__globals__:
                variables[name] = self.value(function.__globals__[name], names)
        for cell, original in zip(cells, function.__closure__ or (), strict=True):
            cell.cell_contents = self.value(original.cell_contents, names)
        return self.done[function]


def freeze(name: str, function: Any) -> Frozen:
    """A copy of a function that keeps the present values of the variables that it reads.

    `name` is what an error calls the function.
    """
    function = getattr(function, "py_func", function)
    checks.instance(name, function, FunctionType, "a function")
    if is_ours(function.__module__):
        return function
    return snapshot(name, _Rebuilder(wrap=lambda rebuilt: rebuilt).function(function))


@lru_cache(maxsize=64)
def jitted(function: Frozen) -> Any:
    """A frozen function in a form that kernels can call. Equal ones are compiled once."""
    if not isinstance(function, Snapshot):
        return function
    jit = partial(numba.njit, boundscheck=True, error_model="numpy")
    return _Rebuilder(wrap=jit).function(function.copy())


@compiled()
def _seed(for_numpy: int, for_python: int) -> None:
    np.random.seed(for_numpy)  # noqa: NPY002
    random.seed(for_python)


def seed_compiled_code(rng: np.random.Generator) -> None:
    """Seed the `np.random` and `random` that compiled code uses in this thread.

    The seeds come from a child of `rng`, so its own stream of numbers is not disturbed.
    """
    _seed(*rng.spawn(1)[0].integers(2**32, size=2))
