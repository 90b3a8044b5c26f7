"""Results that have been computed before, in one SQLite file of limited size.

The cache only saves time, so it is never a reason to fail. A damaged result is computed again, and
if the file cannot be used at all, the library warns once and goes on without it.
"""

import gzip
import logging
import multiprocessing
import os
import pickle
import sqlite3
import time
import zlib
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import platformdirs

from stdrl_lib._support.checks import InputError

DEFAULT_MEGABYTES = 1000
PATIENCE = 20  # seconds to wait for another command to finish writing
SCHEMA = """
PRAGMA auto_vacuum = FULL;
PRAGMA synchronous = OFF; -- a power cut costs only the cache
CREATE TABLE IF NOT EXISTS results (key PRIMARY KEY, used, packed);
CREATE INDEX IF NOT EXISTS by_use ON results (used);
"""
DAMAGE = "SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR"
_WARNED_OF: set[Path] = set()


def cache_folder() -> Path:
    """`STDRL_CACHE` if it is set, or else the user's cache folder."""
    return Path(os.environ.get("STDRL_CACHE") or platformdirs.user_cache_dir("stdrl")).expanduser()


def warn_unusable(error: Exception) -> None:
    """Say that the cache cannot be used. It is said once, and never by a worker."""
    folder = cache_folder()
    if folder not in _WARNED_OF and multiprocessing.parent_process() is None:
        _WARNED_OF.add(folder)
        logging.getLogger("stdrl_lib").warning(
            f"stdrl: warning: going on without the cache in {folder} ({error}). "
            "Set STDRL_CACHE to a writable folder on a local disk."
        )


def pack(key: str, value: Any, dumps: Callable[[Any], bytes] = pickle.dumps) -> bytes:
    """A value and its key, as compressed bytes. gzip adds a checksum, which reveals damage."""
    return gzip.compress(dumps((key, value)), compresslevel=1)


def unpack(key: str, packed: bytes) -> Any:
    """The value that was packed with this key, or None if the bytes are damaged."""
    try:
        own_key, value = pickle.loads(gzip.decompress(packed))
    except (OSError, EOFError, TypeError, zlib.error):
        return None
    return value if own_key == key else None


def _limit() -> int:
    """The most bytes that the results may take."""
    given = os.environ.get("STDRL_CACHE_MB") or str(DEFAULT_MEGABYTES)
    if not given.isdecimal():
        raise InputError(f"STDRL_CACHE_MB must be a whole number of megabytes, not {given!r}")
    return int(given) * 10**6


def _bytes_in_use(database: sqlite3.Connection) -> int:
    pages, free_pages, page_size = (
        database.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size")
    )
    return (pages - free_pages) * page_size


def _make_room(database: sqlite3.Connection, limit: int) -> None:
    """Drop the results that were used longest ago, until the rest fit within the limit."""
    oldest = "SELECT rowid FROM results ORDER BY used LIMIT 1"
    while _bytes_in_use(database) > limit:
        if not database.execute(f"DELETE FROM results WHERE rowid = ({oldest})").rowcount:
            return


class Store:
    """The cached results, by their keys.

    A key includes the version of the code, so the results of several versions lie side by side.
    A user who changes branch and comes back finds theirs again, unless the file has filled up.
    """

    def __init__(self) -> None:
        self.path, self.limit = cache_folder() / "results.sqlite", _limit()
        self.usable = True

    def _transact(self, work: Callable[[sqlite3.Connection], object]) -> None:
        """Do some work in one transaction. A damaged file is emptied instead."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self.path, timeout=PATIENCE)) as database, database:
                database.executescript(SCHEMA)
                work(database)
        except (sqlite3.DatabaseError, UnicodeError) as error:
            # Text that cannot be decoded has no code of SQLite's.
            if not getattr(error, "sqlite_errorname", "SQLITE_CORRUPT").startswith(DAMAGE):
                raise
            self.path.write_bytes(b"")

    def _attempt(self, work: Callable[[sqlite3.Connection], object]) -> None:
        """Do some work if the file allows it. After one refusal, this store tries no more."""
        try:
            if self.usable:
                self._transact(work)
        except (OSError, sqlite3.Error) as error:
            self.usable = False
            warn_unusable(error)

    def load(self, keys: list[str]) -> dict[str, Any]:
        """Those of some results that are stored and undamaged. They now count as recently used."""
        found = {}

        def read(database: sqlite3.Connection) -> None:
            query = "SELECT packed FROM results WHERE key = ?"
            for key in keys:
                row = database.execute(query, (key,)).fetchone()
                if row and (result := unpack(key, row[0])) is not None:
                    found[key] = result
            uses = [(time.time(), key) for key in found]
            database.executemany("UPDATE results SET used = ? WHERE key = ?", uses)

        if keys:
            self._attempt(read)
        return found

    def save(self, results: dict[str, Any]) -> None:
        """Store results, and keep the file within its limit."""

        def write(database: sqlite3.Connection) -> None:
            rows = [(key, time.time(), pack(key, result)) for key, result in results.items()]
            database.executemany("REPLACE INTO results (key, used, packed) VALUES (?, ?, ?)", rows)
            _make_room(database, self.limit)

        if results:
            self._attempt(write)
