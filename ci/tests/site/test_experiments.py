"""Each numbered experiment, done as its text says. `test_race.py` has those of the race."""

import re
from pathlib import Path

import numpy as np
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from ci.tests.site.using_labs import (
    FRONT,
    LABS,
    RECORD_DRAWING,
    choose,
    drawn,
    enter,
    find,
    numbers,
    pictures,
    press,
    slide,
)
from stdrl_lib.figures.style import LEFT, MECHANISM, RIGHT

SLOW = {"timeout": 120_000}


@pytest.fixture
def lab(request, visit):
    """The lab after which the test is named."""
    name = request.node.name.split("_")[1]
    return find(visit(LABS[name], first=RECORD_DRAWING), name)


@pytest.mark.parametrize("path", sorted(set(LABS.values()) - {FRONT}))
def test_every_numbered_experiment_has_a_test(site, path):
    tests = "".join(file.read_text("utf-8") for file in Path(__file__).parent.glob("test_*.py"))
    lists = BeautifulSoup((site / path).read_bytes(), "html.parser").select(".on-screen > ol")
    for name, numbered in zip([x for x in LABS if LABS[x] == path], lists, strict=True):
        tested = sorted(map(int, re.findall(rf"def test_{name}_(\d)_", tests)))
        assert tested == list(range(1, len(numbered.select("li")) + 1)), name


def test_the_front_pages_gentler_alpha_ends_higher(visit):
    page = visit(FRONT, reduced_motion="reduce", first=RECORD_DRAWING)
    lab = find(page, "front")

    def late():
        """How far down the chart the last trials lie, over several runs."""
        heights = []
        for _ in range(8):
            heights += [y for _, y, *_ in drawn(lab, "How long", "arc", MECHANISM)[-80:]]
            press(lab, "Another run")
        return np.mean(heights)

    usual = late()
    slide(lab, "α", *["ArrowLeft"] * 16)
    expect(lab.locator("output").last).to_have_text("0.2")
    assert late() < usual - 10


def test_synapse_1_a_spike_a_step_and_quick_taps(lab):
    readout = lab.locator(".readout")
    press(lab, "Clear")
    press(lab, "Spike")
    assert numbers(readout)[1] == 0.6
    press(lab, "Step")
    assert numbers(readout)[1] == 0.616
    enter(lab, "ρ", 0.5)  # which acts on the spike that is already there
    assert numbers(readout)[1] == 0.52
    press(lab, "Play")
    lab.get_by_role("button", name="Spike", exact=True).click(click_count=5)
    assert numbers(readout)[1] < 0.5


def test_synapse_2_ten_times_the_spikes_give_far_less_than_ten_times_the_effect(lab):
    effects = []
    for rate in 5, 50:
        enter(lab, "spikes a second", rate)
        effects.append(rate * numbers(lab.locator(".readout"))[-1])
    assert 1 < effects[1] / effects[0] < 2


def test_synapse_3_the_dots_leave_the_line(lab):
    usual = numbers(lab.locator(".readout"))[2]
    enter(lab, "μ", 0.5)
    assert numbers(lab.locator(".readout"))[2] > max(5 * usual, 0.1)


def chosen(explorer):
    """The explorer's first line: α, N_success, and how many runs diverged."""
    pictures(explorer)
    line = explorer.locator(".results p").first.inner_text()
    needs, diverged = (
        re.search(r"N_success . (\d+)", line),
        re.search(r"(\d+)[^,;]* diverged", line),
    )
    alpha = float(re.search(r"α = ([\d.]+)", line)[1])
    return alpha, int(needs[1]) if needs else 1000, int(diverged[1]) if diverged else 0


def test_explorer_1_the_valley_runs_to_larger_alpha_and_then_ends(lab):
    best = {}
    for rho in 1, 0.8, 0.5, 0.1:
        enter(lab, "ρ", rho)
        slide(lab, "α", "Home")
        row = [chosen(lab), *(slide(lab, "α", "ArrowRight") or chosen(lab) for _ in range(14))]
        best[rho] = min(row, key=lambda point: point[1])
    assert best[1][0] < best[0.8][0] < best[0.5][0]
    assert best[0.5][1] < best[1][1] < best[0.1][1]


def test_explorer_2_one_end_is_slow_and_the_other_diverges(lab):
    _, usual, _ = chosen(lab)
    slide(lab, "α", "Home")
    _, slow, diverged = chosen(lab)
    assert slow > 2 * usual and not diverged
    slide(lab, "α", "End")
    _, wild, diverged = chosen(lab)
    assert wild > 2 * usual and diverged


def test_explorer_3_the_sooner_alpha_ends_lower(lab):
    found = {}
    for alpha in 0.2, 0.8:
        enter(lab, "α", alpha)
        *_, (_, depth) = drawn(lab, "Learning curves", "lineTo", MECHANISM)
        found[alpha] = chosen(lab)[1], depth
    assert found[0.8][0] < found[0.2][0] and found[0.8][1] > found[0.2][1]


def leap(lab, to):
    """Fast-forward to a hundredth trial. Returns each agent's readout."""
    for _ in range(to // 100):
        press(lab, "Fast-forward")
    for side in lab.locator(".readout").all():
        expect(side).to_contain_text(re.compile(f"trial {to},|diverged"), **SLOW)
    return lab.locator(".readout").all_inner_texts()


def test_pendulum_1_the_step_size_falls_with_depression_and_climbs_without(lab):
    sizes = []
    for step in range(1, 13):
        press(lab, "Step")
        expect(lab.locator(".readout").first).to_contain_text(f"t = {step * 0.02:.2f} s")
        sizes.append([float(x) for x in re.findall(r"α·d·e = ([\d.]+)", lab.inner_text())])
    (first, first_plain), (later, later_plain) = sizes[0], np.mean(sizes[2:], axis=0)
    assert later < first and later_plain > first_plain
    assert all(re.search(r"N_success|successes: [1-9]", side) for side in leap(lab, 200))
    press(lab, "Play")
    expect(lab.locator(".readout").first).to_contain_text("trial 201,")


def test_pendulum_2_a_lower_lambda_stops_the_divergence_but_learns_little(lab):
    press(lab, "Table 1")
    depressed, plain = leap(lab, 100)
    assert "diverged" in plain and "diverged" not in depressed
    enter(lab, "λ", 0)
    _, plain = leap(lab, 300)
    assert "diverged" not in plain and "N_success" not in plain
    press(lab, "Divergence")
    assert all("diverged" in side for side in leap(lab, 100))


def test_pendulum_3_depression_usually_wins_but_not_on_the_seed_that_is_named(lab):
    upset = re.search(r"with seed (\d+) it does not", lab.page.locator("article").inner_text())[1]
    wins = {}
    for seed in "1", "2", "3", upset:
        lab.get_by_role("spinbutton", name="seed").fill(seed)
        lab.get_by_role("spinbutton", name="seed").press("Enter")
        expect(lab.locator("pre")).to_contain_text(f"seed={seed}")
        found = [re.search(r"N_success = (\d+)", side) for side in leap(lab, 300)]
        depressed, plain = (int(x[1]) if x else 301 for x in found)
        wins[seed] = depressed < plain
    assert not wins.pop(upset) and all(wins.values())
    press(lab, "Run 32 seeds")
    expect(lab.locator(".result", has_text="95% interval")).to_have_count(2, **SLOW)
    dots = [x for x, *_ in drawn(lab, "N_success of each seed", "arc")]
    assert max(dots[:32]) > min(dots[32:]) and np.mean(dots[:32]) < np.mean(dots[32:])


def change(timing):
    return numbers(timing.locator(".readout"))[-1]


def test_timing_1_the_step_is_largest_just_before_and_gone_just_after(lab):
    changes = [
        change(lab),
        *(slide(lab, "presynaptic spike 1", "ArrowRight") or change(lab) for _ in range(11)),
    ]
    assert changes[:10] == sorted(changes[:10]) and changes[9] > 1.5 * changes[0]
    assert changes[11] < 0.1 * changes[9]


def test_timing_2_a_pair_does_not_move_the_weight(lab):
    slide(lab, "postsynaptic spike 1", "Delete")
    slide(lab, "postsynaptic spike 2", "Delete")
    slide(lab, "presynaptic spike 1", *["ArrowRight"] * 9)
    expect(lab.get_by_role("slider", name="postsynaptic")).to_have_attribute("aria-valuenow", "55")
    assert change(lab) == 0


def test_timing_3_only_the_error_decides_the_sign(lab):
    sparse = change(lab)
    for name in ["Add pre", "Add post"] * 3:
        press(lab, name)
        lab.page.keyboard.press("PageDown")
        assert change(lab) > 0
    nearest = change(lab)
    choose(lab, "traces", "all-to-all")
    crowded = change(lab)
    assert sparse < nearest < crowded
    enter(lab, "error", -1)
    assert change(lab) == -crowded


def trained(lab, seconds):
    """The RMSE and the silent neurons, after fast-forwarding to some time."""
    if seconds:
        press(lab, "Fast-forward")
    readout = lab.locator(".readout")
    expect(readout).to_contain_text(f"After {seconds} s", **SLOW)
    return numbers(readout)[0], int(re.search(r"(\d+) of", readout.inner_text())[1])


def hard_task(lab, rule):
    for name, option in ("function", "x₁x₂"), ("neurons", "the authors’"), ("rule", rule):
        choose(lab, name, option)
    expect(lab.locator(".readout")).to_contain_text(re.compile(r"\d\d of 168"))


def test_functions_1_the_output_comes_to_follow_the_target(lab):
    (before, silent), fresh = trained(lab, 0), pictures(lab)
    press(lab, "Play")
    expect(lab.locator(".readout")).to_contain_text(re.compile(r"After [2-9]\d s"), **SLOW)
    press(lab, "Pause")
    assert numbers(lab.locator(".readout"))[0] < 0.5 * before and not silent
    assert not set(fresh) & set(pictures(lab))


def test_functions_2_the_silent_neurons_stay_silent(lab):
    hard_task(lab, "all-to-all")
    errors, silent = np.transpose([trained(lab, seconds) for seconds in range(0, 80, 20)])
    assert min(silent) > 60 and np.ptp(silent) < 10 and errors[-1] > 0.5 * errors[0]


def test_functions_3_homeostasis_wakes_the_neurons_and_then_the_error_falls(lab):
    hard_task(lab, "with homeostasis")
    errors, silent = np.transpose([trained(lab, seconds) for seconds in range(0, 160, 20)])
    assert silent[1] < 0.5 * silent[0] and max(silent[2:]) < 0.35 * silent[0]
    assert max(errors[3:]) < 0.5 * errors[0]


def offer(lab, *saliences):
    for number, salience in enumerate(saliences, 1):
        enter(lab, f"salience {number}", salience)
    expect(lab.locator(".readout")).to_contain_text("The thalamus releases")
    return lab.locator(".readout").inner_text().removeprefix("The thalamus releases ")


def outputs(lab, nucleus):
    return [float(text) for text, *_ in drawn(lab, f"output of the {nucleus}", "fillText")[-3:]]


def test_selection_1_the_winner_fires_most_but_in_the_pallidum(lab):
    assert offer(lab) == "action 1."
    assert offer(lab, 0.8, 1) == "action 2."
    assert all(np.argmax(outputs(lab, x)) == 1 for x in ("D1", "D2", "STN", "thalamus"))
    assert all(np.argmin(outputs(lab, x)) == 1 for x in ("GPe", "GPi"))


def test_selection_2_at_rest_the_brake_holds_the_thalamus_silent(lab):
    assert offer(lab, 0, 0, 0) == "no action."
    assert all(max(outputs(lab, x)) == 0 for x in ("D1", "D2", "thalamus"))
    assert all(min(outputs(lab, x)) > 0.1 for x in ("GPe", "GPi"))


def test_selection_3_a_weak_tie_releases_neither_and_a_strong_one_both(lab):
    assert offer(lab, 0.4, 0, 0) == "action 1."
    assert offer(lab, 1, 1) == "action 1 and action 2."
    assert offer(lab, 0.5, 0.5) == "no action."
    lab.locator(".readout").evaluate("""(line) => {
      window.rewritten = 0;
      new MutationObserver(() => rewritten++).observe(line, { childList: true });
    }""")
    press(lab, "Play")
    lab.page.wait_for_timeout(3000)
    assert lab.page.evaluate("rewritten") == 0


def trial(rat, number, button="Next trial"):
    press(rat, button)
    expect(rat.locator(".readout")).to_contain_text(f"Trial {number}, return", **SLOW)
    return rat.locator(".readout").inner_text()


def arms(rat, trials):
    return [re.search(r"goes (\w+)", trial(rat, number))[1] for number in trials]


def test_rat_1_the_thalamus_foretells_the_turn(lab):
    readout = lab.locator(".readout")
    expect(readout).to_contain_text("Trial 1, return")
    press(lab, "Play")
    expect(readout).to_contain_text(re.compile("Trial 2.*has not chosen yet"))
    expect(readout).to_contain_text(re.compile("Trial 2.*The rat goes"))
    press(lab, "Pause")
    said = trial(lab, int(re.search(r"\d+", readout.inner_text())[0]) + 1)
    curves = [drawn(lab, "The output from", "lineTo", color) for color in (LEFT, RIGHT)]
    left, right = (np.mean([y for _, y in curve[20:60]]) for curve in curves)  # down the chart
    assert f"goes {'left' if left < right else 'right'}" in said and abs(left - right) > 20


def reverse(rat):
    enter(rat, "chance, left", 0.7)
    enter(rat, "chance, right", 0.2)


def test_rat_2_it_takes_some_misses_to_switch(lab):
    trial(lab, 41, "Fast-forward")
    assert arms(lab, range(42, 47)).count("right") >= 4
    reverse(lab)
    after = arms(lab, range(47, 87))
    assert after[:2] == ["right"] * 2 and after[-10:].count("left") >= 7


def test_rat_3_lesions_and_a_rat_that_cannot_be_disappointed(lab):
    trial(lab, 41, "Fast-forward")
    choose(lab, "lesion", "D1")
    assert all("a coin chose" in trial(lab, number) for number in (42, 43))
    choose(lab, "lesion", "STN")
    trial(lab, 44)
    assert min(numbers(lab.locator(".readout"))) > 0.3  # nothing holds the loser back
    choose(lab, "lesion", "none")
    enter(lab, "gain on δ < 0", 0)
    [*_, favourite] = arms(lab, range(45, 50))
    reverse(lab)
    assert favourite == "right" and arms(lab, range(50, 80)).count("right") >= 27
