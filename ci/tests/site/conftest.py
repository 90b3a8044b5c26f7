"""A server for the built site on loopback, and a Chromium that tolerates no error."""

import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import sync_playwright

from ci.book.browser import find_chromium
from ci.tests.site import other_browsers

SUB_PATH = "/some/sub-path"  # as on GitHub Pages, the site is not at the server's root


class SiteHandler(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        inside = path.startswith(f"{SUB_PATH}/")
        return super().translate_path(path.removeprefix(SUB_PATH) if inside else "/not-there")

    def log_message(self, *args):
        pass


@pytest.fixture(scope="session")
def address(site):
    """Where the site is served, with a final slash."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SiteHandler, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}/"
        server.shutdown()


@pytest.fixture(scope="module")  # while Playwright runs, it holds the thread's event loop
def browser(require):
    program = require(find_chromium(), "no Chromium or Chrome on PATH or in STDRL_CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(params=["firefox", "webkit"])
def other_browser(request, require, tmp_path):
    """A browser with `open(url)` and `evaluate(promise)`."""
    if request.param == "firefox":
        program = shutil.which("firefox-esr") or shutil.which("firefox")
        started = other_browsers.firefox(require(program, "no Firefox on PATH"), tmp_path)
    else:
        program = shutil.which("xvfb-run") and shutil.which("WebKitWebDriver")
        started = other_browsers.webkit(require(program, "no WebKitWebDriver and xvfb-run on PATH"))
    with started as one:
        yield one


@pytest.fixture
def visit(browser, site, address):
    """`visit("chapters/index.html")` returns the loaded page.

    `first` is a script to run before the page's own, and requests that match `broken` fail. Other
    keywords, such as `color_scheme`, go to Playwright's `new_context`. When the test ends, it fails
    if a page asked for something outside the site, or logged an error though nothing was broken.
    """
    problems, contexts = [], []

    def refuse(route):
        problems.append(f"outside request: {route.request.url}")
        route.abort()

    def logged(message):
        if message.type == "error":
            problems.append(f"console: {message.text} ({message.location['url']})")

    def open_page(path, width=1280, *, from_file=False, first="", broken=None, **options):
        root = f"{site.as_uri()}/" if from_file else address
        contexts.append(browser.new_context(viewport={"width": width, "height": 900}, **options))
        contexts[-1].route(lambda url: not url.startswith((root, "blob:", "data:")), refuse)
        page = contexts[-1].new_page()
        page.add_init_script(first)
        if broken:
            page.route(broken, lambda route: route.abort())
        else:
            page.on("console", logged)
            page.on("pageerror", lambda error: problems.append(f"page error: {error}"))
        page.goto(root + path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not problems
