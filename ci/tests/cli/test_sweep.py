"""`stdrl pendulum` and `stdrl sweep` as users run them, faults included."""

import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import pandas as pd
import pytest
from distributed import Client, LocalCluster

import stdrl_lib
from stdrl_lib._support.caching.store import cache_folder
from stdrl_lib.cli import main

SWEEP = ["sweep", "--rho", "0.6", "1", "--alpha", "0.1", "0.4", "--runs", "48", "--trials", "200"]
STDRL = """
import signal, sys, stdrl_lib.cli
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts deaf to Ctrl-C
sys.exit(stdrl_lib.cli.main())
"""
COMMAND = [sys.executable, "-c", STDRL]


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    out = tmp_path_factory.mktemp("sweep") / "whole.csv"
    assert main([*SWEEP, "--workers", "1", "--out", str(out)]) == 0
    return out


@pytest.fixture
def shared_cache(tmp_path, expected):
    """A cache with the compiled code, but no results."""
    shutil.copytree(cache_folder() / "compiled", tmp_path / "cache/compiled")
    return tmp_path / "cache"


def stored(cache):
    with closing(sqlite3.connect(cache / "results.sqlite")) as database, suppress(sqlite3.Error):
        return database.execute("SELECT key, packed FROM results").fetchall()
    return []


def start(cache, *arguments):
    environment = os.environ | {"STDRL_CACHE": str(cache)}
    return subprocess.Popen([*COMMAND, *arguments], env=environment, stderr=subprocess.PIPE)


def test_pendulum_writes_a_row_for_every_trial(tmp_path, capsys):
    assert main(["pendulum", "--runs", "3", "--trials", "7", "--out", str(tmp_path / "a.csv")]) == 0
    table = pd.read_csv(tmp_path / "a.csv")
    assert list(table) == ["run", "trial", "t_stand", "steps", "diverged"]
    assert (table.run.tolist(), table.trial.tolist()) == (sorted([0, 1, 2] * 7), [*range(1, 8)] * 3)
    assert table.equals(stdrl_lib.pendulum(runs=3, trials=7).frame().astype(table.dtypes))
    assert "censored             3 of 3" in capsys.readouterr().out


def test_the_saved_settings_repeat_the_sweep(expected):
    saved = json.loads(Path(f"{expected}.settings.json").read_bytes())
    assert saved.pop("version") == stdrl_lib.__version__
    assert expected.read_bytes().startswith(b"rho,alpha,run,n_success,censored,diverged\n")
    pd.testing.assert_frame_equal(pd.read_csv(expected), stdrl_lib.sweep(**saved))


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["pendulum", "--rho", "nan"], "rho"),
        (["pendulum", "--alpha", "fast"], "alpha"),
        (["pendulum", "--start", "up"], "start"),
        (["pendulum", "--runs", "1000000", "--trials", "1000000"], "runs × trials"),
        (["sweep", "--rho", "0.5", "2"], "rho"),
        (["sweep", "--runs", "99999", "--out", "no/such/folder/a.csv"], "out"),
        (["sweep", "--runs", "99999", "--out", "."], "out"),
    ],
)
def test_bad_flags_get_one_line_before_any_work(arguments, named, capsys):
    with pytest.raises(SystemExit, match="2"):
        sys.exit(main(arguments))
    error = capsys.readouterr().err
    assert named in error and error.count("\n") == 1


def test_two_commands_share_a_cache(shared_cache, tmp_path, expected):
    outs = [tmp_path / "a.csv", tmp_path / "b.csv"]
    for process in [start(shared_cache, *SWEEP, "--out", out) for out in outs]:
        assert process.communicate()[1] == b"" and process.returncode == 0  # and no bar in a log
    assert outs[0].read_bytes() == outs[1].read_bytes() == expected.read_bytes()


@pytest.mark.parametrize("how", ["SIGTERM"] if os.name == "nt" else ["SIGINT", "SIGKILL"])
def test_a_stopped_sweep_resumes_to_the_same_bytes(how, shared_cache, tmp_path, expected):
    out = tmp_path / "out.csv"
    out.write_bytes(b"older results")
    process = start(shared_cache, *SWEEP, "--workers", "1", "--out", out)
    while process.poll() is None and not stored(shared_cache):
        time.sleep(0.02)
    process.send_signal(getattr(signal, how))
    assert b"Traceback" not in process.communicate()[1] and process.returncode != 0
    assert out.read_bytes() == b"older results"
    done = stored(shared_cache)
    start(shared_cache, *SWEEP, "--out", out).communicate()
    assert out.read_bytes() == expected.read_bytes()
    assert done and set(done) < set(
        stored(shared_cache)
    )  # gzip dates them, so these were not redone


@pytest.mark.slow
def test_a_dask_cluster_gives_identical_results(expected, shared_cache, tmp_path, monkeypatch):
    monkeypatch.setenv("STDRL_CACHE", str(shared_cache))  # for the workers' compiled code
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        executor = client.get_executor()
        table = stdrl_lib.sweep([0.6, 1], [0.1, 0.4], runs=48, trials=200, executor=executor)
        ran = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert sum(ran.values()) >= 24
    pd.testing.assert_frame_equal(table, pd.read_csv(expected))
