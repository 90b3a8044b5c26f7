"""The explorer and the labs, used as a reader uses them, on the book's own pages."""

import gzip
import re
from dataclasses import replace
from urllib.parse import urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from ci.tests.site.using_labs import (
    BANDIT,
    EXPLORER,
    FUNCTIONS,
    LABS,
    RULE,
    SELECTION,
    SYNAPSE,
    find,
    numbers,
    pictures,
    press,
    slide,
)
from stdrl_lib.spiking.plasticity import POSTER, weight_change
from stdrl_lib.td import equations as eq
from stdrl_lib.widgets.lab import bundle

ON_PAGE = {
    path: [name for name in LABS if LABS[name] == path]
    for path in (EXPLORER, SYNAPSE, RULE, FUNCTIONS, SELECTION, BANDIT)
}
# The least contrast between a lab's background and any of its words, or the ink of a canvas.
CONTRAST = """(lab) => {
  const light = (color) => color.match(/[\\d.]+/g).slice(0, 3)
    .reduce((sum, x, i) => sum + [0.2126, 0.7152, 0.0722][i] * (x / 255) ** 2.2, 0.05);
  const paper = light(getComputedStyle(lab).backgroundColor);
  const parts = lab.querySelectorAll("label, p, pre, input, select, canvas, .widget-readout");
  const ratios = [...parts].map((part) => light(getComputedStyle(part).color) / paper);
  return Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)));
}"""


def gzipped_size(page, site, address):
    """The bytes of a page and of all that it has loaded, figures included."""
    urls = page.evaluate("performance.getEntries().map((entry) => entry.name)")
    names = {urlsplit(url.removeprefix(address)).path for url in urls if url.startswith(address)}
    assert {"html", "js", "png"} <= {name.rpartition(".")[2] for name in names}
    size = sum(len(gzip.compress((site / name).read_bytes(), 6)) for name in names)
    print(f"{size / 1e6:.2f} MB gzipped")
    return size


@pytest.mark.parametrize("path", ON_PAGE)
def test_a_lab_page_suits_a_phone_both_themes_and_print(visit, site, address, path):
    page = visit(path, width=390, color_scheme="dark")
    labs = [find(page, name) for name in ON_PAGE[path]]
    assert gzipped_size(page, site, address) < 3.5e6
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    for lab in labs:
        assert lab.evaluate("(lab) => lab.scrollWidth <= lab.clientWidth")
        assert lab.evaluate("(lab) => lab.getBoundingClientRect().right") <= 390
        for role in "slider", "button", "combobox", "spinbutton", "textbox", "img":
            assert (
                lab.get_by_role(role).count() == lab.get_by_role(role, name=re.compile(".")).count()
            )
        assert lab.evaluate(CONTRAST) > 4.5

    dark = [pictures(lab)[0] for lab in labs]
    page.emulate_media(color_scheme="light")
    expect(page.locator("html")).to_have_attribute("data-theme", "light")
    for lab, before in zip(labs, dark, strict=True):
        assert pictures(lab)[0] != before
        assert lab.evaluate(CONTRAST) > 4.5

    page.emulate_media(media="print")
    for lab in labs:
        expect(lab).to_be_hidden()
    stills = page.locator(".tag_still img").all()
    assert len(stills) == len(labs) or path == SELECTION  # whose figure is one of the lesson's
    assert all(still.is_visible() for still in stills)
    page.emulate_media(media="screen")
    assert not any(still.is_visible() for still in stills)


def test_dragging_rho_changes_the_explorers_plots(visit):
    page = visit(EXPLORER)
    lab = find(page, "explorer")
    chosen, before = lab.locator(".results p").first, pictures(lab)
    expect(chosen).to_contain_text("ρ = 0.6, α = 0.8:N_success = ")

    lab.get_by_role("slider", name="ρ").hover()
    page.mouse.down()
    page.mouse.move(1270, lab.get_by_role("slider", name="ρ").bounding_box()["y"], steps=4)
    expect(chosen).to_contain_text(re.compile(r"ρ = 1, α = 0.8:(\d+) of \1 runs censored"))
    page.mouse.up()
    assert all(new != old for new, old in zip(pictures(lab), before, strict=True))

    slide(lab, "α", "ArrowRight")
    expect(chosen).not_to_contain_text("α = 0.8")
    lab.locator("canvas").first.click(position={"x": 38, "y": 34})  # the map's top left cell
    expect(lab.get_by_role("slider", name="α")).to_have_attribute("aria-valuetext", "0.025")


def test_the_pendulum_steps_plays_leaps_and_resets(visit):
    page = visit(EXPLORER)
    lab = find(page, "pendulum")
    left, right = lab.locator(".readout").nth(0), lab.locator(".readout").nth(1)
    expect(left).to_contain_text("trial 1, t = 0.00 s")
    assert len(page.workers) == 1
    fresh = pictures(lab)

    lab.get_by_role("button", name="Step").press("Enter")
    expect(left).to_contain_text("t = 0.02 s")
    expect(left).to_contain_text("α·d·e = 0.48")
    press(lab, "Play")
    expect(left).not_to_contain_text("t = 0.0")
    press(lab, "Pause")
    press(lab, "Fast-forward")
    for side in left, right:
        expect(side).to_contain_text("trial 100,")
    learned = left.inner_text()
    assert all(new != old for new, old in zip(pictures(lab)[:7], fresh, strict=False))

    press(lab, "Reset")
    expect(left).to_contain_text("trial 1, t = 0.00 s")
    assert pictures(lab) == fresh
    press(lab, "Fast-forward")  # the seed alone decides a run, however it is watched
    expect(left).to_have_text(learned)

    warnings = lab.get_by_text(re.compile(r"diverged in trial \d+.*overshoots"))
    for preset, diverged in ("Table 1", 1), ("Divergence", 2):
        press(lab, preset)
        expect(left).to_contain_text("trial 1, t = 0.00 s")
        expect(warnings).to_have_count(0)
        press(lab, "Fast-forward")
        expect(warnings).to_have_count(diverged)
        expect(right).to_contain_text("diverged in trial")


def test_32_seeds_agree_with_the_python_call_on_show(visit):
    page = visit(EXPLORER)
    lab = find(page, "pendulum")
    press(lab, "Table 1")
    press(lab, "Run 32 seeds")
    depressed, plain = lab.locator(".result").all()
    expect(plain).to_contain_text("32 of them diverged")
    expect(depressed).to_contain_text("95% interval")
    mean, low, high = map(int, re.findall(r"\d+(?!\d*%)", depressed.inner_text())[:3])

    names = {}
    exec(lab.locator("pre").inner_text(), names)
    assert names["plain"].diverged.all()
    assert low < mean < high < mean + 60
    assert abs(names["depressed"].n_success.mean() - mean) < 55  # over four standard errors

    slide(lab, "ρ", "ArrowRight")  # results of other settings must not stay on show
    expect(depressed).to_be_hidden()


def test_32_seeds_can_be_stopped_and_a_reset_stops_them(visit):
    page = visit(f"{EXPLORER}?cells=95&mu=0")  # slow runs, which never succeed
    lab = find(page, "pendulum")
    for button in "Stop", "Reset":
        press(lab, "Run 32 seeds")
        press(lab, button)
        expect(lab.get_by_role("button", name="Stop")).to_be_hidden()
        result = lab.locator(".result").first
        expect(result).to_contain_text("stopped") if button == "Stop" else expect(
            result
        ).to_be_hidden()
        while len(page.workers) > 1:
            page.wait_for_timeout(50)


@pytest.mark.parametrize(
    ("cells", "why"), [(25, "straddles the top"), (12, "too coarse"), (24, "")]
)
def test_a_grid_on_which_both_agents_fail_is_explained(visit, cells, why):
    note = find(visit(f"{EXPLORER}?cells={cells}"), "pendulum").locator(".grid")
    expect(note).to_contain_text(why) if why else expect(note).to_be_empty()


def test_the_explorer_marks_diverged_runs_even_if_none_is_censored(visit):
    page = visit(EXPLORER)
    page.add_script_tag(
        content=f"const COLOR = {{}};{bundle('explorer').split('export default')[0]}"
    )
    point = {"estimate": "90", "mean": 90, "runs": 8, "censored": 0, "diverged": 2}
    draw = """(point) => {
      const marks = [], chart = new Chart("map", 100);
      chart.text = (mark) => marks.push(mark);
      drawMap(chart, { points: [[point]], rhos: [1], alphas: [1], shades: ["red"] }, 0, 0);
      return [marks, describe({ point }).textContent];
    }"""
    marks, text = page.evaluate(draw, point)
    assert "×" in marks and "2 of 8 runs diverged" in text


def test_a_typed_number_may_have_a_comma_and_nonsense_changes_nothing(visit):
    lab = find(visit(EXPLORER), "pendulum")
    for name, typed, expected in [
        ("ρ", "0,7", "rho=0.7,"),
        ("ρ", "0.2x", "rho=0.7,"),
        ("ρ", "0.25", "rho=0.25,"),
        ("cells", "3,6", "cells=24,"),
        ("cells", "36", "cells=36,"),
    ]:
        lab.get_by_role("textbox", name=name).fill(typed)
        lab.get_by_role("textbox", name=name).press("Enter")
        pictures(lab)
        expect(lab.locator("pre")).to_contain_text(expected)


def test_the_synapse_follows_equations_4_and_5(visit):
    lab = find(visit(SYNAPSE), "synapse")
    readout, spikes = lab.locator(".readout"), np.array([15, 18, 21, 24, 27, *range(100, 150, 10)])
    for rho, mu in (0.6, 0.04), (0.59, 0.05):
        stepped = 1
        for t in range(150):
            stepped = eq.synapse_step(stepped, t in spikes, rho, mu)
        exact = eq.synapse(np.array([150]), spikes, 1 - rho, 1 / mu)[0]
        assert numbers(readout)[:2] == pytest.approx([exact, stepped], abs=6e-4)
        slide(lab, "ρ", "ArrowLeft")
        slide(lab, "μ", "ArrowRight")

    press(lab, "Clear")
    assert numbers(readout) == [1, 1, 0]
    press(lab, "Spike")
    lab.page.wait_for_timeout(200)  # D waits to be read
    assert numbers(readout)[1] == 0.58
    press(lab, "Step")
    assert numbers(readout)[1] == round(0.58 + 0.06 * 0.42, 3)

    slide(lab, "spikes a second", *["ArrowRight"] * 9)
    level = f"{eq.steady_state(1, 0.58, 0.06):.3f}"
    expect(readout).to_contain_text(f"Steady state (dashed): {level}")
    expect(readout).to_contain_text(f"{level} by Eq. 5")


def test_spike_timing_follows_the_librarys_rule(visit):
    page = visit(RULE)
    lab, totals = find(page, "timing"), []

    def check(error=1, nearest=True):
        totals.append(numbers(lab.locator(".readout"))[-1])
        times = "(all) => all.map((spike) => spike.ariaValueNow / 1000)"
        pre, post = (
            lab.get_by_role("slider", name=f"{side}synaptic").evaluate_all(times)
            for side in ("pre", "post")
        )
        expected = error * weight_change(pre, post, replace(POSTER, nearest=nearest))
        assert totals[-1] == pytest.approx(expected, abs=6e-6)

    check()
    slide(lab, "presynaptic spike 1", "PageUp")  # onto a postsynaptic spike
    check()
    lab.get_by_role("slider", name="postsynaptic spike 2").hover()
    page.mouse.down()
    box = lab.get_by_role("slider", name="postsynaptic spike 2").bounding_box()
    page.mouse.move(box["x"] + 40, box["y"], steps=3)
    page.mouse.up()
    check()
    press(lab, "Add post")
    check()
    lab.get_by_label("traces", exact=True).select_option("all-to-all")
    check(nearest=False)
    slide(lab, "error", *["ArrowLeft"] * 25)
    check(error=-0.25, nearest=False)
    slide(lab, "presynaptic spike 2", "Delete")
    check(error=-0.25, nearest=False)
    assert len(set(totals)) == len(totals)


def test_the_rat_steps_leaps_and_tells_its_choice_only_once_it_is_made(visit):
    lab = find(visit(BANDIT), "rat")
    readout = lab.locator(".readout")
    expect(readout).to_contain_text(re.compile("Trial 1, return.*The rat goes"))
    slide(lab, "time", "Home")
    expect(readout).to_have_text("Trial 1, delay. The rat has not chosen yet.")
    for trial in range(2, 8):
        press(lab, "Next trial")
        expect(readout).to_contain_text(f"Trial {trial}, return")

    lab.get_by_label("lesion", exact=True).select_option("thalamus")
    press(lab, "Fast-forward")
    expect(readout).to_contain_text("Trial 47,")
    expect(lab.locator(".pace")).to_contain_text("times real time")
    expect(readout).to_contain_text("the thalamus favoured neither arm, so a coin chose")
    expect(lab.locator(".legend")).to_contain_text("rewarded choiceunrewarded")
    press(lab, "Reset")
    expect(readout).to_contain_text("Trial 1, return")
    press(lab, "Play")
    expect(readout).to_contain_text("Trial 2,")
