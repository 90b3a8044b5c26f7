"""The library holds BLAS to one thread during its own calls, and at no other time."""

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import stdrl_lib
from stdrl_lib._support.exact import blas, matrices
from stdrl_lib.experiments import fitting


def threads():
    return {x["num_threads"] for x in threadpool_info() if x["user_api"] == "blas"}


@pytest.fixture(autouse=True)
def users_own_limit():
    with threadpool_limits(3, "blas"):
        if threads() != {3}:
            pytest.skip("this BLAS has no number of threads to set")
        yield
        assert threads() == {3}


def test_calls_that_overlap_keep_the_limit_until_the_last_one_ends():
    first, second = blas.one_thread(), blas.one_thread()
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    assert threads() == {1}
    second.__exit__(None, None, None)


def test_an_error_lifts_the_limit():
    with pytest.raises(stdrl_lib.InputError):
        stdrl_lib.fit_choices("no table")


def test_choices_are_fitted_on_one_thread(monkeypatch):
    seen, real = [], fitting.in_order
    monkeypatch.setattr(fitting, "in_order", lambda x: seen.append(threads()) or real(x))
    stdrl_lib.fit_choices(stdrl_lib.run_bandit(stdrl_lib.Softmax(), sessions=1))
    assert seen == [{1}]


def test_the_product_behind_the_decoders_is_taken_on_one_thread():
    class Watching(np.ndarray):
        def __matmul__(self, other):
            return threads()

    assert matrices.gram(np.ones((2, 2)).view(Watching)) == {1}
