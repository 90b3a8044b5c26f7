"""The lab in which readers race a rule of their own."""

import re

import pytest
from playwright.sync_api import expect

from ci.tests.site.using_labs import RACE, find, press
from ci.tests.site.using_python import STARTING, editor_of, write, written

LONG = {"timeout": 400_000}


def race(lab):
    """The four lines of results."""
    press(lab, "Race")
    expect(lab.locator(".ending")).to_contain_text("Means of 32 seeds", **LONG)
    expect(lab.locator(".result").last).to_contain_text(re.compile("Yours|Too close"))
    return lab.locator(".result").all_inner_texts()


def estimate(line):
    return [float(x) for x in re.search(r"([\d.]+) \[([\d.]+), ([\d.]+)\]", line).groups()]


def means_in_python(lab, capsys):
    exec(lab.locator(".call").text_content(), {"__name__": "__main__"})
    return [float(line.split()[-1]) for line in capsys.readouterr().out.splitlines()]


def assert_python_agrees(lines, lab, capsys):
    for line, found in zip(lines, means_in_python(lab, capsys), strict=True):
        centre, low, high = estimate(line)
        assert abs(found - centre) < 1.25 * (high - low) + 0.1, (line, found)


@pytest.fixture
def lab(visit):
    lab = find(visit(RACE, from_file=True), "race")
    editor_of(lab)
    return lab


def test_race_1_eq_6_ties_with_depression_on_every_seed(lab, capsys):
    lines = own, depression, _, constant = race(lab)
    assert depression == f"{own} Yours ties on every seed." and "Yours is ahead" in constant
    assert_python_agrees(lines, lab, capsys)

    write(lab, "def rule(d, visit):\n    return 50")
    wild, *rivals = race(lab)
    assert wild.startswith("no tenth success in 32 of 32 runs; 32 diverged")
    assert list(map(estimate, rivals)) == list(map(estimate, lines[1:]))


def test_race_2_a_rule_does_far_better_once_its_alpha_is_tuned(lab):
    press(lab, "Tire when paid")
    untuned = race(lab)
    expect(lab.locator(".advice")).to_contain_text("You have not tuned α")
    assert "Yours is behind" in untuned[1]

    press(lab, "Tune α")
    expect(lab.locator(".ending")).to_contain_text("The search picked", **LONG)
    expect(lab.locator(".advice")).to_contain_text(re.compile("earlier rule.*Your α is tuned"))
    alpha = lab.get_by_role("spinbutton", name="α").input_value()
    expect(lab.locator(".call")).to_contain_text(re.compile(f"Your rule.* alpha={alpha},"))
    assert estimate(race(lab)[0])[2] < estimate(untuned[0])[1]
    write(lab, "def rule(d, visit):\n    return 0.5")
    expect(lab.locator(".advice")).to_contain_text("You have not tuned α")


def test_race_3_a_falling_rate_beats_a_constant_only_while_the_goal_stays(lab, capsys):
    press(lab, "Fall with visits")
    steady = race(lab)
    lab.get_by_role("combobox", name="pendulum").select_option(label="moving goal")
    moving = race(lab)
    assert "Yours is ahead" in steady[3] and "Yours is ahead" not in moving[3]
    assert_python_agrees(moving, lab, capsys)


def test_results_come_seed_by_seed_and_can_be_stopped(lab):
    press(lab, "Race")
    expect(lab.locator(".result").last).to_contain_text(re.compile(r"\[\d+, \d+\]"), **STARTING)
    press(lab, "Stop")
    expect(lab.locator(".ending")).to_contain_text(re.compile(r"Stopped. \d+ of 32 seeds"))
    assert "Yours" not in "".join(lab.locator(".result").all_inner_texts())

    loop = "def rule(d, visit):\n    while True:\n        print('<b>')"
    write(lab, loop)
    press(lab, "Race")
    expect(lab.locator(".printed")).to_contain_text("<b>\n<b>", **STARTING)
    press(lab, "Stop")
    expect(lab.locator(".ending")).to_contain_text("Stopped. 0 of 32")
    press(lab, "Eq. 6")
    press(lab, "My rule")
    assert written(lab) == loop
    press(lab, "Eq. 6")
    write(lab, "# a new start")
    lab.page.reload()
    assert written(lab) == "# a new start"
    press(lab, "My earlier rule")
    assert written(lab) == loop


def test_a_rule_that_fails_gets_a_message(lab):
    told = {
        "return math.nan": "finite number, not nan.\nInput: d = 1, visit = Visit(state=",
        "d * 2": "finite number, not None",
        "return 'half'": "finite number, not 'half'",
        "return 1 / (3 - visit.visits)": "Line 2: return 1 / (3 - visit.visits)\nZeroDivisionError",
        "return visit.visit": "AttributeError",
        "return (": "Line 2: return (\nSyntaxError",
        "return d\ndel rule": "must define a function",
    }
    for body, said in told.items():
        write(lab, f"def rule(d, visit):\n    {body}")
        press(lab, "Race")
        expect(lab.locator(".problem")).to_contain_text(said, **STARTING)
        expect(lab.get_by_role("button", name="Stop")).to_be_hidden()


def test_code_never_comes_from_a_link_or_runs_unasked(visit):
    code, asked = "def%20rule(d,v):return%201", []
    page = visit(f"{RACE}?rule={code}&code={code}#rule={code}")
    page.on("request", lambda request: asked.append(request.url))
    lab = find(page, "race")
    assert "visit.rho * d" in written(lab)
    write(lab, "print('secret')")
    page.reload()
    assert written(lab) == "print('secret')" and "secret" not in page.url
    assert not [url for url in asked if "/python/" in url]


def test_where_python_cannot_start_the_lab_says_so(visit):
    lab = find(visit(RACE, broken="**/python/*.js"), "race")
    press(lab, "Race")
    expect(lab.locator(".problem")).to_contain_text(re.compile("could not start.*notebook"))
