"""What the pages share: their menus, their formulas, their colours and their copy buttons."""

import re

import pytest
from playwright.sync_api import expect

from ci.book.chapter import find
from stdrl_lib.book.kit.overview import TITLES


@pytest.mark.parametrize(("name", "number"), [("sarsa", 3), ("learning-rate", 6)])
def test_the_longest_numbered_equations_fit_a_small_phone(visit, name, number):
    page = visit(f"{find(name).file}.html", 360)
    expect(page.locator(f"#eq-{number}")).to_have_attribute("style", re.compile("font-size"))
    assert page.locator(f"#eq-{number}").evaluate("(x) => x.scrollWidth <= x.clientWidth + 2")


def test_mathjax_has_no_menu_and_forgets_what_was_once_chosen_in_it(visit):
    page = visit("chapters/depression/sarsa.html")
    page.evaluate("""localStorage["MathJax-Menu-Settings"] = '{"explorer": true}'""")
    page.reload()
    page.evaluate("MathJax.startup.promise")
    page.locator("mjx-container:has(svg)").first.click(button="right")
    assert page.locator(".CtxtMenu_Menu").count() == 0


def test_the_contents_drawer_closes_on_a_phone(visit):
    page = visit("chapters/depression/sarsa.html", 390)
    page.locator(".secondary-toggle:visible").click()
    page.locator("dialog[open]").get_by_role("link", name="Exercises").click()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator("#exercises h2")).to_be_in_viewport()


def test_the_menu_opens_on_a_phone(visit):
    page = visit("chapters/index.html", 390)
    page.locator(".primary-toggle:visible").click()
    page.locator("dialog[open]").get_by_role("link", name="A depressing synapse").click()
    page.wait_for_url("**/synapse.html")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_verdict_is_written_in_the_colour_of_the_prose(visit, scheme):
    page = visit("chapters/reference/claims.html", color_scheme=scheme)
    colour = "element => getComputedStyle(element).color"
    prose, card = (page.locator(x).first.evaluate(colour) for x in ("article p", ".statement"))
    assert card == prose


def test_the_root_leads_to_the_front_page(visit):
    visit("index.html").wait_for_url("**/chapters/index.html")


def test_the_overview_names_every_claim_within_two_screens(visit):
    page = visit("chapters/reference/claims.html", 1280)
    cards = page.locator(".claim").evaluate_all("(all) => all.map((card) => card.id)")
    assert sorted(cards) == sorted(TITLES) and page.locator(".overview a").count() == len(cards)
    box = page.locator(".overview").bounding_box()
    assert box["y"] + box["height"] < 2 * 720


def test_a_copied_example_is_code_that_runs(visit):
    page = visit(
        "chapters/reference/api-rules.html", permissions=["clipboard-read", "clipboard-write"]
    )
    page.locator(".highlight", has_text="Visit(0, 1").locator(".copybtn").click(force=True)
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.splitlines()[-1].startswith("depression(1.0")
    exec(copied, {})
