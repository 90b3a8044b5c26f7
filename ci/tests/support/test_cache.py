"""Cached results and compiled code: reused when they may be, and never when they may not."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest

import stdrl_lib
from stdrl_lib._support.fingerprint import fingerprint
from stdrl_lib.td._kernel import loop as kernel

PROBE = """
import stdrl_lib
from stdrl_lib.td._kernel.loop import _run
total = stdrl_lib.pendulum(runs=2, trials={}).steps.sum()
print(total, "compiled" if _run.stats.cache_misses else "loaded" if _run.signatures else "cached")
"""


def test_edits_across_files_and_damage_on_disk(tmp_path):
    package, cache = tmp_path / "stdrl_lib", tmp_path / "cache"
    shutil.copytree(Path(stdrl_lib.__file__).parent, package)

    def probe(trials=5):
        done = subprocess.run(
            [sys.executable, "-B", "-c", PROBE.format(trials)],
            cwd=tmp_path,
            env=os.environ | {"STDRL_CACHE": str(cache)},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return tuple(done.stdout.split())

    def edit(file, old, new):
        text = (package / file).read_text(encoding="utf-8")
        assert old in text
        (package / file).write_text(text.replace(old, new), encoding="utf-8")

    total, how = probe()
    assert how == "compiled"
    edit("book/kubota/figures.py", "two figures", "figures")
    assert probe() == (total, "cached")
    assert probe(trials=6)[1] == "loaded"
    for path in filter(Path.is_file, cache.rglob("*")):
        path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert probe() == (total, "compiled")
    edit("td/pendulum.py", "omega + u\n", "omega + 3 * u\n")  # inlined into the kernel's file
    changed, how = probe()
    assert changed != total and how == "compiled"


@pytest.mark.parametrize("package", [np, numba])
def test_another_version_has_another_fingerprint(package, monkeypatch):
    before = fingerprint("stdrl_lib.td._kernel.loop")
    monkeypatch.setattr(package, "__version__", "0.0")
    assert fingerprint("stdrl_lib.td._kernel.loop") != before


def test_only_the_damaged_entry_is_recomputed(tmp_path, monkeypatch):
    monkeypatch.setenv("STDRL_CACHE", str(tmp_path))
    first, calls, real = stdrl_lib.pendulum(runs=16, trials=9), [], kernel.run
    monkeypatch.setattr(kernel, "run", lambda *args: calls.append(args) or real(*args))
    entry = next(tmp_path.rglob("output.pkl"))
    damaged = bytearray(entry.read_bytes())
    damaged[len(damaged) // 2] ^= 1
    entry.write_bytes(damaged)
    for _ in range(2):
        assert stdrl_lib.pendulum(runs=16, trials=9).frame().equals(first.frame())
    assert len(calls) == 8
