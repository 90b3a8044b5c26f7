"""Numba compilation of the library's kernels."""

import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import numba
from numba.core.errors import UnsupportedBytecodeError
from numba.extending import register_jitable

from stdrl_lib._support import checks
from stdrl_lib._support.caching.fingerprint import is_ours
from stdrl_lib._support.caching.machine_code import keep_on_disk

F = TypeVar("F", bound=Callable[..., Any])
ONE_AT_A_TIME = threading.RLock()  # held while a kernel is set up, so that threads share one copy


class Kernel:
    """A compiled function that is cached on disk, unless it calls code of the user's."""

    def __init__(self, function: Callable[..., Any], uses: tuple[Any, ...], options: Any) -> None:
        self.function, self.uses = function, uses
        self.options = {"nogil": True, "error_model": "numpy"} | options
        self.dispatcher: Any = None  # made at the first call, so that an import touches no disk

    def _ready(self) -> Any:
        with ONE_AT_A_TIME:
            if self.dispatcher is None:
                self.dispatcher = numba.njit(**self.options)(self.function)
                parts = (*self.uses, self.function)
                modules = tuple(part.__module__ for part in parts)
                if all(map(is_ours, modules)):
                    keep_on_disk(self.dispatcher, repr([x.__qualname__ for x in parts]), modules)
        return self.dispatcher

    def __call__(self, *arguments: Any) -> Any:
        return self._ready()(*arguments)

    def exactly(self, *examples: Any) -> Callable[..., Any]:
        """The machine code for arguments of these types. It does not check that they are."""
        return self._ready().compile(tuple(map(numba.typeof, examples)))


def compiled(*uses: Callable[..., Any], **options: Any) -> Callable[[Callable[..., Any]], Kernel]:
    """`numba.njit` for a kernel's entry point. `uses` names what it calls but does not import."""
    return lambda function: Kernel(function, uses, options)


def inlined() -> Callable[[F], F]:
    """For a part of a kernel. It costs no call and no reference counts, but cannot allocate."""
    return register_jitable(forceinline=True, _nrt=False, error_model="numpy")


@contextmanager
def users_code(name: str) -> Iterator[None]:
    """Report in one line that a user's function cannot be compiled, or that it failed."""
    try:
        yield
    except checks.InputError:
        raise
    except (numba.NumbaError, UnsupportedBytecodeError) as error:
        # Numba colours its errors wherever colorama is installed, as it is on Windows.
        text = re.sub(r"\x1b\[[\d;]*m", "", str(error))
        lines = [line for line in text.splitlines() if not line.startswith("Failed in")]
        reason = " ".join(" ".join(lines[:3]).split())
        raise checks.InputError(f"{name} cannot be compiled by Numba: {reason}") from error
    except Exception as error:
        raise checks.InputError(f"{name} failed: {checks.described(error)}") from error
