"""Machines that share a cache share only the results that they would compute alike."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import stdrl_lib
from stdrl_lib._support import jobs
from stdrl_lib._support.caching.machine import Machine

HERE = Machine("Linux x86_64", "with FMA")
OLDER, ARM = HERE._replace(rounding="without"), HERE._replace(platform="Darwin arm64")


def pendulum(**pool):
    stdrl_lib.pendulum(runs=1, trials=1, **pool)


def on(task):
    sizes = {"alphas": [0.1], "tuning_runs": 1, "runs": 2, "trials": 1, "max_steps": 5}
    return lambda **pool: stdrl_lib.compare(task, **sizes, **pool)


@pytest.fixture
def computes(tmp_path, monkeypatch):
    """Whether an experiment runs any job, when one machine calls it and another does the work."""
    monkeypatch.setenv("STDRL_CACHE", str(tmp_path))

    def run(experiment, caller, worker=None):
        worked = []

        def this_machine():
            if threading.current_thread() is threading.main_thread():
                return caller
            worked.append(True)
            return worker or caller

        monkeypatch.setattr(jobs, "this_machine", this_machine)
        with ThreadPoolExecutor(1) as executor:
            experiment(executor=executor)
        return bool(worked)

    return run


@pytest.mark.parametrize(
    ("experiment", "is_portable"),
    [(pendulum, True), (on("stdrl/Pendulum-v0"), True), (on("MountainCar-v0"), False)],
)
def test_a_result_serves_another_processor_only_if_it_is_the_same_there(
    computes, experiment, is_portable
):
    assert computes(experiment, HERE) and not computes(experiment, HERE)
    assert computes(experiment, OLDER) != is_portable
    assert computes(experiment, ARM)
    assert not computes(experiment, HERE)  # and the others have not pushed its results out


def test_a_result_belongs_to_the_worker_that_computed_it(computes):
    assert computes(pendulum, HERE, worker=ARM)
    assert not computes(pendulum, ARM) and computes(pendulum, HERE)
