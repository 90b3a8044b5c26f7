"""The library holds BLAS to one thread during its own calls, and at no other time."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.linalg  # noqa: F401  (so that SciPy's BLAS is loaded before the limit is set)
from threadpoolctl import threadpool_info, threadpool_limits

import stdrl_lib
from stdrl_lib._support.exact import blas, matrices


def threads():
    """The limit of each BLAS that is loaded. NumPy and SciPy have one each."""
    return {x["num_threads"] for x in threadpool_info() if x["user_api"] == "blas"}


@pytest.fixture(autouse=True)
def users_own_limit():
    """Three threads, set by a thread that has ended, as if OPENBLAS_NUM_THREADS had set them.

    While a thread that set a limit lives, threadpoolctl 3.8 ignores all the others.
    """

    def set_limit(limit):
        with ThreadPoolExecutor(1) as thread:
            thread.submit(threadpool_limits, limit, "blas").result()

    usual = max(threads(), default=1)
    set_limit(3)
    try:
        if threads() != {3}:
            pytest.skip("this BLAS has no number of threads to set")
        yield
        assert threads() == {3}
    finally:
        set_limit(usual)


def test_the_limit_is_lifted_when_calls_in_two_threads_overlap():
    first_is_in, second_is_in, first_is_out = (threading.Event() for _ in range(3))

    def first():
        with blas.one_thread():
            first_is_in.set()
            second_is_in.wait(0.2)  # in vain, if the two take turns
        first_is_out.set()

    def second():
        first_is_in.wait()
        with blas.one_thread():
            second_is_in.set()
            first_is_out.wait()
            return threads()

    with ThreadPoolExecutor(2) as pool:
        pool.submit(first)
        assert 1 in pool.submit(second).result()
        assert threads() == {3}


def test_learning_on_two_workers_leaves_the_limit_as_it_was(tmp_path, monkeypatch):
    monkeypatch.setenv("STDRL_CACHE", str(tmp_path))
    stdrl_lib.learn_function(runs=16, seconds=0.1, tests=1, test_seconds=0.2, workers=2)
    assert threads() == {3}


def test_an_error_lifts_the_limit():
    with pytest.raises(ValueError, match="matmul"):
        matrices.gram(np.array(1.0))


def test_choices_are_fitted_on_one_thread(monkeypatch):
    seen, real = [], np.linalg.eigh
    monkeypatch.setattr(np.linalg, "eigh", lambda x: seen.append(min(threads())) or real(x))
    stdrl_lib.fit_choices(stdrl_lib.run_bandit(stdrl_lib.Softmax(), sessions=1))
    assert set(seen) == {1}


def test_the_product_behind_the_decoders_is_taken_on_one_thread():
    class Watching(np.ndarray):
        def __matmul__(self, other):
            return threads()

    assert 1 in matrices.gram(np.ones((2, 2)).view(Watching))
