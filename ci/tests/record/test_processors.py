"""Short runs of each model have the record's bytes, here and as if on older processors."""

import os
import platform
import subprocess
import sys

import pytest
from numpy._core._multiarray_umath import __cpu_dispatch__, __cpu_features__

from ci.book.chapter import ROOT
from ci.record import short_runs, stored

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


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="not an x86-64")
@pytest.mark.parametrize("name", OLDER)
def test_an_older_processor_gives_the_same_bytes(name, native, tmp_path):
    if name == "haswell" and not __cpu_features__["AVX2"]:
        pytest.skip("this processor is older than a Haswell")
    for_numpy, for_glibc = OLDER[name]
    imitation = os.environ | {
        "NUMBA_CPU_NAME": name,
        "NUMBA_CPU_FEATURES": "",
        "NPY_DISABLE_CPU_FEATURES": " ".join(for_numpy),
        "GLIBC_TUNABLES": f"glibc.cpu.hwcaps={for_glibc}",
        "STDRL_CACHE": str(tmp_path),
    }
    command = [sys.executable, "-m", "ci.record.short_runs"]
    lines = subprocess.check_output(command, cwd=ROOT, env=imitation, text=True).splitlines()
    rows = [line.split(maxsplit=2) for line in lines]
    assert {result: digest for digest, _, result in rows} == native
