"""Cached results and compiled code: reused when they may be, and never when they may not."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import stdrl_lib
from stdrl_lib._support.caching import fingerprint, machine_code
from stdrl_lib._support.caching.store import Store, pack
from stdrl_lib.td import fast

PACKAGE = """
from stdrl_lib._support.compiled import inlined

@inlined()
def factor():
    'Twice.'
    return 2
"""
MODULE = """
from stdrl_lib._support.compiled import compiled
from stdrl_lib.example import factor

@compiled()
def kernel(x):
    return factor() * x

def job(x):
    return kernel(x)
"""
PROBE = """
from stdrl_lib._support.jobs import run_jobs
from stdrl_lib.example.module import job, kernel
[result] = run_jobs(job, [({},)])
used = kernel.dispatcher
print(result, "cached" if used is None else "compiled" if used.stats.cache_misses else "loaded")
"""


@pytest.fixture
def cache(tmp_path, monkeypatch):
    stdrl_lib.pendulum(runs=1, trials=1, seed=int.from_bytes(os.urandom(4)))  # loads the kernel
    monkeypatch.setenv("STDRL_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_edits_across_files_and_damage_on_disk(tmp_path, cache):
    shutil.copytree(Path(stdrl_lib.__file__).parent, tmp_path / "stdrl_lib")
    (example := tmp_path / "stdrl_lib/example").mkdir()
    (example / "module.py").write_text(MODULE)

    def probe(x, package=PACKAGE):
        (example / "__init__.py").write_text(package)
        command = [sys.executable, "-B", "-c", PROBE.format(x)]
        return subprocess.check_output(command, cwd=tmp_path, text=True).strip()

    assert probe(1) == "2 compiled"
    assert probe(1, PACKAGE.replace("Twice.", "Double.") + "# A comment") == "2 cached"
    assert probe(2) == "4 loaded"
    for path in filter(Path.is_file, cache.rglob("*")):
        path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert probe(1) == "2 compiled"
    [code] = cache.rglob("*.nbc")
    with code.open("r+b") as file:
        file.seek(code.stat().st_size // 4)
        file.write(bytes(min(4096, code.stat().st_size // 2)))
    assert probe(3) == "6 compiled"
    assert probe(4) == "8 loaded"
    assert probe(1, PACKAGE.replace("2", "3")) == "3 compiled"
    # Back on the first version, as after a change of branch, its results and code are still there.
    assert probe(1) == "2 cached" and probe(5) == "10 loaded"


def test_compiled_code_that_was_unused_for_longest_goes_first(tmp_path, monkeypatch):
    monkeypatch.setattr(machine_code, "MOST_BYTES", 3500)
    files = machine_code._CheckedFiles(tmp_path, "version")
    for age, key in enumerate("abc"):
        files.save(key, os.urandom(1000))
        os.utime(files._path(key), (age, age))
    files.load("a")
    files.save("d", os.urandom(1000))
    assert [key for key in "abcd" if files.load(key)] == [*"acd"]


def test_another_version_of_a_package_has_another_fingerprint(monkeypatch):
    before = fingerprint.fingerprint("stdrl_lib.td.agent")
    monkeypatch.setattr(fingerprint, "_PACKAGES", ["0.0"])
    assert fingerprint.fingerprint("stdrl_lib.td.agent") != before


def test_equal_settings_share_their_results(cache, monkeypatch):
    first = stdrl_lib.pendulum(runs=1, trials=2)
    monkeypatch.setattr(fast, "run_pendulum", None)
    assert stdrl_lib.pendulum(rho=0.6, alpha=0.8, runs=1, trials=2).frame().equals(first.frame())


def test_only_the_damaged_entry_is_recomputed(cache, monkeypatch):
    first, calls, real = stdrl_lib.pendulum(runs=16, trials=9), [], fast.run_pendulum
    monkeypatch.setattr(fast, "run_pendulum", lambda *args: calls.append(args) or real(*args))
    content = bytearray((cache / "results.sqlite").read_bytes())
    content[content.index(b"\x1f\x8b\x08") + 60] ^= 1
    (cache / "results.sqlite").write_bytes(content)
    for _ in range(2):
        assert stdrl_lib.pendulum(runs=16, trials=9).frame().equals(first.frame())
    assert len(calls) == 8


def test_results_that_were_unused_for_longest_go_first(cache, monkeypatch):
    monkeypatch.setenv("STDRL_CACHE_MB", "1")
    store = Store()
    for key in "bcd":
        store.save({key: os.urandom(300_000)})
    store.load(["b"])
    store.save({"e": os.urandom(300_000)})
    assert set(store.load([*"bcde"])) == set("bde")
    assert [path.stat().st_size < 10**6 for path in cache.iterdir()] == [True]


def test_a_file_with_further_columns_is_shared_and_not_emptied(cache):
    """Version 0.5 also kept each result's kind and version."""
    cache.mkdir()
    with closing(sqlite3.connect(cache / "results.sqlite")) as database:
        database.execute("CREATE TABLE results (key PRIMARY KEY, kind, version, used, packed)")
        database.execute("INSERT INTO results VALUES ('a', '', '', 0, ?)", [pack("a", 1)])
        database.commit()
    Store().save({"b": 2})
    assert Store().load(["a", "b"]) == {"a": 1, "b": 2}


def on_connecting(monkeypatch, prepare):
    connect = sqlite3.connect

    def prepared(*arguments, **options):
        database = connect(*arguments, **options)
        prepare(database)
        return database

    monkeypatch.setattr(sqlite3, "connect", prepared)


def test_saving_to_a_full_cache_reads_little_of_it(cache, monkeypatch):
    monkeypatch.setenv("STDRL_CACHE_MB", "1")
    store, instructions = Store(), []
    store.save({str(key): os.urandom(100) for key in range(8000)})
    kept = len(store.load([str(key) for key in range(8000)]))
    on_connecting(monkeypatch, lambda x: x.set_progress_handler(lambda: instructions.append(1), 1))
    store.save({"new": os.urandom(5000)})
    assert len(instructions) < kept < 8000
    assert store.load(["new"]) and store.path.stat().st_size <= 10**6


def refuse(database):
    database.close()
    error = sqlite3.OperationalError("disk I/O error")
    error.sqlite_errorname = "SQLITE_IOERR_LOCK"
    raise error


@pytest.mark.parametrize(
    ("prepare", "cause"),
    [
        (refuse, "disk I/O error"),
        (lambda database: database.execute("PRAGMA max_page_count = 8"), "disk is full"),
        (lambda database: database.execute("PRAGMA query_only = ON"), "readonly"),
    ],
)
def test_a_cache_that_fails_costs_one_warning(prepare, cause, cache, monkeypatch, caplog):
    on_connecting(monkeypatch, prepare)
    first, again = (stdrl_lib.pendulum(runs=32, trials=100).frame() for _ in range(2))
    assert first.equals(again) and len(first) == 3200
    [warning] = caplog.messages
    assert cause in warning and str(cache) in warning


def test_a_cache_that_is_no_folder_costs_one_line_for_results_and_code_alike(cache):
    cache.write_text("a file")
    script = """
from stdrl_lib._support.jobs import run_jobs
from stdrl_lib._support.compiled import compiled
from stdrl_lib._support.seeds import generator
from stdrl_lib.td.equations import td_error
compiled()(td_error)(0.0, 0.0, 0.0, 0.0)
print(len(run_jobs(generator, [(0, 0), (0, 1)])))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "2\n" and done.stderr.count("\n") == 1 and "STDRL_CACHE" in done.stderr
    assert cache.read_text() == "a file"


def test_a_table_has_the_same_key_in_every_process():
    script = """
import joblib
from stdrl_lib.experiments.compare.problem import prepare_task
print(joblib.hash(prepare_task("Taxi-v4", None, None, None)))
"""
    assert len({subprocess.check_output([sys.executable, "-c", script]) for _ in range(2)}) == 1
