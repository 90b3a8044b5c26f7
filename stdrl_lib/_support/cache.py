"""Results that have been computed before, in one SQLite file of limited size."""

import errno
import gzip
import os
import pickle
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import platformdirs

from stdrl_lib._support.checks import InputError

DEFAULT_MEGABYTES = 1000
SCHEMA = """
PRAGMA auto_vacuum = FULL;
CREATE TABLE IF NOT EXISTS results (key PRIMARY KEY, kind, version, used, packed);
CREATE INDEX IF NOT EXISTS by_use ON results (used);
CREATE INDEX IF NOT EXISTS by_kind ON results (kind, version);
"""


def cache_folder() -> Path:
    """`STDRL_CACHE` if it is set, or else the user's cache folder."""
    return Path(os.environ.get("STDRL_CACHE") or platformdirs.user_cache_dir("stdrl")).expanduser()


def _limit() -> int:
    """The most bytes that the results may take."""
    given = os.environ.get("STDRL_CACHE_MB") or str(DEFAULT_MEGABYTES)
    if not given.isdecimal():
        raise InputError(f"STDRL_CACHE_MB must be a whole number of megabytes, not {given!r}")
    return int(given) * 10**6


class Store:
    """The results of one kind of job. Opening it drops those of the code's other versions."""

    def __init__(self, kind: str, version: str) -> None:
        self.kind, self.version, self.limit = kind, version, _limit()
        self.path = cache_folder() / "results.sqlite"
        with self._open() as database:
            database.execute("DELETE FROM results WHERE kind = ? AND version != ?", (kind, version))

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        """One transaction. If the file turns out to be damaged, it is emptied for the next one."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(self._connect()) as database, database:
                yield database
        except (OSError, sqlite3.OperationalError) as error:
            name = getattr(error, "sqlite_errorname", "")
            if name == "SQLITE_FULL" or getattr(error, "errno", 0) == errno.ENOSPC:
                raise OSError(errno.ENOSPC, "the cache's disk is full", str(self.path)) from None
            raise InputError(
                f"STDRL_CACHE must be a writable folder: {self.path}: {error}"
            ) from None
        except sqlite3.DatabaseError:
            self.path.write_bytes(b"")

    def _connect(self) -> sqlite3.Connection:
        database = sqlite3.connect(self.path, timeout=60)
        try:
            database.executescript(SCHEMA)
        except sqlite3.OperationalError:
            raise
        except sqlite3.DatabaseError:  # its first page is damaged
            database.close()
            self.path.write_bytes(b"")
            return self._connect()
        database.execute("PRAGMA synchronous = OFF")  # a power cut costs only the cache
        return database

    def load(self, keys: list[str]) -> dict[str, Any]:
        """The results that are stored whole. They then count as newly used."""
        found = {}
        with self._open() as database:
            for key in keys:
                query = "SELECT packed FROM results WHERE key = ? AND version = ?"
                for (packed,) in database.execute(query, (key, self.version)).fetchall():
                    try:
                        found[key] = pickle.loads(gzip.decompress(packed))
                    except (OSError, EOFError, zlib.error):  # gzip's checksum found damage
                        continue
            now = time.time()
            database.executemany(
                "UPDATE results SET used = ? WHERE key = ?", [(now, key) for key in found]
            )
        return found

    def save(self, results: dict[str, Any]) -> None:
        """Store results. Then drop those that were used longest ago, until the file fits."""
        rows = [
            (key, self.kind, self.version, time.time(), gzip.compress(pickle.dumps(result), 1))
            for key, result in results.items()
        ]
        with self._open() as database:
            database.executemany("REPLACE INTO results VALUES (?, ?, ?, ?, ?)", rows)
            size = """SELECT (page_count - freelist_count) * page_size
                FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""
            oldest = (
                "DELETE FROM results WHERE key = (SELECT key FROM results ORDER BY used LIMIT 1)"
            )
            while database.execute(size).fetchone()[0] > self.limit:
                if not database.execute(oldest).rowcount:
                    break
