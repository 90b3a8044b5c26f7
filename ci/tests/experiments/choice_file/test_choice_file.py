"""Which rows of a lab's table are trials, and how they are dealt into recordings."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from stdrl_lib import InputError, read_choices
from stdrl_lib.cli import main

EXAMPLES = Path(__file__).parents[2] / "data/choice-files"


def numbered(numbers):
    return pd.DataFrame({"trial": numbers, "choice": "L", "reward": 1})


def counts(trials):
    return trials.trial.tolist(), trials.attrs["missed"], trials.attrs["skipped"]


@pytest.mark.parametrize("name", ["block-numbers.csv", "interleaved.csv"])
def test_the_examples_whose_trial_column_counts_no_trials_are_refused(name):
    with pytest.raises(InputError, match=r"row \d: trial must be .*`session`.*`ignore` to trial"):
        read_choices(EXAMPLES / name)


@pytest.mark.parametrize(
    "numbers",
    [
        [1, 1, 1, 1],
        [4, 3, 2, 1],
        [1, 500, 2, 501, 3, 502],
        [1, 2, 3, 1, 2, 3, 4, 5, 6, 7, 4, 5],
        [1, 2, 3, 3, 4, 5],
    ],
    ids=["one block", "backwards", "in turn", "in bursts", "a repeated row"],
)
def test_numbers_that_fail_to_rise_are_not_taken_for_new_recordings(numbers):
    with pytest.raises(InputError, match="trial must be a count of trials"):
        read_choices(numbered(numbers))
    assert read_choices(numbered(numbers), ignore="Trial").session.nunique() == 1


@pytest.mark.parametrize(
    ("numbers", "sizes"),
    [([0, 1, 2, 0, 0, 1], [3, 1, 2]), ([*range(1, 9), *range(3, 9)], [8, 6]), ([5, 10, 15], [3])],
    ids=["one cut short", "first trials removed", "no restart"],
)
def test_numbers_that_start_again_begin_a_recording(numbers, sizes):
    assert read_choices(numbered(numbers)).groupby("session").size().tolist() == sizes


def test_a_column_that_was_asked_for_by_name_is_not_to_be_ignored_but_left_out():
    with pytest.raises(InputError, match=r"row 2: block must be .* leave out `trial`"):
        read_choices(numbered([1, 2]).assign(block=1), trial="block")


def test_block_numbers_within_named_sessions_are_refused_with_the_same_advice():
    with pytest.raises(InputError, match=r"new in its session.*`ignore` to trial"):
        read_choices(numbered([1, 1, 2, 2]).assign(session="a"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"ignore": "trail"}, r"no column named trail \(--ignore\)"),
        ({"ignore": "trial", "trial": "trial"}, "both ignored and read"),
        ({"reward": ["a", "b", "c"]}, "reward must be 1 or 2"),
    ],
)
def test_arguments_that_cannot_be_followed_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        read_choices(numbered([1, 2]), **arguments)


def test_trial_numbers_may_be_written_as_r_numpy_and_spreadsheets_write_them():
    written = ["99999", "1e+05", "100001.000000", "1,00002E+05"]
    assert read_choices(numbered(written)).trial.tolist() == [99_999, 100_000, 100_001, 100_002]


def test_the_command_says_how_many_rows_it_skipped(tmp_path, capsys):
    command = ["choices", str(EXAMPLES / "screens.csv"), "--trial", "trials.thisN"]
    command += ["--choice", "key", "--reward", "won"]
    main([*command, "--json"])
    assert json.loads(capsys.readouterr().out)["skipped"] == 6
    main([*command, "--plot", str(tmp_path / "a.svg")])
    assert "left out: 0. Rows that are not trials, skipped: 6." in capsys.readouterr().out


def test_screens_that_share_their_trials_number_are_skipped_and_a_miss_counts_once():
    rows = [(None, "space", None), (1, None, None), (1, "L", 1), (2, None, None), (2, None, None)]
    rows += [(3, "R", 0), (3, "space", None)]
    table = pd.DataFrame(rows, columns=["trial", "choice", "reward"])
    assert counts(read_choices(table)) == ([1, 3], 1, 4)


@pytest.mark.parametrize("further", [{}, {"session": 7}, {"trial": [1, 2, 3, 4]}])
def test_a_row_of_nan_is_a_missed_trial(further):
    table = pd.DataFrame({"choice": list("LLRR"), "reward": 1} | further)
    trials = read_choices(table.drop(index=1).reindex(range(4)))
    assert counts(trials) == ([1, 3, 4], 1, 0)
    assert trials.session.tolist() == ["7" if "session" in further else 1] * 3


def test_a_files_empty_row_is_skipped_and_its_row_of_na_is_missed(tmp_path):
    path = tmp_path / "lab.csv"
    path.write_text("session,choice,reward\na,L,1\n,,\na,L,0\nNA,NA,NA\na,R,1\n\n")
    assert counts(read_choices(path)) == ([1, 2, 4], 1, 1)


@pytest.mark.parametrize("error", ["#N/A", "#DIV/0!", "#NAME?", "#WERT!", "#NV", "Err:502"])
def test_a_formulas_error_is_neither_an_arm_nor_a_session(error):
    table = pd.DataFrame({"session": "#1", "choice": ["a", error, "a"], "reward": 1})
    assert counts(read_choices(table)) == ([1, 3], 1, 0)
    with pytest.raises(InputError, match="row 3: session must be"):
        read_choices(table.assign(session=["#1", "#1", error]))


def test_a_typeset_minus_names_the_same_arm():
    table = pd.DataFrame({"choice": ["−1", "-1", "1"], "reward": 1})
    assert read_choices(table, arms=[-1, 1]).choice.tolist() == ["left", "left", "right"]


def test_of_two_rewards_the_chosen_arms_is_read_and_unfamiliar_arms_must_be_matched():
    table = pd.DataFrame({"choice": list("yxyx"), "y": [1, 1, np.nan, np.nan], "x": [0, 0, 1, 1]})
    with pytest.raises(InputError, match="`arms`, in the order of y, x"):
        read_choices(table, reward=["y", "x"])
    trials = read_choices(table, reward=["y", "x"], arms=["y", "x"])
    assert trials.reward.tolist() == [1, 0, 1] and counts(trials) == ([1, 2, 4], 1, 0)


def test_the_file_may_follow_the_name_of_the_reward(capsys):
    assert main(["choices", "--json", "--reward", "outcome", str(EXAMPLES / "signed.tsv")]) == 0
    assert json.loads(capsys.readouterr().out)["trials"] == 6
    assert main(["choices", "--reward", "paid_left", "paid_right"]) == 2
    assert "FILE is required" in capsys.readouterr().err


def workbook(path, **sheets):
    with pd.ExcelWriter(path) as writer:
        for name, table in sheets.items():
            table.to_excel(writer, sheet_name=name, index=False, startrow=2)
    return path


@pytest.mark.parametrize("name", ["missed.csv", "exported.csv", "restarts.csv"])
def test_a_workbook_reads_as_its_csv_does(name, tmp_path):
    table = pd.read_csv(EXAMPLES / name, keep_default_na=False)
    path = workbook(tmp_path / "lab.xlsx", notes=pd.DataFrame({"by": ["Zoe"]}), trials=table)
    found, expected = read_choices(path), read_choices(EXAMPLES / name)
    pd.testing.assert_frame_equal(found, expected)
    assert found.attrs == expected.attrs


def test_a_workbooks_faults_are_named(tmp_path):
    path, table = tmp_path / "lab.xlsx", numbered([1, 2])
    with pytest.raises(InputError, match="row 5: session must be"):
        read_choices(workbook(path, a=table.assign(session=["a", "#DIV/0!"])))
    with pytest.raises(InputError, match="sheets 'a' and 'b'"):
        read_choices(workbook(path, a=table, b=table))
    with pytest.raises(InputError, match="no column named choice"):
        read_choices(workbook(path, a=pd.DataFrame()))
    table.to_csv(path)
    with pytest.raises(InputError, match="not an Excel workbook"):
        read_choices(path)


def test_advice_names_flags_on_the_command_line(capsys):
    assert main(["choices", str(EXAMPLES / "block-numbers.csv"), "--json"]) == 2
    said = capsys.readouterr().err
    assert "give --session the" in said and "set --ignore to trial" in said
