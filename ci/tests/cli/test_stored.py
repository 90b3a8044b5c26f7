"""Files in each version of the formats still open, and `stdrl claims` compares two builds."""

import json
import math
from pathlib import Path

import pandas as pd
import pytest

import stdrl_lib
from ci.book.chapter import ROOT
from stdrl_lib.book.kit.overview import TITLES
from stdrl_lib.cli import main

VERSIONS = [Path(__file__).parents[1] / f"data/version{n}" for n in (1, 2, 3)]
VERSION_1 = VERSIONS[0]
every_version = pytest.mark.parametrize("folder", VERSIONS, ids=lambda folder: folder.name)
ROW = {
    "id": "a",
    "criterion": "c",
    "estimate": 1.0,
    "interval": [0.5, 1.5],
    "verdict": "partly",
    "scale": "paper",
}


def compared(old, new, folder):
    for name, rows in ("old.json", old), ("new.json", new):
        (folder / name).write_text(json.dumps(rows), encoding="utf-8")
    return main(["claims", str(folder / "old.json"), str(folder / "new.json")])


@pytest.mark.parametrize(
    ("rerun", "code", "said"),
    [
        ([ROW | {"estimate": 1.2}], 0, "1 of 1 claims agree"),
        ([ROW | {"interval": [None, None]}], 0, "1 of 1 claims agree"),
        ([ROW | {"estimate": 3, "interval": [2, 4]}], 0, "intervals apart"),
        ([ROW | {"verdict": "reproduced"}], 1, "was partly, is reproduced"),
        ([ROW | {"criterion": "other"}], 1, "criterion"),
        ([ROW | {"estimate": math.nan}], 1, "not a number"),
        ([ROW | {"estimate": None}], 1, "not a number"),
        ([ROW | {"interval": [0, math.nan]}], 1, "not a number"),
        ([ROW | {"id": "b"}], 1, "only in the rerun"),
        ([ROW | {"scale": "smoke"}], 2, "smoke"),
        ([{"id": "a"}], 2, "not a claims file"),
        ([], 2, "empty"),
    ],
)
def test_comparing_two_files(rerun, code, said, tmp_path, capsys):
    assert compared([ROW], rerun, tmp_path) == code
    assert said in "".join(capsys.readouterr())


def test_old_claims_agree_with_the_same_verdicts_in_todays_words(tmp_path, capsys):
    old = json.loads((VERSION_1 / "claims.json").read_bytes())
    words = {"reproduced": "held", "not reproduced": "did not hold"}
    new = [x | {"verdict": words[x["verdict"]]} if x["source"] == "this book" else x for x in old]
    assert compared(old, new, tmp_path) == 0
    assert "36 of 36 claims agree" in capsys.readouterr().out


@every_version
def test_old_claims_are_read_whole(folder, tmp_path, capsys):
    old = json.loads((folder / "claims.json").read_bytes())
    assert compared(old, old, tmp_path) == 0
    assert f"{len(old)} of {len(old)} claims agree" in capsys.readouterr().out


@every_version
def test_the_changelog_lists_every_claim_that_is_gone(folder):
    changelog = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    gone = {row["id"] for row in json.loads((folder / "claims.json").read_bytes())} - set(TITLES)
    assert gone and [name for name in gone if f"`{name}`" not in changelog] == []


@pytest.mark.parametrize("folder", VERSIONS[1:], ids=lambda folder: folder.name)
def test_the_old_comparison_has_todays_rows(folder):
    old = pd.read_csv(folder / "compare.csv")
    sizes = {"runs": old.run.nunique(), "trials": old.trial.nunique(), "tuning_runs": 1}
    table = stdrl_lib.compare("FrozenLake-v1", alphas=[0.1], **sizes).frame()
    assert list(table) == list(old)
    assert table.iloc[:, :4].to_numpy().tolist() == old.iloc[:, :4].to_numpy().tolist()


@every_version
def test_an_old_sweeps_settings_repeat_it(folder):
    settings = json.loads((folder / "sweep.csv.settings.json").read_bytes())
    del settings["version"]
    table, old = stdrl_lib.sweep(**settings), pd.read_csv(folder / "sweep.csv")
    assert table.attrs.items() >= settings.items() and list(table) == list(old)
    pd.testing.assert_frame_equal(table.iloc[:, :3], old.iloc[:, :3])


def test_the_old_pendulum_file_has_todays_rows():
    table = stdrl_lib.pendulum(runs=2, trials=3).frame()
    old = pd.read_csv(VERSION_1 / "pendulum.csv")
    assert list(table) == list(old) and (table[["run", "trial"]] == old[["run", "trial"]]).all(
        axis=None
    )


@every_version
def test_the_old_bandit_file_is_read_whole(folder):
    old, found = (
        pd.read_csv(folder / "bandit.csv"),
        stdrl_lib.read_choices(folder / "bandit.csv"),
    )
    assert len(found) == len(old)
    assert stdrl_lib.measures(found)["reward_rate"].value == old.reward.mean()
