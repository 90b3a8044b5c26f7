"""axe-core finds nothing serious on any page, in either theme."""

import pytest
from playwright.sync_api import expect

from ci.book import vendor
from ci.book.chapter import all_chapters
from ci.tests.site.using_labs import LABS, find
from ci.tests.site.using_python import editor_of

PAGES = [*(f"{chapter.file}.html" for chapter in all_chapters()), "search.html?q=trace"]
AUDIT = """async (options) => {
  await new Promise(requestAnimationFrame);
  document.getAnimations().forEach((fade) => fade.cancel());
  const { violations } = await axe.run({ resultTypes: ["violations"], ...options });
  return violations.filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ id, nodes }) => nodes.slice(0, 3).map(({ html, any }) =>
      `${id}: ${html.slice(0, 100)} ${any[0]?.message}`));
}"""


@pytest.fixture(scope="module")
def axe():
    return vendor.files_of("axe-core@4.14.1", ["axe.min.js"])["axe.min.js"].decode()


@pytest.mark.parametrize("path", PAGES)
def test_a_page_has_no_serious_fault(visit, axe, path):
    page = visit(path, reduced_motion="reduce")
    for name in (name for name in LABS if LABS[name] == path):
        find(page, name)
    for exercise in page.locator(".exercise.in-page").all():
        editor_of(exercise)
    page.evaluate("document.querySelectorAll('details').forEach((x) => (x.open = true))")
    page.add_script_tag(content=axe)
    light = page.evaluate(AUDIT, {})
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    dark = page.evaluate(AUDIT, {"runOnly": ["color-contrast", "link-in-text-block"]})
    assert not light + dark, "\n".join([*light, "In the dark:", *dark])
