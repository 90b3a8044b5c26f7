"""A disk cache of compiled code, which cannot go stale and is checked before it is run.

Numba's own `cache=True` falls short in two ways. It watches only the file that defines a function,
so it misses an edit to a helper in another file. And it runs whatever it finds, so a damaged file
crashes Python with a segmentation fault. We therefore replace the part of Numba that reads and
writes the files. Ours are named after the version of all the code behind them, and have a checksum.
"""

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

MOST_BYTES = 100 * 10**6  # all the kernels of one version of the library take about 2 MB
config: Any = numba.config


def _make_room(folder: Path) -> None:
    """Delete the files that were used longest ago, until the rest fit within the limit."""
    with suppress(OSError):  # another process may be making room at the same time
        files = {path: path.stat() for path in folder.rglob("*.nbc")}
        kept = 0
        for path in sorted(files, key=lambda path: files[path].st_mtime, reverse=True):
            kept += files[path].st_size
            if kept > MOST_BYTES:
                path.unlink()


class _CheckedFiles:
    """The files of one version of one kernel, in place of Numba's index and data files.

    Numba supplies the keys, which name the types of the arguments and the processor.
    """

    def __init__(self, folder: Path, version: str) -> None:
        self.folder, self.version = folder, version

    def _path(self, key: Any) -> Path:
        text = repr((self.version, key, sys.implementation.cache_tag))
        return self.folder / f"{sha256(text.encode()).hexdigest()[:20]}.nbc"

    def load(self, key: Any) -> Any:
        path, code = self._path(key), None
        with suppress(OSError):
            code = unpack(path.name, path.read_bytes())
            path.touch()  # so it counts as recently used
        return code

    def save(self, key: Any, code: Any) -> None:
        path = self._path(key)
        path.write_bytes(pack(path.name, code, serialize.dumps))
        _make_room(self.folder)


class _CodeCache(FunctionCache):
    """Numba's cache of one function, kept in our files. Code that cannot be saved still runs."""

    def __init__(self, function: Any, files: _CheckedFiles) -> None:
        usual, config.CACHE_DIR = config.CACHE_DIR, str(files.folder)
        try:
            super().__init__(function)
        finally:
            config.CACHE_DIR = usual
        self._cache_file: Any = files

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except OSError as error:
            warn_unusable(error)


def keep_on_disk(dispatcher: Any, name: str, modules: tuple[str, ...]) -> None:
    """Cache a Numba function. An edit to `modules`, or to what they import, compiles it again."""
    folder = cache_folder() / "compiled"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "writable").touch()
    except OSError as error:
        warn_unusable(error)
    else:
        files = _CheckedFiles(folder, f"{name} {fingerprint(*modules)}")
        dispatcher._cache = _CodeCache(dispatcher.py_func, files)
