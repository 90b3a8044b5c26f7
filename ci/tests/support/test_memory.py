"""The memory guard, in a container or a cluster's job."""

import pytest

from stdrl_lib import InputError
from stdrl_lib._support import checks, memory

LIMIT = 200 * 2**20


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/", {"memory.max": LIMIT}),
        ("0::/job/step", {"job/memory.max": LIMIT, "job/step/memory.max": "max"}),
        ("5:cpu:/\n4:memory:/docker/a", {"memory/memory.limit_in_bytes": LIMIT}),
        ("4:memory:/job\n0::/", {"memory/job/memory.limit_in_bytes": LIMIT}),
    ],
)
def test_a_job_may_take_half_of_its_groups_limit(membership, files, tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "MEMBERSHIP", tmp_path / "cgroup")
    monkeypatch.setattr(memory, "GROUPS", tmp_path)
    checks.fits_in_memory("runs", LIMIT)  # as on Windows and macOS, which have no such files
    for name, content in (files | {"cgroup": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    checks.fits_in_memory("runs", LIMIT // 2)
    with pytest.raises(InputError, match="the limit is 100 MB"):
        checks.fits_in_memory("runs", LIMIT // 2 + 1)
