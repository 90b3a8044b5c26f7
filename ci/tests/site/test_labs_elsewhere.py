"""The labs outside the book's usual Chromium: in other browsers, and in a running JupyterLab."""

import json
import os
import re
import secrets
import shutil
import sys
from contextlib import contextmanager

import nbformat
import pytest
from playwright.sync_api import expect

from ci.book.notebooks import WHEEL
from ci.tests.built.installing import environment, run, student_notebook
from ci.tests.site.other_browsers import PATIENCE, announcement, running
from ci.tests.site.using_labs import LABS

# For each lab: its page, and some buttons to press or sliders to nudge, with the text to follow.
TOURS = {
    "depression/explorer": [
        ("explorer", "ρ, share kept", "ρ = 0.7, α = 0.8"),
        ("pendulum", "Table 1", "rho=1, alpha=0.8"),
        ("pendulum", "Fast-forward", "diverged in trial"),
        ("pendulum", "Run 32 seeds", "32 of them diverged"),
    ],
    "depression/synapse": [("synapse", "spikes a second", "Steady state")],
    "spiking/rule": [("timing", "presynaptic spike 1, in milliseconds", "= 0.01376")],
    "spiking/functions": [("functions", "Fast-forward", "After 20 s")],
    "spiking/selection": [
        ("selection", None, "releases action 1"),
        ("selection", "salience 2", "settling"),
    ],
    "index": [("front", "Pause", "Play")],
    "beyond/race": [("race", "Race", "] trials")],  # the first interval, which takes two seeds
    "spiking/bandit": [("rat", "Fast-forward", "times real time")],
}
USE = """async (name, control, text) => {
  const lab = () => document.querySelector(`.lab-${name}`);
  const until = async (found) => {
    while (!found()) await new Promise((resolve) => setTimeout(resolve, 50));
    return found();
  };
  await until(() => lab()?.querySelector("canvas[style]"));
  if (!control) return until(() => lab().textContent.includes(text) && "done");
  const element = await until(() => [...lab().querySelectorAll("button, [role=slider]")]
    .find((one) => (one.ariaLabel ?? one.textContent) === control));
  if (lab().textContent.includes(text)) return "nothing to change";
  element.scrollIntoView();
  if (element.role !== "slider") element.click();
  else element.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
  await until(() => lab().textContent.includes(text));
  return lab().scrollWidth > lab().clientWidth ? "overflow" : "done";
}"""
FIRST_LANES = """Promise.resolve(JSON.stringify(
  [...document.querySelectorAll(".lab-race .result")].slice(0, 2).map((x) => x.textContent)))"""


def test_every_lab_works(other_browser, address):
    assert {name for tour in TOURS.values() for name, *_ in tour} == set(LABS)
    for page, tour in TOURS.items():
        other_browser.open(f"{address}chapters/{page}.html")
        for step in tour:
            assert other_browser.evaluate(f"({USE})(...{json.dumps(step)})") == "done", step
        if page == "beyond/race":  # Eq. 6 in Python ties with depression in JavaScript
            own, depression = json.loads(other_browser.evaluate(FIRST_LANES))
            assert own == depression and "[" in own


def test_a_seed_gives_the_same_run_as_in_chromium(other_browser, visit, address):
    path = "chapters/depression/explorer.html?seed=5"
    other_browser.open(address + path)
    script = f"""(async () => {{
      for (const trial of [100, 200, 300])
        await ({USE})("pendulum", "Fast-forward", `trial ${{trial}},`);
      return document.querySelector(".lab-pendulum .agents").textContent;
    }})()"""
    shown = other_browser.evaluate(script)
    assert shown == visit(path).evaluate(script) and shown.count("N_success = ") == 2


@contextmanager
def jupyterlab(python, folder, name):
    """The address of a notebook in a JupyterLab that has its own folders and no outside contact."""
    folders = "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"
    environment = os.environ | dict.fromkeys(folders, str(folder))
    environment["JUPYTER_TOKEN"] = token = secrets.token_hex()
    command = [python, "-m", "jupyterlab", "--no-browser", "--allow-root"]
    command += ["--ip=127.0.0.1", "--port=0"]
    command += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    options = {"cwd": folder, "env": environment}
    with running(command, lambda: announcement(folder, "jpserver-*.json"), **options) as server:
        yield f"{server['url']}lab/tree/{name}?token={token}"


def open_notebook(browser, address):
    """A page with a notebook whose kernel is ready, and a list that gathers its errors."""
    page, errors = browser.new_page(viewport={"width": 1280, "height": 1600}), []
    page.set_default_timeout(1000 * PATIENCE)
    expect.set_options(timeout=1000 * PATIENCE)
    page.on("pageerror", errors.append)
    page.goto(address)
    expect(page.get_by_text(re.compile(r"Python 3.*\| Idle"))).to_be_visible()
    return page, errors


def use_every_arrow(slider):
    """Click a slider, and move it one step up in all, as JupyterLab's own shortcuts look on."""
    slider.click() if slider.get_attribute("type") is None else slider.focus()
    for key in "Up", "Up", "Down", "Right", "Left":
        slider.page.keyboard.press(f"Arrow{key}")
        expect(slider).to_be_focused(timeout=5000)


def test_a_lab_works_straight_after_the_install_cell(browser, site, tmp_path, tmp_path_factory):
    programs = environment(
        tmp_path_factory.mktemp("env"), site / WHEEL, "jupyterlab", "pip", "sympy"
    )
    widgets = "anywidget", "ipywidgets", "jupyterlab-widgets"
    run(tmp_path, programs / "python", "-m", "pip", "uninstall", "--yes", "stdrl", *widgets)
    shutil.copy(site / WHEEL, tmp_path)
    notebook = student_notebook(site, "synapse")
    notebook.cells[1:] = [x for x in notebook.cells if "SynapseLab" in x.source]
    nbformat.write(notebook, tmp_path / "synapse.ipynb")
    with jupyterlab(programs / "python", tmp_path, "synapse.ipynb") as address:
        page, errors = open_notebook(browser, address)
        for cell in page.locator(".jp-Notebook .cm-content").all():
            cell.press("Control+Enter")
        lab = page.locator(".lab-synapse")
        lab.get_by_role("slider", name="spikes a second").press("End")
        expect(lab.locator(".readout")).to_contain_text("Steady state (dashed): 0.091")
        use_every_arrow(lab.get_by_role("slider", name="ρ"))
        expect(lab.locator("output").first).to_have_text("0.61")
        assert not errors
        page.close()


@pytest.fixture
def widget_notebook(tmp_path):
    """The address of a notebook with two of the library's labs, in the project's own JupyterLab."""
    cells = [
        "from stdrl_lib.widgets.pendulum import PendulumLab\nlab = PendulumLab(0.1)\nlab",
        "print('Python sees', lab.view.rho)\nlab.controls['cells'].value = 12",
        "import stdrl_lib as s\n[run] = s.record_bandit(schedule=s.Blocks(length=1))",
        "s.widgets.maze.MazeLab(run)",
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)])
    notebook.metadata.update(kernel)
    nbformat.write(notebook, tmp_path / "lab.ipynb")
    with jupyterlab(sys.executable, tmp_path, "lab.ipynb") as address:
        yield address


def test_the_pendulum_lab_and_a_recorded_rat_work_in_jupyterlab(browser, widget_notebook):
    page, errors = open_notebook(browser, widget_notebook)
    cells, lab = page.locator(".jp-Notebook .cm-content"), page.locator(".lab-pendulum")
    cells.nth(0).press("Control+Enter")

    use_every_arrow(lab.get_by_role("slider", name="ρ"))
    expect(lab.locator("pre")).to_contain_text("rho=0.61")
    cells.nth(1).press("Control+Enter")
    expect(page.get_by_text("Python sees 0.61")).to_be_visible()
    expect(lab.locator("pre")).to_contain_text("cells=12")
    lab.get_by_role("button", name="Fast-forward").click()
    expect(lab.locator(".readout").first).to_contain_text("trial 100,")
    assert "rho" not in page.url

    for cell in 2, 3:
        cells.nth(cell).press("Control+Enter")
    maze = page.locator(".lab-maze")
    maze.get_by_role("slider", name="trial").press("ArrowRight")
    expect(maze.locator(".readout")).to_have_text("Trial 2, delay. The rat has not chosen yet.")
    maze.get_by_role("slider", name="time").press("End")
    expect(maze.locator(".readout")).to_contain_text("The rat goes")
    assert not errors
    page.close()
