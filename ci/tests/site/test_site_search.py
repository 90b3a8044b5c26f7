"""The book's search."""

from urllib.parse import quote

import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize(
    ("query", "term", "from_file"),
    [
        ("Q-learner", "Q-learner", False),
        ("α-bound", "α-bound", True),
        ("alpha-bound", "α-bound", False),
        ("Vesicles", "vesicle", True),
    ],
)
def test_every_result_has_the_term_and_opens_at_it(visit, query, term, from_file):
    page = visit(f"search.html?q={quote(query)}", 390, from_file=from_file)
    excerpts = page.locator(".found p")
    expect(excerpts.first).to_be_visible()
    assert all(term.lower() in text.lower() for text in excerpts.all_inner_texts())
    excerpts.last.get_by_role("link").click()
    page.wait_for_timeout(1500)  # in which the page settles
    expect(page.locator(":target .highlighted").first).to_contain_text(term, ignore_case=True)
    expect(page.locator(":target")).to_be_in_viewport()


@pytest.mark.parametrize(
    ("query", "first"),
    [("eligibility trace", "sarsa"), ("FastRule", "api-rules"), ("race your own", "race")],
)
def test_the_page_about_a_term_comes_first(visit, query, first):
    link = visit(f"search.html?q={quote(query)}").locator(".found h2 a").first
    expect(link).to_be_visible()
    assert f"/{first}.html" in link.get_attribute("href")


def test_the_search_box_of_any_page_leads_there_and_a_query_stays_text(visit):
    page = visit("chapters/closing.html")
    page.keyboard.press("Control+k")
    page.keyboard.type("<img src=x> (zzz[*\n")
    expect(page.locator("#search-results")).to_have_text("No page has “<img src=x> (zzz[*”.")
