"""Verdicts follow from the results, and two sets of them can be compared."""

import json

import numpy as np
import pytest

from stdrl_lib import book
from stdrl_lib.book.kubota import claims
from stdrl_lib.book.kubota import study as kubota
from stdrl_lib.cli import main
from stdrl_lib.experiments import stats
from stdrl_lib.td._kernel import loop as kernel

ROW = {
    "id": "a",
    "statement": "1 < 2",
    "criterion": "c",
    "estimate": 1.0,
    "interval": [0.5, 1.5],
    "verdict": "partly",
    "scale": "paper",
}


def test_holding_d_at_1_changes_the_verdicts(tmp_path, monkeypatch):
    def verdicts(cache):
        monkeypatch.setenv("STDRL_CACHE", str(tmp_path / cache))
        depressed, _, tuned = kubota.figure1("smoke")
        found = claims.figure1(depressed, tuned, "tuned") + claims.least_trials(
            kubota.best("smoke")
        )
        return {claim.id: claim.verdict for claim in found}

    monkeypatch.setattr(kubota, "RHOS", (0.6, 1.0))
    monkeypatch.setitem(kubota.DESIGNS, "smoke", kubota.Design((0.07, 0.6), (), 8, 32, 400))
    working, real = verdicts("working"), kernel.learner
    monkeypatch.setattr(kernel, "learner", lambda *args: real(*args)._replace(rho=1.0))
    broken = verdicts("broken")
    for name in "kubota-fewer-trials", "kubota-more-spread-tuned", "kubota-same-mean-tuned":
        assert (working[name], broken[name]) == ("reproduced", "not reproduced")


def test_an_unexpected_verdict_is_flagged():
    assert "claim-flag" in book.card(ROW | {"written_for": "reproduced"})
    card = book.card(ROW | {"written_for": "partly"})
    assert "claim-flag" not in card and "1 &lt; 2" in card


def test_intervals_cover_the_truth_about_95_times_in_100():
    rng = np.random.default_rng(0)
    means = [stats.mean(rng.normal(3, 2, 8)) for _ in range(1000)]
    assert 0.93 < np.mean([x.low < 3 < x.high for x in means]) < 0.97
    top, bottom = rng.normal(10, 1, (2, 400))
    ratio = stats.ratio(2 * top, bottom)
    assert ratio.high - ratio.low == pytest.approx(2 * 1.96 * 2 * 0.1 * (2 / 400) ** 0.5, rel=0.15)


@pytest.mark.parametrize(
    ("rerun", "code", "said"),
    [
        ([ROW | {"estimate": 1.2}], 0, "1 of 1 claims agree"),
        ([ROW | {"estimate": 3, "interval": [2, 4]}], 0, "intervals apart"),
        ([ROW | {"verdict": "reproduced"}], 1, "was partly, is reproduced"),
        ([ROW | {"criterion": "other"}], 1, "criterion"),
        ([ROW | {"id": "b"}], 1, "only in the rerun"),
        ([ROW | {"scale": "smoke"}], 2, "smoke"),
        ([{"id": "a"}], 2, "not a claims file"),
        ([], 2, "empty"),
    ],
)
def test_comparing_two_files(rerun, code, said, tmp_path, capsys):
    for name, rows in ("old.json", [ROW]), ("new.json", rerun):
        (tmp_path / name).write_text(json.dumps(rows), encoding="utf-8")
    assert main(["claims", str(tmp_path / "old.json"), str(tmp_path / "new.json")]) == code
    assert said in "".join(capsys.readouterr())
