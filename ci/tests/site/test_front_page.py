"""The front page's live pendulums, and the stills for readers who have no scripts."""

import gzip
import re

from playwright.sync_api import expect

from ci.tests.site.using_labs import EXPLORER, FRONT, pictures, press


def test_the_pendulums_learn_in_the_first_screen_of_a_light_page(visit, site):
    page = visit(FRONT)
    lab = page.locator(".lab-front")
    expect(lab.locator("canvas").first).to_be_in_viewport(ratio=1)
    expect(lab.locator(".readout").first).to_contain_text(re.compile(r"Trial \d\d"))
    assert pictures(lab) != pictures(lab)
    loaded = page.evaluate("performance.getEntries().map((entry) => entry.name)")
    assert not [name for name in loaded if "/vendor/" in name and "fontawesome" not in name]
    assert len(gzip.compress((site / FRONT).read_bytes())) < 50_000


def test_with_reduced_motion_nothing_moves_and_the_sliders_still_work(visit):
    page = visit(FRONT, reduced_motion="reduce")
    lab = page.locator(".lab-front")
    left, right = lab.locator(".readout").first, lab.locator(".readout").last
    expect(left).to_contain_text("Tenth success")
    still, baseline = pictures(lab), right.inner_text()
    page.wait_for_timeout(300)
    assert pictures(lab) == still

    lab.get_by_role("slider", name="ρ").press("End")
    expect(left).to_contain_text("blew up")
    expect(right).to_have_text(baseline)
    lab.get_by_role("slider", name="ρ").click()  # in the middle of its track
    expect(left).to_contain_text("Tenth success")
    press(lab, "Another run")
    expect(right).not_to_have_text(baseline)


def test_a_still_stands_in_for_its_lab_without_scripts(visit):
    for path in FRONT, EXPLORER:
        expect(
            visit(path, java_script_enabled=False).locator(".tag_still img").first
        ).to_be_visible()
