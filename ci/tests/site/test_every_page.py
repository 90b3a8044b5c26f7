"""Every page is opened once, from the disk, and is checked on a phone and then on a desktop.

The `visit` fixture also fails a page that logs an error, or asks for anything outside the site.
"""

import pytest
from playwright.sync_api import expect

from ci.book import vendor
from ci.book.chapter import all_chapters
from ci.tests.site.using_labs import LABS, find
from ci.tests.site.using_python import written

LESSONS = [f"{chapter.file}.html" for chapter in all_chapters() if chapter.is_lesson]
PAGES = [*(f"{chapter.file}.html" for chapter in all_chapters()), "search.html?q=trace"]
PHONE, DESKTOP = 360, 1280
ALL_THAT_IS_CUT_OFF_SAYS_SO = """() => [...document.querySelectorAll("article :not(svg *, .lab *)")]
  .filter((x) => x.checkVisibility() && x.clientWidth > 50 && x.scrollWidth > x.clientWidth + 2)
  .every((x) => x.matches(".wide") || getComputedStyle(x).overflowX === "visible")"""
HIDDEN_ON_THE_LEFT = """(all) => all.filter((x) => x.checkVisibility() &&
  x.querySelector("svg").getBoundingClientRect().left < x.getBoundingClientRect().left - 1)"""
AUDIT = """async (options) => {
  await new Promise(requestAnimationFrame);
  document.getAnimations().forEach((fade) => fade.cancel());
  const { violations } = await axe.run({
    resultTypes: ["violations"], preload: false, ...options
  });
  return violations.filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ id, nodes }) => nodes.slice(0, 3).map(({ html, any }) =>
      `${id}: ${html.slice(0, 100)} ${any[0]?.message}`));
}"""


@pytest.fixture(scope="module")
def axe():
    return vendor.files_of("axe-core@4.14.1", ["axe.min.js"])["axe.min.js"].decode()


def assert_maths_is_typeset(page, is_lesson):
    formulas = page.locator("article .math").count()
    assert formulas or not is_lesson
    if formulas:
        page.evaluate("MathJax.startup.promise")
        assert page.locator("article .math:has(mjx-container svg)").count() == formulas
    assert page.locator("[data-mjx-error], [data-mml-node=mtext][fill=red]").count() == 0
    assert page.locator("article mjx-assistive-mml math").count() == formulas  # for screen readers
    assert page.locator("mjx-container[tabindex]").count() == 0


def assert_it_fits_a_phone(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE
    assert page.locator("div.math").evaluate_all(HIDDEN_ON_THE_LEFT) == []
    page.wait_for_function(ALL_THAT_IS_CUT_OFF_SAYS_SO, timeout=10_000)


def assert_axe_finds_nothing_serious(page, axe):
    page.evaluate("document.querySelectorAll('details').forEach((x) => (x.open = true))")
    page.add_script_tag(content=axe)
    light = page.evaluate(AUDIT, {})
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    dark = page.evaluate(AUDIT, {"runOnly": ["color-contrast", "link-in-text-block"]})
    assert not light + dark, "\n".join([*light, "In the dark:", *dark])


@pytest.mark.parametrize("path", PAGES)
def test_a_page_typesets_its_maths_fits_a_phone_and_is_accessible(visit, axe, path):
    page = visit(path, PHONE, from_file=True, reduced_motion="reduce")
    assert_maths_is_typeset(page, path in LESSONS)
    assert_it_fits_a_phone(page)

    page.set_viewport_size({"width": DESKTOP, "height": 900})
    for name in (name for name in LABS if LABS[name] == path):
        find(page, name)
    for exercise in page.locator(".exercise.in-page").all():
        assert written(exercise) == exercise.locator(".stub").text_content()
    assert_axe_finds_nothing_serious(page, axe)
