"""Results that have been computed before, in one SQLite file of limited size."""

import errno
import gzip
import os
import pickle
import sqlite3
import time
import zlib
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import platformdirs

from stdrl_lib._support.checks import InputError

DEFAULT_MEGABYTES = 1000
SCHEMA = """
PRAGMA auto_vacuum = FULL;
PRAGMA synchronous = OFF; -- a power cut costs only the cache
CREATE TABLE IF NOT EXISTS results (key PRIMARY KEY, kind, version, used, packed);
CREATE INDEX IF NOT EXISTS by_use ON results (used);
CREATE INDEX IF NOT EXISTS by_kind ON results (kind, version);
"""
ANY = "SELECT 1 FROM results LIMIT 1"
DROP_OLDEST = """DELETE FROM results WHERE key IN (SELECT key FROM (
    SELECT key, sum(length(packed)) OVER (ORDER BY used, key) - length(packed) AS older FROM results
) WHERE older < ?)"""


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
        self._execute("DELETE FROM results WHERE kind = ? AND version != ?", [(kind, version)])

    def _execute(self, statement: str, cases: Iterable[tuple[Any, ...]]) -> list[Any]:
        """Run a statement for each case, in one transaction. A damaged file is emptied instead."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=60)) as database, database:
                database.executescript(SCHEMA)
                return [row for case in cases for row in database.execute(statement, case)]
        except (OSError, sqlite3.OperationalError) as error:
            name = getattr(error, "sqlite_errorname", "")
            if name == "SQLITE_FULL" or getattr(error, "errno", 0) == errno.ENOSPC:
                raise OSError(errno.ENOSPC, "the cache's disk is full", str(self.path)) from None
            message = f"STDRL_CACHE must be a writable folder: {self.path}: {error}"
            raise InputError(message) from None
        except sqlite3.DatabaseError:
            self.path.write_bytes(b"")
            return []

    def load(self, keys: list[str]) -> dict[str, Any]:
        """The results that are stored whole. They then count as newly used."""
        found, now = {}, time.time()
        query = "SELECT key, packed FROM results WHERE key = ? AND version = ?"
        for key, packed in self._execute(query, [(key, self.version) for key in keys]):
            with suppress(OSError, EOFError, zlib.error):  # gzip's checksum found damage
                found[key] = pickle.loads(gzip.decompress(packed))
        self._execute("UPDATE results SET used = ? WHERE key = ?", [(now, key) for key in found])
        return found

    def save(self, results: dict[str, Any]) -> None:
        """Store results. Then drop those that were used longest ago, until the file fits."""
        rows = [
            (key, self.kind, self.version, time.time(), gzip.compress(pickle.dumps(result), 1))
            for key, result in results.items()
        ]
        self._execute("REPLACE INTO results VALUES (?, ?, ?, ?, ?)", rows)
        while (excess := self.path.stat().st_size - self.limit) > 0 and self._execute(ANY, [()]):
            self._execute(DROP_OLDEST, [(excess,)])
