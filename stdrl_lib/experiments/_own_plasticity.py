"""Where a spiking experiment runs, when its plasticity rule may be the user's own function."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from stdrl_lib._support import jobs
from stdrl_lib._support.users_code.snapshot import Snapshot
from stdrl_lib.spiking.network import taken_rule

Setting = TypeVar("Setting", bound=Any)
Probe = Callable[[Any], np.ndarray]  # from a setting to its weights after a moment of learning


def taken(setting: Setting) -> Setting:
    """The setting with a snapshot of the user's rule, if it has one. Its runs are never cached."""
    rule = getattr(setting, "rule", None)
    return replace(setting, rule=taken_rule(rule)) if callable(rule) else setting


def _agrees(pool: Executor, probe: Probe, setting: Any) -> bool:
    """Whether a rule learns on a worker as it does here.

    A worker imports modules afresh, so it misses what a script has set in them since.
    """
    here = jobs.interruptibly(probe, setting)
    try:
        [there] = jobs.run_jobs(probe, [(setting,)], executor=pool)
    except Exception:  # the rule works here, so it is the worker that lacks something
        return False
    return np.array_equal(here, there)


@contextmanager
def pool_for(
    setting: Any, probe: Probe, is_long: bool, workers: int | None, executor: Executor | None
) -> Iterator[Executor]:
    """Threads for compiled code. A user's rule is Python, so it gets processes, or else one core.

    `is_long` says whether there is enough to share out to repay the start of the processes.
    """
    setting = taken(setting)
    is_own = isinstance(getattr(setting, "rule", None), Snapshot)
    with jobs.pool(workers, executor, processes=is_own and is_long) as pool:
        if isinstance(pool, ThreadPoolExecutor):
            is_suited = not is_own or pool is executor
        else:
            is_suited = not is_own or _agrees(pool, probe, setting)
        if is_suited:
            yield pool
            return
    with jobs.pool(workers=1) as pool:
        yield pool
