"""What a reader does to a lab, for the tests."""

import re
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

expect.set_options(timeout=30_000)
EXPLORER, SYNAPSE = "chapters/depression/explorer.html", "chapters/depression/synapse.html"
RULE, BANDIT = "chapters/spiking/rule.html", "chapters/spiking/bandit.html"
FRONT, RACE = "chapters/index.html", "chapters/beyond/race.html"
FUNCTIONS, SELECTION = "chapters/spiking/functions.html", "chapters/spiking/selection.html"
LABS = {
    "front": FRONT,
    "synapse": SYNAPSE,
    "explorer": EXPLORER,
    "pendulum": EXPLORER,
    "timing": RULE,
    "functions": FUNCTIONS,
    "selection": SELECTION,
    "rat": BANDIT,
    "race": RACE,
}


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


def enter(lab, name, text):
    """Type into a slider's readout."""
    lab.get_by_role("textbox", name=name).fill(str(text))
    lab.get_by_role("textbox", name=name).press("Enter")
    pictures(lab)


def choose(lab, name, option):
    lab.get_by_label(name, exact=True).select_option(option)


# Keeps what a lab draws, so that a test can read a chart: for each canvas, the calls since it was
# last cleared, with the colour in force.
RECORD_DRAWING = """
for (const name of ["scale", "fillText", "fillRect", "lineTo", "arc"]) {
  const draw = CanvasRenderingContext2D.prototype[name];
  CanvasRenderingContext2D.prototype[name] = function (...given) {
    if (name === "scale") this.canvas.drawn = [];
    this.canvas.drawn?.push([name, this.fillStyle.toUpperCase(), ...given]);
    return draw.apply(this, given);
  };
}"""


def drawn(lab, chart, call, color=None):
    """The arguments of each call of one kind that made a chart. It needs RECORD_DRAWING."""
    pictures(lab)
    calls = lab.get_by_role("img", name=chart).evaluate("(canvas) => canvas.drawn")
    return [given for name, ink, *given in calls if name == call and color in (None, ink)]
