"""What a reader does to a lab, for the tests."""

import re
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

expect.set_options(timeout=30_000)
EXPLORER, SYNAPSE = "chapters/depression/explorer.html", "chapters/depression/synapse.html"
RULE, BANDIT = "chapters/spiking/rule.html", "chapters/spiking/bandit.html"
FUNCTIONS, SELECTION = "chapters/spiking/functions.html", "chapters/spiking/selection.html"


def find(page, name):
    """A lab, once it is drawn and its sliders are named."""
    lab = page.locator(f".lab-{name}")
    expect(lab.locator("canvas[style]").first).to_be_visible()
    expect(lab.locator(".lab-controls > :not(label, :has(label))")).to_have_count(0)
    expect(lab.locator(".noUi-handle:not([aria-label])")).to_have_count(0)
    lab.scroll_into_view_if_needed()
    return lab


def press(lab, name):
    lab.get_by_role("button", name=name, exact=True).click()


def slide(lab, name, *keys):
    for key in keys:
        lab.get_by_role("slider", name=name).press(key)


def pictures(lab):
    """What each canvas shows, once any change has been drawn."""
    return lab.evaluate("""async (lab) => {
      for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
      return [...lab.querySelectorAll("canvas")].map((canvas) => canvas.toDataURL());
    }""")


def numbers(element):
    pictures(element)
    text = element.inner_text().replace("−", "-")
    return [float(x) for x in re.findall(r"-?\d+\.\d+", text)]


def settings(page):
    return {name: float(value) for name, value in parse_qsl(urlsplit(page.url).query)}
