"""Numba compilation with a disk cache that cannot go stale.

Numba's own cache watches one file, so it misses an edit to a function imported from another. Each
version of the code therefore gets a folder of its own.
"""

import inspect
import pickle
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from numbers import Number
from types import FunctionType
from typing import Any, TypeVar

import joblib
import numba
import numpy as np
from numba.extending import register_jitable

from stdrl_lib._support import checks
from stdrl_lib._support.cache import cache_folder
from stdrl_lib._support.fingerprint import fingerprint, is_ours

F = TypeVar("F", bound=Callable[..., Any])
config: Any = numba.config
ONE_AT_A_TIME = threading.RLock()  # held while a kernel is set up, so that threads share one copy


def _keep_on_disk(kernel: Any, name: str, modules: tuple[str, ...]) -> None:
    """Cache a kernel in its version's folder, and delete the folders of other versions."""
    folder = cache_folder() / "compiled" / name / fingerprint(*modules)
    usual = config.CACHE_DIR
    with suppress(OSError):  # without a writable folder, it is compiled afresh in each process
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "writable").touch()
        for stale in set(folder.parent.iterdir()) - {folder}:
            shutil.rmtree(stale, ignore_errors=True)
        config.CACHE_DIR = str(folder)
        kernel.enable_caching()
    config.CACHE_DIR = usual


class Kernel:
    """A compiled function that is cached on disk, unless it calls code of the user's."""

    def __init__(self, function: Callable[..., Any], uses: tuple[Any, ...], options: Any) -> None:
        self.parts, self.options = (
            (*uses, function),
            {"nogil": True, "error_model": "numpy"} | options,
        )
        self.dispatcher: Any = None  # made at the first call, so that an import touches no disk

    def _use(self, action: Callable[[Any], Any]) -> Any:
        with ONE_AT_A_TIME:
            if self.dispatcher is None:
                self.dispatcher = numba.njit(**self.options)(self.parts[-1])
                modules = tuple(part.__module__ for part in self.parts)
                if all(map(is_ours, modules)):
                    _keep_on_disk(
                        self.dispatcher, f"{modules[0]}.{self.parts[0].__name__}", modules
                    )
        try:
            return action(self.dispatcher)
        except (pickle.UnpicklingError, EOFError, UnicodeError):  # the cached file is damaged
            self.dispatcher.recompile()
            return action(self.dispatcher)
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(cache_folder())) from None

    def __call__(self, *arguments: Any) -> Any:
        return self._use(lambda dispatcher: dispatcher(*arguments))

    def exactly(self, *examples: Any) -> Callable[..., Any]:
        """The machine code for arguments of these types. It does not check that they are."""
        return self._use(lambda dispatcher: dispatcher.compile(tuple(map(numba.typeof, examples))))


def compiled(*uses: Callable[..., Any], **options: Any) -> Callable[[Callable[..., Any]], Kernel]:
    """`numba.njit` for a kernel's entry point. `uses` names what it calls but does not import."""
    return lambda function: Kernel(function, uses, options)


def inlined() -> Callable[[F], F]:
    """For a part of a kernel. It costs no call and no reference counts, but cannot allocate."""
    return register_jitable(forceinline=True, _nrt=False, error_model="numpy")


@lru_cache(maxsize=64)
def _jit(function: Callable[..., Any], digest: str) -> Any:
    return numba.njit(function, boundscheck=True, error_model="numpy")


def jitted(name: str, function: Any) -> Any:
    """A user's function in a form that kernels can call. The library's own are in one already.

    Numba freezes the variables that a function reads, so it is compiled again when they change.
    """
    if hasattr(function, "py_func"):
        return function
    checks.instance(name, function, FunctionType, "a function")
    if is_ours(function.__module__):
        return function
    read = inspect.getclosurevars(function)
    values = [*read.globals.values(), *read.nonlocals.values()]
    frozen = [x if isinstance(x, Number | np.ndarray | tuple) else id(x) for x in values]
    return _jit(function, joblib.hash(frozen))


@contextmanager
def users_code(name: str) -> Iterator[None]:
    """Report in one line that Numba cannot compile a user's function. Its report is the cause."""
    try:
        yield
    except (numba.NumbaError, TypeError) as error:
        lines = [line for line in str(error).splitlines() if not line.startswith("Failed in")]
        reason = " ".join(" ".join(lines[:3]).split())
        raise checks.InputError(f"{name} cannot be compiled by Numba: {reason}") from error
