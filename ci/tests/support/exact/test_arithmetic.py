"""Our own functions and matrix routines, against those of the C library and of LAPACK."""

import math
from fractions import Fraction

import numba
import numpy as np
import pytest
from numpy.testing import assert_allclose

from stdrl_lib._support.exact import arithmetic, matrices


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("name", ["sin", "cos"])
def test_sines_are_right_and_have_the_same_bits_when_compiled(name, rng):
    ours = getattr(arithmetic, name)
    angles = [*rng.uniform(-500, 500, 3000), *np.arange(-40, 41) * math.pi / 4]
    values = [ours(angle) for angle in angles]
    assert_allclose(values, getattr(np, name)(angles), rtol=0, atol=1e-15)
    assert list(map(numba.njit(lambda angle: ours(angle)), angles)) == values


def test_exp_and_log_are_right_over_their_whole_range(rng):
    x = np.concatenate([rng.uniform(-700, 700, 3000), rng.normal(0, 1e-3, 3000)])
    assert_allclose(arithmetic.exp(x), np.exp(x), rtol=1e-15)
    assert_allclose(arithmetic.log(np.exp(x)), np.log(np.exp(x)), rtol=1e-15)
    assert arithmetic.exp([0, -1e300, -math.inf]).tolist() == [1, 0, 0]
    assert arithmetic.log(1.0) == 0


def test_roots_and_whole_powers_are_right_and_exact_at_the_ends(rng):
    x = rng.random(100)
    assert_allclose(arithmetic.root(x, 3), np.cbrt(x), rtol=2e-15)
    assert [arithmetic.root(end, 210) for end in (0.0, 1.0)] == [0, 1]
    assert_allclose([arithmetic.whole_power(0.96, k) for k in range(999)], 0.96 ** np.arange(999))
    assert [arithmetic.whole_power(0.0, k) for k in (0, 1)] == [1, 0]


def test_a_product_takes_rows_of_any_shape(rng):
    right = rng.normal(size=(7, 3)).T
    for shape in (3,), (0, 3), (5, 3), (2, 5, 3):
        left = rng.normal(size=shape)
        assert_allclose(matrices.product(left, right), left @ right, atol=1e-14, strict=True)


@pytest.mark.parametrize("n", [1, 16, 37])
def test_an_inverse_solves_its_equations(n, rng):
    a, sides = rng.normal(size=(60, n)), rng.normal(size=(n, 3))
    assert_allclose(matrices.Inverse(a.T @ a).times(sides), np.linalg.solve(a.T @ a, sides))


@pytest.mark.parametrize("rows", [1, 2047, 2048, 10_000])
def test_the_gram_matrix_of_a_coarsened_one_is_not_rounded(rows, rng):
    fine = rng.uniform(511, 512, (rows, 2))  # just under a power of two, which is the worst case
    a = matrices.coarsened(fine)
    assert_allclose(a, fine, rtol=2e-6)
    assert matrices.gram(a)[0, 1] == sum(Fraction(x) * Fraction(y) for x, y in a)
