"""Firefox, and WebKit, which is Safari's engine. Playwright drives only its own builds of these."""

import itertools
import json
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import websocket
from selenium import webdriver
from selenium.webdriver.common import utils

PATIENCE = 120  # seconds
WIDTH = 390  # a phone's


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
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.terminate()
        for survivor in psutil.wait_procs(family, timeout=10)[1]:
            survivor.kill()


def announcement(folder, pattern):
    """The JSON file in which a server gives its port, once that is written."""
    for path in folder.glob(pattern):
        if (text := path.read_text(encoding="utf-8").strip()).endswith("}"):
            return json.loads(text)


class Firefox:
    """A tab, by WebDriver BiDi. An error in its console fails the next command."""

    def __init__(self, socket):
        self.socket, self.ids = socket, itertools.count()
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.tab = {"context": self.send("browsingContext.create", type="tab")["context"]}
        self.send(
            "browsingContext.setViewport", viewport={"width": WIDTH, "height": 800}, **self.tab
        )

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": next(self.ids), "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv()))["type"] == "event":
            assert reply["params"]["level"] != "error", reply["params"]["text"]
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, url):
        self.send("browsingContext.navigate", url=url, wait="complete", **self.tab)

    def evaluate(self, script):
        """The text to which a promise resolves."""
        reply = self.send("script.evaluate", expression=script, target=self.tab, awaitPromise=True)
        assert reply["type"] == "success", reply
        return reply["result"]["value"]


class WebKit:
    """A window, by Selenium. An error that a page throws once it has loaded fails the command."""

    def __init__(self, driver):
        self.driver = driver
        driver.set_script_timeout(PATIENCE)

    def open(self, url):
        self.driver.get(url)

    def evaluate(self, script):
        return self.driver.execute_script(f"""return new Promise((resolve, reject) => {{
          onerror = onunhandledrejection = (error) => reject(error.reason ?? new Error(error));
          ({script}).then(resolve, reject);
        }})""")


@contextmanager
def firefox(program, profile):
    command = [program, "--headless", "--profile", profile, "--remote-debugging-port=0"]
    with running(command, lambda: announcement(profile, "WebDriverBiDiServer.json")) as server:
        url = f"ws://127.0.0.1:{server['ws_port']}/session"
        socket = websocket.create_connection(url, PATIENCE, suppress_origin=True)
        yield Firefox(socket)
        socket.close()


@contextmanager
def webkit(program):
    """It has no mode without a screen, so it gets a virtual one."""
    port, options = utils.free_port(), webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    command = ["xvfb-run", "--auto-servernum", program, f"--port={port}"]
    with (
        running(command, lambda: utils.is_connectable(port)),
        webdriver.Remote(f"http://127.0.0.1:{port}", options=options) as driver,
    ):
        yield WebKit(driver)
