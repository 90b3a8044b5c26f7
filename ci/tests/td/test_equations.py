"""The equations, against values worked by hand and against their own properties."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stdrl_lib.td import equations as eq

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)
unit = st.floats(0, 1)


def test_one_update_by_hand():
    e = eq.update_traces(np.array([[1.0, 0.0], [0.0, 2.0]]), 0, 0, gamma=0.5, lam=0.5)
    assert e.tolist() == [[1.25, 0], [0, 0.5]]
    delta = eq.td_error(reward=1, q_now=3, q_next=8, gamma=0.5)
    assert delta == 2
    d = eq.depress(np.array([0.5, 0.5]), 0, rho=0.5, mu=0.25)
    assert d.tolist() == [0.375, 0.625]
    q = eq.update_values_depressed(np.ones((2, 2)), e, delta, 0.5, d)
    assert q.tolist() == [[1 + 0.375 * 1.25, 1], [1, 1 + 0.625 * 0.5]]


@seeded
@given(unit, unit, st.lists(st.integers(0, 2), max_size=40))
def test_d_stays_between_0_and_1_and_at_1_when_rho_is(rho, mu, visits):
    d = untouched = np.ones(3)
    for s in visits:
        d, untouched = eq.depress(d, s, rho, mu), eq.depress(untouched, s, 1, mu)
    assert ((d >= 0) & (d <= 1)).all()
    assert (untouched == 1).all()


@seeded
@given(unit, st.floats(0.02, 0.98), st.integers(1, 12))
def test_the_steady_state_is_a_fixed_point(rho, mu, period):
    d = level = eq.steady_state(period, rho, mu)
    for step in range(period):
        d = eq.synapse_step(d, step == 0, rho, mu)
    assert d == pytest.approx(level)


def test_eq_4_is_read_just_before_a_spike():
    times = np.array([1, 1 + 1e-9, 1.5, 99])
    strength = eq.synapse(times, np.array([1.0]), rho_v=0.4, tau_r=0.5)
    assert strength == pytest.approx([1, 0.6, 1 - 0.4 / np.e, 1])
