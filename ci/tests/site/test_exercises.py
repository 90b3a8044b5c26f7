"""The exercises, answered in the page."""

import json
import re

import nbformat
import pytest
from playwright.sync_api import expect

from ci.book.chapter import find
from ci.book.in_kernel import HOW_IT_IS_WRONG
from ci.tests.built.test_exercises import exercises
from ci.tests.built.test_pages import LESSONS, read
from ci.tests.site.using_labs import press
from ci.tests.site.using_python import STARTING, editor_of, marked, write, written
from stdrl_lib.book.kit.marks import UNANSWERED

RATE = "chapters/depression/learning-rate.html"
EQ_6 = """def new_d(d, s, rho, mu):
    new = d + mu * (1 - d)
    new[s] -= (1 - rho) * d[s]
    return new"""
ONE_LINE = "new_d = lambda d, s, rho, mu: d * rho ** (np.arange(len(d)) == s) + mu * (1 - d)"
# Adds every lesson's exercises to one page, before exercises.js looks for them.
ADD_EXERCISES = """new MutationObserver((_, observer) => {
  const own = document.querySelectorAll(".exercise.in-page");
  if (!document.querySelector("footer")) return;
  observer.disconnect();
  own[0].insertAdjacentHTML("beforebegin", HTML);
  own.forEach((exercise) => exercise.remove());
}).observe(document, { childList: true, subtree: true })"""
PRINTED = {  # exercises whose solution prints a number: the answer with it, and where it stands
    "scatter": ("silences", "noise = {}", r"deviation of\s+([\d.]+),"),
    "chance_of_an_upset": ("explorer", "upsets = {} / 100", r"wins\s+(\d+)%"),
}


def named(page, name):
    return page.locator(f".exercise[data-name={name}]")


def test_the_browsers_python_marks_every_exercise_as_the_build_did(visit, site):
    """Its NumPy and its 32 bits are not the build's, and it has only a part of the library.

    Python takes seconds to start, so all the lessons' exercises are answered in one page.
    """
    places = [x for chapter in LESSONS for x in read(site, chapter).select(".exercise.in-page")]
    html = json.dumps("".join(map(str, places)))
    page = visit(RATE, from_file=True, first=ADD_EXERCISES.replace("HTML)", f"{html})"))
    in_page = [x for chapter in LESSONS for x in exercises(chapter) if x.in_page]
    for exercise, place in zip(in_page, page.locator(".exercise.in-page").all(), strict=True):
        assert marked(place) == str(UNANSWERED), exercise.name
        assert re.search(HOW_IT_IS_WRONG, marked(place, exercise.answer + exercise.spoiling))
        assert marked(place, exercise.answer) == "✓ Right.", exercise.name

    for name, (chapter, answer, in_the_text) in PRINTED.items():
        text = read(site, find(chapter)).select_one("#exercises").text
        number = float(re.search(in_the_text, text)[1])
        assert marked(named(page, name), answer.format(number)) == "✓ Right."
        assert "too high" in marked(named(page, name), answer.format(1.5 * number))


def test_python_loads_at_the_first_click_and_shows_its_progress(visit, site):
    page, asked = visit(RATE), []
    page.on("request", lambda request: asked.append(request.url))
    loaded = page.evaluate("performance.getEntries().map((entry) => entry.name)")
    assert not [name for name in loaded if re.search(r"/python/|editor\.js", name)]
    exercise = named(page, "new_d")
    editor_of(exercise)
    assert not [url for url in asked if "/python/" in url]
    size = sum(path.stat().st_size for path in (site / "_static/python").iterdir()) / 1e6
    [said] = re.findall(r"loads Python \((\d+) MB", page.locator(".exercise.about").inner_text())
    assert abs(int(said) - size) < 1

    exercise.locator(".news").evaluate("""(news) => {
      window.seen = [];
      new MutationObserver(() => seen.push(news.textContent)).observe(news, { childList: true });
    }""")
    marked(exercise)
    assert {f"Loading Python: 0 of {said} MB", "Starting Python…"} < set(page.evaluate("seen"))


def test_mistakes_are_explained_and_printed_text_stays_text(visit):
    exercise = named(visit(RATE), "new_d")
    told = {
        "x = 1\ny = (2 +\n": "✗ Line 2: y = (2 +\nSyntaxError: '(' was never closed",
        "x = 1\ny = np.zeros(2)[5]": "✗ Line 2: y = np.zeros(2)[5]\nIndexError: index 5 is out",
        "def new_d(d, s, rho, mu):\n    return rho * dd": "Line 2: return rho * dd\nNameError",
        "def new_d(d, s, rho, mu):\n    d * rho": "needs a return statement",
        "def new_d(*given):\n    return new_d(*given)": "RecursionError",
        "def other_name(): pass": "The check looks for the name new_d",
        "raise SystemExit": "SystemExit",
        "input()": "EOFError",
        "raise ValueError('<b>bold</b>')": "ValueError: <b>bold</b>",
    }
    for code, said in told.items():
        assert said in marked(exercise, code)
    markup = "<img src=x onerror=alert(1)> $x$ ρ"
    assert marked(exercise, f"print({markup!r}, end='')\n{EQ_6}") == "✓ Right."
    assert exercise.locator(".printed").text_content() == markup
    assert exercise.locator(":is(.printed, .mark) *").count() == 0


def test_an_endless_loop_can_be_stopped_and_the_answer_survives(visit):
    page, loop = visit(RATE), "while True:\n    print('again')"
    exercise = named(page, "new_d")
    write(exercise, loop)
    press(exercise, "Check")
    expect(exercise.locator(".printed")).to_contain_text("The rest is not shown", **STARTING)
    press(exercise, "Stop")
    expect(exercise.locator(".mark")).to_contain_text("Stopped")
    assert written(exercise) == loop and len(exercise.locator(".printed").text_content()) < 6000

    write(exercise, "print('in C'); sum(iter(int, 1))")  # this loop never returns to Python
    press(exercise, "Check")
    expect(exercise.locator(".printed")).to_contain_text("in C", **STARTING)
    assert marked(named(page, "largest_rho"), "edge = 0.892") == "✓ Right."  # which stops the other
    expect(exercise.locator(".mark")).to_contain_text("Stopped")


def test_python_starts_afresh_after_a_crash(visit):
    exercise = named(visit(RATE, broken="nothing"), "new_d")  # Pyodide logs the crash
    assert marked(exercise, "import os; os._exit(1)").startswith("Python crashed")
    assert marked(exercise, EQ_6) == "✓ Right."


def test_the_keyboard_is_enough(visit):
    page = visit(RATE)
    exercise = named(page, "new_d")
    editor_of(exercise).press("ControlOrMeta+a")
    page.keyboard.type("def new_d(d, s, rho, mu):\nk = np.ones(len(d))\nk[s] = rho / 1\n")
    page.keyboard.type("return k * d + mu * (1 - d)")
    for key in "ArrowLeft", "ArrowRight", "Shift+Enter":
        page.keyboard.press(key)
    expect(exercise.locator(".mark")).to_have_text("✓ Right.", **STARTING)
    for key in "Escape", "Tab":
        page.keyboard.press(key)
    expect(exercise.get_by_role("button", name="Check")).to_be_focused()


def downloaded(page):
    with page.expect_download() as download:
        press(page, "Download the notebook with my answers")
    assert download.value.suggested_filename == "learning-rate-answers.ipynb"
    return nbformat.read(download.value.path(), 4)


@pytest.mark.parametrize("from_file", [False, True], ids=["served", "file"])
def test_answers_are_kept_and_can_be_reset_and_handed_in(visit, site, from_file):
    page, answer = visit(RATE, 390, from_file=from_file, has_touch=True), f"# ρ </script>\n{EQ_6}"
    exercise = named(page, "new_d")
    stub = written(exercise)
    write(exercise, answer)
    page.reload()
    assert written(exercise) == answer
    assert page.evaluate("document.documentElement.scrollWidth") <= 390

    filled, blank = (
        downloaded(page),
        nbformat.read(site / "notebooks/learning-rate-student.ipynb", 4),
    )
    nbformat.validate(filled)
    changed = [a.source for a, b in zip(filled.cells, blank.cells, strict=True) if a != b]
    assert changed == [f"{answer}\n\n\ncheck.new_d(new_d)"]

    press(exercise, "Reset")
    assert written(exercise) == stub
    press(exercise, "Undo the reset")
    assert written(exercise) == answer
    press(exercise, "Reset")
    page.reload()
    assert written(exercise) == stub


def test_an_answer_that_an_earlier_book_kept_opens(visit):
    keep = f"localStorage['stdrl/learning-rate/new_d'] = {json.dumps(EQ_6)}"
    assert written(named(visit(RATE, first=keep), "new_d")) == EQ_6


@pytest.mark.parametrize(
    "refusal",
    [
        "Object.defineProperty(window, 'localStorage', { configurable: true, get() { throw 1 } })",
        "Storage.prototype.setItem = () => { throw 1 }",
    ],
    ids=["refused", "full"],
)
def test_a_browser_without_storage_says_so_and_still_works(visit, refusal):
    page = visit(RATE, first=refusal, broken="nothing")  # the theme logs errors of its own
    exercise = named(page, "new_d")
    assert marked(exercise, EQ_6) == "✓ Right."
    expect(exercise).to_contain_text("does not keep your answers")
    assert any(cell.source.startswith(EQ_6) for cell in downloaded(page).cells)
    assert page.locator("article .math:not(:has(svg))").count() == 0


@pytest.mark.parametrize(
    "fault",
    [
        {"broken": "**/python/*-3.js"},
        {"broken": "nothing", "first": "delete window.Worker"},
        {"broken": "**/editor.js"},
    ],
    ids=["download", "worker", "editor"],
)
def test_where_python_cannot_start_the_page_offers_the_notebook(visit, fault):
    page = visit(RATE, **fault)
    exercise = named(page, "new_d")
    exercise.scroll_into_view_if_needed()
    if "editor" not in fault["broken"]:
        assert marked(exercise, EQ_6).startswith("Python could not start")
    link = exercise.get_by_role("link", name="the student’s notebook")
    expect(link).to_have_attribute("href", re.compile("learning-rate-student.ipynb"))
    if "python" in fault["broken"]:  # and once the network is back, so is Python
        page.unroute(fault["broken"])
        assert marked(exercise) == "✓ Right."


@pytest.mark.parametrize("from_file", [False, True], ids=["served", "file"])
def test_an_exercise_works_in_other_browsers(other_browser, site, address, from_file):
    other_browser.open((f"{site.as_uri()}/" if from_file else address) + RATE)
    said = other_browser.evaluate(f"""(async () => {{
      const exercise = document.querySelector("[data-name=new_d]");
      const until = async (found) => {{
        while (!found()) await new Promise((resolve) => setTimeout(resolve, 50));
        return found();
      }};
      const marked = () => {{
        exercise.querySelector("button").click();
        exercise.querySelector(".mark").textContent = "";
        return until(() => exercise.querySelector(".mark").textContent);
      }};
      exercise.scrollIntoView({{ behavior: "instant" }});
      const editor = await until(() => exercise.querySelector(".cm-content"));
      const ofStub = await marked();
      editor.focus();
      getSelection().selectAllChildren(editor);
      document.execCommand("insertText", false, {json.dumps(ONE_LINE)});
      await new Promise((resolve) => setTimeout(resolve, 300));
      return `${{ofStub}} ${{await marked()}}`;
    }})()""")
    assert said == f"{UNANSWERED} ✓ Right."
