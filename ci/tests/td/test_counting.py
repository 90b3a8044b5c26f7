"""A count-based rate, its own parameters, and its leak."""

import numpy as np
import pytest

from ci.tests.td.test_kernel_pendulum import assert_same
from stdrl_lib import InputError, Learning, Settings, compare, tune
from stdrl_lib.td.rules import Count, Step


def rates(states, **learning):
    """The rate at each of some visits."""
    rule = Count(2, Learning(**learning), np.random.default_rng(0))
    return [rule.factor(Step(s, 0, 0, 0, 0, 1), np.zeros((2, 1)))[s] for s in states]


def test_the_rate_follows_its_formula():
    assert rates([0, 0, 1, 0], rule="count") == pytest.approx([1, 2**-0.5, 1, 3**-0.5])
    assert rates([0] * 3, rule="count", n0=4, power=2) == pytest.approx([1, 1.25**-2, 1.5**-2])


def test_a_count_leaks_at_every_step_whichever_state_is_visited():
    found = rates([0, 1, 1, 0], rule="leaky-count", mu=0.5, power=1)
    assert found == pytest.approx([1, 1, 1 / 1.5, 1 / 1.125])
    assert rates([0, 1, 0], rule="leaky-count", mu=0) == rates([0, 1, 0], rule="count", mu=0.5)


@pytest.mark.parametrize("rule", ["count", "leaky-count"])
@pytest.mark.parametrize("traces", ["accumulating", "replacing"])
def test_the_kernel_counts_as_the_plain_agent_does(rule, traces):
    assert_same(Settings(rule=rule, traces=traces, alpha=0.3, n0=30, power=0.7, mu=3e-4), 15)


def test_a_count_is_tuned_over_as_many_parameters_as_depression():
    tuned = {
        rule: list(tune(Settings(rule=rule), runs=8, trials=1).values)
        for rule in ("depression", "count", "leaky-count")
    }
    assert tuned == {
        "depression": ["alpha", "lam", "rho", "mu"],
        "count": ["alpha", "lam", "n0", "power"],
        "leaky-count": ["alpha", "lam", "mu", "n0", "power"],
    }


def test_a_comparison_speaks_of_a_counts_parameters_only_if_it_has_a_count():
    sizes = {"tuning_runs": 1, "runs": 2, "trials": 2}
    assert "n0" not in str(compare("FrozenLake-v1", tune_all=True, **sizes))
    counting = {"rules": {"count": "count"}} | sizes
    assert "n0 1.0, power 0.5" in str(compare("FrozenLake-v1", **counting))
    found = compare("FrozenLake-v1", tune_all=True, **counting)
    assert found.table["n₀"].astype(bool).tolist() == [False, False, False, True]
    assert str(found).isascii()
    with pytest.raises(InputError, match="n0 reaches no method"):
        compare("FrozenLake-v1", n0=[1, 10], **sizes)
