"""Numba compilation with a disk cache that cannot go stale.

Numba's own `cache=True` watches one file, so it misses an edit to a function imported from another.
"""

from collections.abc import Callable
from typing import Any, TypeVar
from unittest.mock import patch

import numba
from numba.core.caching import FunctionCache
from numba.extending import register_jitable

from stdrl_lib._support.fingerprint import cache_folder, fingerprint

F = TypeVar("F", bound=Callable[..., Any])


class _Cache(FunctionCache):
    """Keyed by the fingerprint. A damaged entry counts as a missing one."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.fingerprint = fingerprint(function.__module__)
        folder = cache_folder() / "compiled" / self.fingerprint
        with patch.object(numba.config, "CACHE_DIR", str(folder)):
            super().__init__(function)

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        # If the folder cannot be written, Numba uses one of its own, which all versions share.
        return super()._index_key(sig, codegen), self.fingerprint

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # unpickling damaged bytes can raise anything
            self.flush()
            return None


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`numba.njit` for a kernel's entry point: cached by fingerprint, and free of the GIL."""

    def decorate(function: Callable[..., Any]) -> Any:
        kernel: Any = numba.njit(nogil=True, error_model="numpy", **options)(function)
        if not numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
            kernel._cache = _Cache(function)
        return kernel

    return decorate


def inlined(fastmath: Any = False) -> Callable[[F], F]:
    """For a part of a kernel. It costs no call and no reference counts, but cannot allocate."""
    return register_jitable(forceinline=True, _nrt=False, error_model="numpy", fastmath=fastmath)
