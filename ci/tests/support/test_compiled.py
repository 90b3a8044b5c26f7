"""What a user is told when Numba cannot compile their code."""

import numba
import pytest

from stdrl_lib import InputError
from stdrl_lib._support.compiled import users_code


def test_the_colours_that_numba_adds_on_windows_do_not_hide_the_reason():
    coloured = "\x1b[1m\x1b[1mFailed in nopython mode\n" * 3 + "\x1b[1mUnknown attribute 'x'\x1b[0m"
    with pytest.raises(InputError) as error, users_code("rule"):
        raise numba.NumbaError(coloured)
    assert str(error.value) == "rule cannot be compiled by Numba: Unknown attribute 'x'"
