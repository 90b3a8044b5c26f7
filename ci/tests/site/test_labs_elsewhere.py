"""The labs outside the book's usual Chromium: in Firefox, and in a running JupyterLab."""

import itertools
import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import nbformat
import psutil
import pytest
import websocket
from playwright.sync_api import expect

from ci.book.notebooks import WHEEL
from ci.tests.site.installing import environment, run, student_notebook

PATIENCE = 120  # seconds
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
    "spiking/bandit": [("rat", "Fast-forward", "times real time")],
}
USE = """async (name, control, text) => {
  const lab = () => document.querySelector(`.lab-${name}`);
  const until = async (found) => {
    while (!found()) await new Promise((resolve) => setTimeout(resolve, 50));
    return found();
  };
  await until(() => lab()?.querySelector("canvas[style]"));
  const element = await until(() => [...lab().querySelectorAll("button, [role=slider]")]
    .find((one) => (one.ariaLabel ?? one.textContent) === control));
  if (lab().textContent.includes(text)) return "nothing to change";
  element.scrollIntoView();
  if (element.role !== "slider") element.click();
  else element.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
  await until(() => lab().textContent.includes(text));
  return lab().scrollWidth > lab().clientWidth ? "overflow" : "done";
}"""


@contextmanager
def running(command, ready, **options):
    """Run a server. Yields what `ready()` returns, once that is anything."""
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options)
    try:
        deadline = time.monotonic() + PATIENCE
        while not (found := ready()):
            assert process.poll() is None and time.monotonic() < deadline, f"{command} failed"
            time.sleep(0.1)
        yield found
    finally:
        family = [process, *process.children(recursive=True)] if process.poll() is None else []
        process.terminate()
        for survivor in psutil.wait_procs(family, timeout=10)[1]:
            survivor.kill()


def announcement(folder, pattern):
    """The JSON file in which a server gives its port, once that is written."""
    for path in folder.glob(pattern):
        if (text := path.read_text(encoding="utf-8").strip()).endswith("}"):
            return json.loads(text)


@pytest.fixture
def firefox(require, tmp_path):
    """Sends a WebDriver BiDi command, since Playwright drives only its own build of Firefox."""
    program = require(shutil.which("firefox-esr") or shutil.which("firefox"), "no Firefox on PATH")
    command = [program, "--headless", "--profile", tmp_path, "--remote-debugging-port=0"]
    with running(command, lambda: announcement(tmp_path, "WebDriverBiDiServer.json")) as server:
        url, ids = f"ws://127.0.0.1:{server['ws_port']}/session", itertools.count()
        socket = websocket.create_connection(url, PATIENCE, suppress_origin=True)

        def send(method, **params):
            socket.send(json.dumps({"id": next(ids), "method": method, "params": params}))
            while (reply := json.loads(socket.recv()))["type"] == "event":
                assert reply["params"]["level"] != "error", reply["params"]["text"]
            assert reply["type"] == "success", reply
            return reply["result"]

        send("session.new", capabilities={})
        send("session.subscribe", events=["log.entryAdded"])
        yield send
        socket.close()


def test_every_lab_works_in_firefox(firefox, address):
    tab = {"context": firefox("browsingContext.create", type="tab")["context"]}
    firefox("browsingContext.setViewport", viewport={"width": 390, "height": 800}, **tab)
    for page, tour in TOURS.items():
        url = f"{address}chapters/{page}.html"
        firefox("browsingContext.navigate", url=url, wait="complete", **tab)
        for step in tour:
            call = f"({USE})(...{json.dumps(step)})"
            reply = firefox("script.evaluate", expression=call, target=tab, awaitPromise=True)
            assert reply.get("result", {}).get("value") == "done", (step, reply)


def test_a_seed_gives_the_same_run_in_firefox_and_in_chromium(firefox, visit, address):
    path, tab = "chapters/depression/explorer.html?seed=5", {}
    tab["context"] = firefox("browsingContext.create", type="tab")["context"]
    firefox("browsingContext.navigate", url=address + path, wait="complete", **tab)
    script = f"""(async () => {{
      for (const trial of [100, 200, 300])
        await ({USE})("pendulum", "Fast-forward", `trial ${{trial}},`);
      return document.querySelector(".lab-pendulum .agents").textContent;
    }})()"""
    reply = firefox("script.evaluate", expression=script, target=tab, awaitPromise=True)
    assert reply["result"]["value"] == visit(path).evaluate(script)
    assert reply["result"]["value"].count("N_success = ") == 2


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

    lab.get_by_role("slider", name="ρ").press("ArrowRight")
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
