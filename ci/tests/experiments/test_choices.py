"""The measures of choice, the reader behind `stdrl choices`, and the shipped rat figures."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from stdrl_lib._support.checks import InputError
from stdrl_lib.book.rats import data as rat_data
from stdrl_lib.book.rats import sources
from stdrl_lib.cli import main
from stdrl_lib.experiments import choices
from stdrl_lib.experiments.choice_file import _files, read_choices
from stdrl_lib.experiments.rat_data import ito_doya

# Wins are followed by stay, switch, stay; losses by switch, stay. Across the two recordings there
# would be one more win and switch. Trial 4 of the second follows a gap, and has no better arm.
CLEAN = """session,trial,block,p_left,p_right,choice,reward
0,1,1,0.2,0.6,right,1
0,2,1,0.2,0.6,right,1
0,3,2,0.6,0.2,left,0
0,4,2,0.6,0.2,right,1
0,5,2,0.6,0.2,right,1
1,1,1,0.6,0.2,left,0
1,2,1,0.6,0.2,left,0
1,4,2,0.5,0.5,right,0
"""
EXPECTED = {"better_arm": 5 / 7, "win_stay": 2 / 3, "lose_switch": 1 / 2, "reward_rate": 1 / 2}
HEADER, *ROWS = CLEAN.splitlines()


@pytest.fixture
def file(tmp_path):
    def write(content):
        path = tmp_path / "lab.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


FORMS = {
    "clean": CLEAN,
    "Excel": "\ufeff" + CLEAN.replace("\n", "\r\n") + ",,,,,,\r\n",
    "old Mac": CLEAN.replace("\n", "\r"),
    "German": "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", " "),
    "aligned": "".join(f"  {row.replace(',', '   ')} \n" for row in [HEADER, *ROWS, ""]),
    "wordy title": "session trial choice and reward with p_left or p_right\n" + CLEAN,
    "R's row names": "\n".join(
        row.replace(",", "\t") for row in [HEADER, *(f'"{n}",{x}' for n, x in enumerate(ROWS))]
    ),
    "wrapped header": CLEAN.replace("p_left", '"p\nleft"'),
    "typeset minus": CLEAN.replace("t,0\n", "t,−1\n"),
    "footnote": CLEAN + ",,Recorded by Zoe,,,,\n",
    "title": "Rats, by session\n\n" + CLEAN.upper().replace("_", " ").replace(",", ", "),
    "percent": CLEAN.replace("0.2", "20%").replace("0.6", "60.0%"),
    "booleans": CLEAN.replace("t,1\n", "t,TRUE\n").replace("t,0\n", "t,0.00\n"),
    "resorted": "\n".join([HEADER, *sorted(ROWS, key=lambda row: row[::-1])]),
    "Windows-1252": CLEAN.replace("\n0,", "\nZoé,").replace("\n1,", "\nZoë,").encode("cp1252"),
    "numbered arms": CLEAN.replace("p_left,p_right", "p_arm1,p_arm2")
    .replace("left", "1")
    .replace("right", "2"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_figures_counted_above(form, file, capsys):
    assert main(["choices", str(file(FORMS[form])), "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["trials"] == 8 and {key: found[key] for key in EXPECTED} == pytest.approx(EXPECTED)


def test_pairs_do_not_span_recordings_whose_trials_are_numbered_on(file):
    trials = read_choices(file(f"{HEADER}\n0,1,1,.2,.6,left,1\n1,2,1,.2,.6,left,1"))
    assert choices.events(trials).win_stay.isna().all()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("reward", "food"), r"reward \(--reward\).*headers are session.*food"),
        (CLEAN.replace("block", "choice"), "column choice is repeated"),
        (
            "title\n\n" + CLEAN.replace("left,0", "lft,0", 1),
            "row 6: choice must be one of two values.*lft",
        ),
        (CLEAN.replace("0.5,0.5", "50,50"), "row 9: p_left must be a chance .* not '50'"),
        (CLEAN.replace("0.5,0.5", "0.5,nan"), "row 9: p_right must be a chance"),
        (CLEAN.replace("0.5,0.5", "0,5,0,5"), "row 9 has more cells"),
        (CLEAN.replace("1,4,2", "1,1.000,2"), "row 9: trial must be a whole number"),
        (CLEAN.replace("1,4,2", ",4,2"), "row 9: session must be"),
        (CLEAN.replace("t,0\n", "t,2\n"), "reward must have two values, of which one is positive"),
        (CLEAN + ROWS[0], "row 10: trial must be new in its session"),
        (CLEAN.replace("1,4,2", "#DIV/0!,4,2"), "row 9: session must be .* not '#DIV/0!'"),
        (CLEAN.replace("1,4,2", "1,,2"), "row 9: trial must be a whole number"),
        (CLEAN.replace("1,4,2", "1,4.5e+00,2"), "row 9: trial must be a whole number"),
        (CLEAN.replace("1,4,2", "1,4,").replace(",", " "), "row 9 has too few cells.*NA"),
        ("id,choice,reward,time\n1,0,1,0,53\n2,1,1,1,07", "row 2 has more cells"),
        ("id;choice;reward\n1;0;1;1\n2;1;1;0", "row 2 has more cells"),
        (HEADER, "no trials"),
        ("", "is empty"),
        (CLEAN.encode("utf-16"), "CSV UTF-8"),
        (CLEAN + '"' + "x" * 200_000, "not a CSV file"),
    ],
    ids=range(20),
)
def test_a_fault_is_named_with_its_row(content, message, file):
    with pytest.raises(InputError, match=message):
        read_choices(file(content))


def test_a_file_past_the_limit_is_refused(file, monkeypatch):
    monkeypatch.setattr(_files, "LARGEST", 100)
    with pytest.raises(InputError, match="limit"):
        read_choices(file(CLEAN))


def test_a_measure_without_trials_is_null(file, capsys):
    main(["choices", str(file(f"{HEADER}\n{ROWS[0]}")), "--json"])
    assert json.loads(capsys.readouterr().out)["win_stay"] is None


@pytest.mark.parametrize("content", [CLEAN, f"{HEADER}\n{ROWS[0]}"], ids=["clean", "one trial"])
def test_the_command_prints_a_table_and_draws_a_plot(content, file, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["choices", str(file(content))]) == 0
    shown = capsys.readouterr().out
    assert "Lose-switch" in shown and "nan" not in shown
    assert (tmp_path / "lab-choices.png").read_bytes().startswith(b"\x89PNG")


def test_the_plot_cannot_replace_the_data(file, capsys):
    path = file(CLEAN)
    assert main(["choices", str(path), "--plot", str(path)]) == 2
    assert "plot must end in" in capsys.readouterr().err
    assert path.read_text() == CLEAN


def test_measures_do_not_depend_on_the_order_of_rows_or_on_letter_case(file):
    trials = read_choices(file(CLEAN))
    shuffled = trials.sample(frac=1, random_state=0)
    for table in (
        shuffled,
        shuffled.set_axis([0] * 8),
        trials.assign(choice=trials.choice.str.title()),
    ):
        assert choices.measures(table) == choices.measures(trials)


@pytest.mark.parametrize(
    "fault",
    [
        {"choice": 1},
        {"reward": -1},
        {"reward": None},
        {"p_left": 60},
        {"trial": 1},
        {"session": None},
    ],
)
def test_measures_refuse_a_table_that_they_would_misread(fault, file):
    with pytest.raises(InputError, match=f"{next(iter(fault))} must be"):
        choices.measures(read_choices(file(CLEAN)).assign(**fault))


def test_the_curve_starts_at_a_change_and_leaves_out_first_blocks(file):
    trials = read_choices(file(CLEAN))
    np.testing.assert_array_equal(choices.since_change(trials).fillna(0), [0, 0, 1, 2, 3, 0, 0, 1])
    assert [point.value for point in choices.summarise(trials).after_change[:3]] == [1, 0, 0]


def test_recordings_are_read_once_each_with_their_blocks():
    def neuron(arm_1):
        cells = [None, np.array([[90, 10], [50, 50]]), np.array([[2, 3]]), np.c_[arm_1]]
        return [*cells, np.c_[[1, 0, 1]]]

    trials = sources._rats([neuron([1, 0, 0]), neuron([1, 0, 0]), neuron([0, 0, 1])])
    assert trials.session.tolist() == [1, 1, 1, 2, 2, 2]
    assert trials.p_left.tolist() == [0.9, 0.9, 0.1] * 2
    assert trials.choice.tolist()[:3] == ["left", "right", "right"]


def test_another_file_is_not_taken_for_the_original(file):
    with pytest.raises(InputError, match="SHA-256"):
        rat_data.recompute(file(CLEAN))


def test_the_summary_holds_every_trial():
    assert ito_doya().trials == rat_data.stored("rats").fits.by_recording.trials.sum() == 26_743


EXAMPLES = Path(__file__).parents[1] / "data/choice-files"
KEYS = "trials", "sessions", "missed", "better_arm", "win_stay", "lose_switch", "reward_rate"


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("missed.csv", (3, 1, 1, 2 / 3, None, 1, 2 / 3)),
        ("signed.tsv --session animal --reward outcome", (6, 2, 0, None, 1, 1 / 2, 2 / 3)),
        (
            "two-keys.csv --session mouse day --choice side --reward water --chances pL pR",
            (5, 2, 0, 3 / 5, 1 / 2, 1, 3 / 5),
        ),
        ("bare.csv", (5, 1, 0, None, 1, 1 / 2, 3 / 5)),
        ("restarts.csv", (5, 2, 0, None, 1 / 2, 1, 3 / 5)),
        ("block-numbers.csv --ignore trial", (6, 1, 0, None, 1, 1, 2 / 3)),
        ("interleaved.csv --session rat", (6, 2, 0, None, 1, 1, 2 / 3)),
        (
            "screens.csv --trial trials.thisN --choice key --reward won",
            (4, 1, 0, None, 1, 1, 3 / 4),
        ),
        ("r-default.txt", (5, 1, 0, None, 1 / 2, 1 / 2, 3 / 5)),
        ("two-rewards.csv --reward paid_left paid_right", (5, 1, 0, None, 2 / 3, 1, 3 / 5)),
        ("exported.csv", (4, 1, 1, None, 1, 1, 1 / 2)),
    ],
)
def test_files_in_the_shapes_that_labs_save(command, expected, capsys, tmp_path):
    name, *flags = command.split()
    assert main(["choices", str(EXAMPLES / name), *flags, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert [found[key] for key in KEYS] == pytest.approx(expected)
    assert main(["choices", str(EXAMPLES / name), *flags, "--plot", str(tmp_path / "a.svg")]) == 0
    said = capsys.readouterr().out
    assert said.startswith("Read session from") and ("Better arm" in said) == (
        expected[3] is not None
    )


def test_amounts_are_not_taken_for_wins():
    with pytest.raises(InputError, match=r"two values.*-0.4, 3.5, 7"):
        read_choices(EXAMPLES / "amounts.csv")


def test_a_refusal_lists_every_missing_column_with_its_flag_and_the_headers():
    with pytest.raises(
        InputError, match=r"choice \(--choice\), reward \(--reward\).*mouse, day, side"
    ):
        read_choices(EXAMPLES / "two-keys.csv")


def test_unfamiliar_arms_must_be_matched_to_the_chances_and_then_any_other_choice_is_missed():
    table = pd.DataFrame(
        {"choice": [-1, 1, 0, 1], "reward": [True, False, None, True], "p_left": 90, "p_right": 0}
    )
    with pytest.raises(InputError, match="`arms`"):
        read_choices(table)
    trials = read_choices(table.fillna(False), arms=(1, -1))
    assert (trials.choice.tolist(), trials.attrs["missed"]) == (["right", "left", "left"], 1)
    assert trials.p_left.tolist() == [0.9] * 3 and trials.trial.tolist() == [1, 2, 4]


def test_a_wide_digit_names_the_same_recording_and_a_missing_name_is_refused():
    table = pd.DataFrame({"session": ["\uff11", "1"], "choice": ["L", "R"], "reward": [1, 0]})
    assert read_choices(table).session.nunique() == 1
    with pytest.raises(InputError, match="row 1: session must be the name"):
        read_choices(table.assign(session=["n/a", "1"]))
