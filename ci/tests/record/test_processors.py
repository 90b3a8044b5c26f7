"""Short runs of each model have the record's bytes, here and as if on older processors."""

import os
import platform
import subprocess
import sys

import pytest
from numpy._core._multiarray_umath import __cpu_dispatch__, __cpu_features__

from ci.book.chapter import ROOT
from ci.record import short_runs, stored
from stdrl_lib._support.caching.machine import this_machine

# For each imitation: Numba's name for it, the paths that NumPy loses, and those that glibc does.
OLDER = {
    "haswell": ([x for x in __cpu_dispatch__ if "512" in x or x == "X86_V4"], "-AVX512F"),
    "generic": (__cpu_dispatch__, "-AVX512F,-AVX2,-FMA,-FMA4,-AVX"),
}


@pytest.fixture(scope="module")
def native():
    return short_runs.digests()


def test_this_processor_gives_the_records_bytes(native):
    record = stored.read()
    if others := stored.departures(record):
        pytest.skip(f"the same bits are not promised with {', '.join(others)}")
    assert native == record["short runs"], f"if this is meant, run {record['command']}"


def imitating(name):
    for_numpy, for_glibc = OLDER[name]
    return os.environ | {
        "NUMBA_CPU_NAME": name,
        "NUMBA_CPU_FEATURES": "",
        "NPY_DISABLE_CPU_FEATURES": " ".join(for_numpy),
        "GLIBC_TUNABLES": f"glibc.cpu.hwcaps={for_glibc}",
    }


@pytest.mark.skipif(not __cpu_features__["FMA3"], reason="there is no FMA to do without")
def test_a_processor_that_rounds_otherwise_is_another_machine_to_the_cache():
    script = f"from {this_machine.__module__} import this_machine; print(this_machine().rounding)"
    native, older = (
        subprocess.check_output([sys.executable, "-c", script], env=environment)
        for environment in (None, imitating("generic"))
    )
    assert native.decode().strip() == this_machine().rounding and older != native


@pytest.mark.slow
@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="not an x86-64")
@pytest.mark.parametrize("name", OLDER)
def test_an_older_processor_gives_the_same_bytes(name, native, tmp_path):
    if name == "haswell" and not __cpu_features__["AVX2"]:
        pytest.skip("this processor is older than a Haswell")
    imitation = imitating(name) | {"STDRL_CACHE": str(tmp_path)}
    command = [sys.executable, "-m", "ci.record.short_runs"]
    lines = subprocess.check_output(command, cwd=ROOT, env=imitation, text=True).splitlines()
    rows = [line.split(maxsplit=2) for line in lines]
    assert {result: digest for digest, _, result in rows} == native
