"""The labs under a finger, on a phone."""

import pytest
from playwright.sync_api import expect

from ci.tests.site.using_labs import (
    EXPLORER,
    RULE,
    find,
    pictures,
    settings,
    slide,
)

PHONE = {"width": 390, "has_touch": True, "is_mobile": True}


def centre(element):
    element.evaluate("(x) => x.scrollIntoView({ block: 'center', behavior: 'instant' })")
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def swipe(page, start, across, down):
    """Move a finger from a point, and return how far the page has scrolled."""
    session, before = page.context.new_cdp_session(page), page.evaluate("scrollY")
    for step in range(11):
        point = {"x": start[0] + across * step / 10, "y": start[1] + down * step / 10}
        kind = "touchMove" if step else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    page.wait_for_timeout(200)  # so that the page does not glide on
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    return page.evaluate("scrollY") - before


def test_scrolling_from_a_slider_or_a_map_changes_nothing_but_dragging_does(visit):
    page = visit(EXPLORER, **PHONE)
    explorer, lab = find(page, "explorer"), find(page, "pendulum")
    handle, track = lab.get_by_role("slider", name="ρ"), lab.locator(".noUi-target").nth(3)
    for element in handle, track, explorer.locator("canvas").first:
        assert swipe(page, centre(element), 6, -120) > 50
    assert not settings(page)

    assert swipe(page, centre(handle), -50, 4) == 0
    expect(lab.locator("pre")).not_to_contain_text("rho=0.6,")
    page.touchscreen.tap(*centre(track))
    expect(lab.locator("pre")).not_to_contain_text("mu=0.04,")


def test_scrolling_from_the_front_pages_slider_changes_nothing(visit):
    page = visit("chapters/index.html", **PHONE)
    slider = page.get_by_role("slider", name="ρ")
    x, y = centre(slider)
    assert swipe(page, (x - 50, y), 3, -120) > 50
    expect(slider).to_have_value("0.6")
    swipe(page, centre(slider), -50, 3)
    expect(slider).not_to_have_value("0.6")


@pytest.mark.parametrize(("number", "time"), [(1, 20), (2, 28)])
def test_a_tap_selects_the_nearest_spike_and_it_can_be_deleted(visit, number, time):
    page = visit(RULE, **PHONE)
    lab = find(page, "timing")
    slide(lab, "postsynaptic spike 2", *["PageDown"] * 3, *["ArrowRight"] * 3)  # the two overlap
    pictures(lab)
    spikes = lab.get_by_role("slider", name="postsynaptic")
    x, y = centre(spikes.nth(number - 1))
    page.touchscreen.tap(x + 3, y)
    expect(lab.locator("p.selected")).to_contain_text(f"postsynaptic spike at {time} ms")
    lab.get_by_role("button", name="Delete").tap()
    expect(spikes).to_have_count(2)
    assert spikes.evaluate_all("(all) => all.map((x) => +x.ariaValueNow)") == [48 - time, 150]
