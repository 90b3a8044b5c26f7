"""The pairing experiment."""

import pytest

from stdrl_lib.book.rule import study as pairing


def test_fit_errors_match_the_published_ones():
    for name, published in pairing.PUBLISHED_ERROR.items():
        assert pairing.fit_error(pairing.FITS[name]) == pytest.approx(published, abs=0.02)
