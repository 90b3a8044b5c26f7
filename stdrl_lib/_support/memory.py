"""How much memory this process may use."""

from contextlib import suppress
from pathlib import Path, PurePosixPath

import psutil

MEMBERSHIP, GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def _limit_files() -> list[Path]:
    """Where Linux may state a limit: in this process's control group, and in each one above it."""
    files = []
    for line in MEMBERSHIP.read_text(errors="replace").splitlines():
        _, controllers, path = line.split(":", 2)
        own = PurePosixPath(path.lstrip("/"))
        for group in own, *own.parents:
            if not controllers:  # version 2 of control groups
                files.append(GROUPS / group / "memory.max")
            elif "memory" in controllers.split(","):
                files.append(GROUPS / "memory" / group / "memory.limit_in_bytes")
    return files


def allowed_bytes() -> int:
    """The machine's memory, or the limit of a container or of a cluster's job if that is less."""
    limits = [psutil.virtual_memory().total]
    for file in _limit_files() if MEMBERSHIP.exists() else []:
        with suppress(OSError, ValueError):  # a group without a limit has no file, or says "max"
            limits.append(int(file.read_text()))
    return min(limits)
