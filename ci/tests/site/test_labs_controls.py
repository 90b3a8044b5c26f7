"""The labs' controls under a keyboard and a mouse, on a phone, and when something is missing."""

import re

import pytest
from playwright.sync_api import expect

from ci.tests.site.using_labs import (
    EXPLORER,
    FRONT,
    LABS,
    RULE,
    enter,
    find,
    pictures,
    press,
    slide,
)
from stdrl_lib.book.kit.standalone import as_html
from stdrl_lib.widgets.pendulum import PendulumLab

# What each lab's controls change first.
RESULTS = {
    "front": ".agents",
    "synapse": ".readout",
    "explorer": ".results",
    "pendulum": ".agent .readout",
    "timing": ".readout",
    "functions": "canvas",
    "selection": ".nuclei",
    "rat": "canvas.output",
    "race": "canvas",
}
WITH_WIDGETS = [name for name in LABS if name not in ("front", "race")]


def each(names):
    return pytest.mark.parametrize("name", names)


def shown(lab):
    """The text of each readout, and where each handle stands."""
    pictures(lab)
    places = lab.locator(".noUi-handle").evaluate_all("(all) => all.map((x) => x.ariaValueNow)")
    return lab.locator(".widget-readout").all_inner_texts(), places


@each(WITH_WIDGETS)
def test_passing_a_readout_nonsense_in_it_and_a_click_on_a_handle_change_nothing(visit, name):
    lab = find(visit(f"{LABS[name]}?rho=0.3755&alpha=0.123"), name)
    if name == "rat":
        expect(lab.locator(".readout")).to_contain_text("Trial 1")
    before, address = shown(lab), lab.page.url
    for readout in lab.locator(".widget-readout").all():
        readout.focus()
        readout.blur()
        for text in "", "none", "1x":
            readout.fill(text)
            readout.press("Enter")
            readout.blur()
    for handle in lab.locator(".noUi-handle").all():
        handle.click()
        expect(handle).to_be_focused()
    assert shown(lab) == before and lab.page.url == address


@pytest.mark.parametrize(
    ("name", "box", "typed", "in_force", "said"),
    [
        ("synapse", "spikes a second", ["50"], "50", "Steady state (dashed): 0.091"),
        ("synapse", "spikes a second", ["12,5", "7"], "12.5", "Steady state"),
        ("synapse", "spikes a second", ["50", "Off"], "off", "Largest gap"),
        ("explorer", "ρ", [".90"], "0.9", "ρ = 0.9, α = 0.8"),
        ("explorer", "α", ["0.2", "0.3"], "0.2", "ρ = 0.6, α = 0.2"),
        ("pendulum", "ρ", ["0.997"], "0.997", "rho=0.997,"),
        ("pendulum", "μ", ["0.0005", "0.0005"], "0.0005", "mu=0.0005,"),
        ("pendulum", "λ", ["7"], "1", "lam=1,"),
    ],
)
def test_a_readout_shows_what_is_in_force(visit, name, box, typed, in_force, said):
    lab = find(visit(LABS[name]), name)
    for text in typed:
        enter(lab, box, text)
    expect(lab).to_contain_text(said)
    expect(lab.get_by_role("textbox", name=box)).to_have_text(in_force)


@pytest.mark.parametrize(("name", "box"), [("pendulum", "seed"), ("race", "α")])
def test_a_box_shows_what_is_in_force(visit, name, box):
    lab = find(visit(LABS[name]), name)
    field = lab.get_by_role("spinbutton", name=box)
    for text in "3", "", "-1", "2.5", "1e9":
        field.fill(text)
        field.press("Enter")
        field.blur()
        pictures(lab)
        keyword = "seed" if box == "seed" else "Your rule.* alpha"
        expect(lab.locator("pre").last).to_contain_text(
            re.compile(rf"{keyword}={field.input_value()}\b")
        )
        assert field.input_value()


def test_there_and_back_finds_each_preset_again(visit):
    lab = find(visit(EXPLORER), "pendulum")
    for preset in "Table 1", "Divergence", "Tuned baseline":
        press(lab, preset)
        button = lab.get_by_role("button", name=preset)
        for handle in lab.get_by_role("slider").all():
            for key, pressed in ("ArrowRight", "false"), ("ArrowLeft", "true"):
                handle.press(key)
                expect(button).to_have_attribute("aria-pressed", pressed)


def test_there_and_back_finds_the_front_pages_run_again(visit):
    lab = find(visit(FRONT, reduced_motion="reduce"), "front")
    run = lab.locator(".readout").first.inner_text()
    for name in "α", "ρ":
        slide(lab, name, "ArrowRight", "ArrowLeft")
        pictures(lab)
        assert lab.locator("output").all_inner_texts() == ["0.6", "0.8"]
        expect(lab.locator(".readout").first).to_have_text(run)


def test_the_selected_spike_has_the_focus(visit):
    lab = find(visit(RULE), "timing")
    keyboard, selected = lab.page.keyboard, lab.locator("p.selected")
    press(lab, "Add pre")
    expect(selected).to_contain_text("presynaptic spike at 160 ms")
    keyboard.press("ArrowRight")
    expect(selected).to_contain_text("presynaptic spike at 161 ms")
    for left in "at 120 ms", "at 45 ms", "Tap a large dot", "Tap a large dot":
        keyboard.press("Delete")
        expect(selected).to_contain_text(left)
    expect(lab.get_by_role("button", name="Add pre")).to_be_focused()
    expect(lab.get_by_role("slider", name="synaptic spike")).to_have_count(3)


def has_ring(control):
    control.focus()
    control.press("Shift")  # so that the focus counts as the keyboard's
    style = control.evaluate(
        "(x) => [getComputedStyle(x).outlineStyle, getComputedStyle(x).outlineWidth]"
    )
    return style == ["solid", "2px"]


def controls(lab):
    return lab.locator(
        ":is(button, select, input, [role=slider], .widget-readout):visible:not(:disabled)"
    ).element_handles()


@each(LABS)
def test_a_lab_shows_its_focus_and_a_control_and_its_result_fit_a_phone(visit, name):
    lab = find(visit(LABS[name], 360), name)
    pictures(lab)
    assert all(map(has_ring, controls(lab)))
    top, result = (
        lab.locator(".lab-controls").bounding_box(),
        lab.locator(RESULTS[name]).first.bounding_box(),
    )
    assert result["y"] + result["height"] - top["y"] < 660


@pytest.mark.parametrize(("scheme", "paper"), [("light", 255), ("dark", 27)])
def test_a_lab_has_colours_of_its_own_on_a_bare_page(browser, tmp_path, scheme, paper):
    (tmp_path / "lab.html").write_text(as_html(PendulumLab(0.1)), encoding="utf-8-sig")
    page = browser.new_page(color_scheme=scheme)
    page.goto((tmp_path / "lab.html").as_uri())
    lab = find(page, "pendulum")
    expect(lab).to_have_css("background-color", f"rgb({paper}, {paper}, {paper})")
    expect(lab.get_by_role("button", name="Step")).to_have_css("border-top-style", "solid")
    assert all(map(has_ring, controls(lab)))
    page.close()


@pytest.mark.parametrize("script", ["anywidget", "embed-amd", "require"])
def test_where_a_script_fails_the_stills_stand_in(visit, script):
    page = visit(EXPLORER, broken=f"**/{script}.js*")  # which fails on any outside request
    for still in page.locator(".tag_still img").all():
        expect(still).to_be_visible(timeout=5000)
    page.wait_for_timeout(1000)


@pytest.mark.parametrize("path", [FRONT, EXPLORER])
def test_the_data_of_every_still_has_a_visible_link(visit, path):
    page = visit(path, reduced_motion="reduce")
    files = [x.get_attribute("href") for x in page.locator(".tag_still a[href$='.csv']").all()]
    assert files
    for file in files:
        expect(page.locator(f"a[href='{file}']:visible")).to_have_count(1)
