"""A disk cache of machine code, which cannot go stale and is checked before it is run.

Numba's own cache watches one file, so it misses an edit to a function imported from another. Each
version of the code therefore gets a folder of its own. Numba would also run damaged code, so each
file here has a checksum.
"""

import shutil
import sys
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

import numba
from numba.core import serialize
from numba.core.caching import FunctionCache

from stdrl_lib._support.caching.fingerprint import fingerprint
from stdrl_lib._support.caching.store import cache_folder, pack, unpack, warn_unusable

config: Any = numba.config


class _CheckedFiles:
    """Stands in for Numba's index and data files. Its keys name the types and the processor."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def _path(self, key: Any) -> Path:
        text = repr((key, sys.implementation.cache_tag))
        return self.folder / f"{sha256(text.encode()).hexdigest()[:20]}.nbc"

    def load(self, key: Any) -> Any:
        path = self._path(key)
        with suppress(OSError):
            return unpack(path.name, path.read_bytes())
        return None

    def save(self, key: Any, code: Any) -> None:
        path = self._path(key)
        path.write_bytes(pack(path.name, code, serialize.dumps))


class _CodeCache(FunctionCache):
    """Numba's cache of one function, in a given folder. Code that cannot be saved still runs."""

    def __init__(self, function: Any, folder: Path) -> None:
        usual, config.CACHE_DIR = config.CACHE_DIR, str(folder)
        try:
            super().__init__(function)
        finally:
            config.CACHE_DIR = usual
        self._cache_file: Any = _CheckedFiles(folder)

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except OSError as error:
            warn_unusable(error)


def keep_on_disk(dispatcher: Any, name: str, modules: tuple[str, ...]) -> None:
    """Cache a kernel in its version's folder, and delete the folders of other versions."""
    folder = cache_folder() / "compiled" / name / fingerprint(*modules)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "writable").touch()
        for stale in set(folder.parent.iterdir()) - {folder}:
            shutil.rmtree(stale, ignore_errors=True)
    except OSError as error:
        warn_unusable(error)
    else:
        dispatcher._cache = _CodeCache(dispatcher.py_func, folder)
