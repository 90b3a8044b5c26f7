"""Matrix products and linear equations that have the same bits on every processor.

BLAS adds terms up in an order that suits the processor. These loops keep to one order, and are
quick all the same, since each adds a multiple of one whole row to another.
"""

import math

import numpy as np

from stdrl_lib._support.compiled import compiled, inlined
from stdrl_lib._support.exact import blas

ROWS_AT_ONCE = 16  # in an elimination, so that a large matrix is read from memory less often


@inlined()
def _add(to: np.ndarray, scale: float, row: np.ndarray) -> None:
    for j in range(len(row)):
        to[j] += scale * row[j]


@compiled()
def _multiply(left: np.ndarray, right: np.ndarray, out: np.ndarray) -> None:
    for i in range(len(left)):
        for k in range(len(right)):
            _add(out[i], left[i, k], right[k])


def product(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """`left @ right`, where `right` is a matrix. It is quickest if the rows of that are long."""
    rows = np.array(left, float, order="C").reshape(-1, len(right))
    out = np.zeros((len(rows), right.shape[1]))
    _multiply(rows, np.require(right, float, ["C", "W"]), out)
    return out.reshape(*left.shape[:-1], right.shape[1])


@compiled()
def _eliminate(matrix: np.ndarray) -> None:
    """Gaussian elimination of a positive definite matrix, in its upper triangle alone."""
    n = len(matrix)
    for first in range(0, n, ROWS_AT_ONCE):
        last = min(first + ROWS_AT_ONCE, n)
        for pivot in range(last):
            for i in range(max(first, pivot + 1), last):
                _add(matrix[i, i:], -matrix[pivot, i] / matrix[pivot, pivot], matrix[pivot, i:])


@compiled()
def _substitute(upper: np.ndarray, sides: np.ndarray) -> None:
    """Turn each row of right-hand sides into its solution, given the eliminated matrix."""
    n = len(upper)
    for x in sides:
        for i in range(n):
            _add(x[i + 1 :], -x[i] / upper[i, i], upper[i, i + 1 :])
        for i in range(n - 1, -1, -1):
            rest = x[i]
            for j in range(i + 1, n):
                rest -= upper[i, j] * x[j]
            x[i] = rest / upper[i, i]


def gram(a: np.ndarray) -> np.ndarray:
    """aᵀa, for which BLAS is ten times as quick as a loop.

    Pass a matrix that is `coarsened`. Then no sum is rounded, and their order does not matter.
    """
    with blas.one_thread():
        return a.T @ a


def coarsened(a: np.ndarray) -> np.ndarray:
    """A matrix with so few bits, about 20, that the products of its columns add up exactly."""
    bits = (53 - len(a).bit_length()) // 2
    step = math.ldexp(1, math.frexp(np.abs(a).max())[1] - bits)
    steps = a / step
    return np.multiply(np.rint(steps, out=steps), step, out=steps)


class Inverse:
    """The inverse of a positive definite matrix, in a form that is quick to apply many times."""

    def __init__(self, matrix: np.ndarray) -> None:
        self.upper = np.array(matrix, float, order="C")
        _eliminate(self.upper)

    def times(self, columns: np.ndarray) -> np.ndarray:
        """The solution x of `matrix @ x = columns`."""
        sides = np.array(columns.T, float, order="C")
        _substitute(self.upper, sides)
        return sides.T
