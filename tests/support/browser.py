"""The real server on a free loopback port, and Chromium to look at it.

with served(home) as url, browser() as chromium:
    tab = Tab(chromium, url).open("idle")
    assert "Standby" in tab.text and not tab.errors and not tab.outside_requests
"""

import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]
PATIENCE_S = 90
_FINISHED = """() => document.querySelector('[data-testid=stApp][data-test-script-state=notRunning]')
    && document.querySelector('[data-testid=stMain] [data-testid=stElementContainer]')
    && !document.querySelector('[data-stale=true], [data-testid=stSkeleton], [data-testid=stSpinner]')
    && [...document.querySelectorAll('[data-testid=stPlotlyChart]')]
        .every(chart => !chart.offsetParent || chart.querySelector('.main-svg'))"""

# Without a graphics card, a spinner costs a fifth of a core.
_STILL = """const still = new CSSStyleSheet();
    still.replaceSync('[data-testid^=stSpinner] *, [data-testid=stSkeleton] { animation: none !important }');
    document.adoptedStyleSheets.push(still)"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def served(home, *arguments, command="serve", port=None, pulls=False):
    """Runs `goodspend serve` on the home, and gives its address. By default it contacts no source or channel."""
    port = port or free_port()
    line = [sys.executable, "-m", "app", "--home", home.path, command, "--port", port, "--no-browser"]
    line += ["--no-pull"] * (command == "serve" and not pulls)
    with tempfile.TemporaryFile("w+") as log:
        server = subprocess.Popen([*map(str, line), *arguments], cwd=ROOT, stdout=log, stderr=log)
        try:
            _wait_for(server, port)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()
            server.wait()
            log.seek(0)
            print(log.read(), file=sys.stderr)  # pytest shows it if the test fails


def _wait_for(server, port):
    deadline = time.monotonic() + PATIENCE_S
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
            return
        time.sleep(0.1)
    raise AssertionError("The server did not start.")


@contextmanager
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program)
        try:
            yield chromium
        finally:
            chromium.close()


class Tab:
    """One visitor. `page` is Playwright's; a request that would leave loopback is noted and stopped."""

    def __init__(self, chromium, url, *, width=1440, height=900, dark=False, **context):
        self.url, self.outside_requests = url, []
        self.page = chromium.new_context(
            viewport={"width": width, "height": height}, color_scheme="dark" if dark else "light", **context
        ).new_page()
        self.page.add_init_script(_STILL)
        self.page.set_default_timeout(PATIENCE_S * 1000)
        self.page.route(lambda to: urlsplit(to).hostname not in ("127.0.0.1", "localhost"), self._stop)

    def _stop(self, route):
        self.outside_requests.append(route.request.url)
        route.abort()

    def open(self, path=""):
        self.page.goto(f"{self.url}/{path}")
        return self.settle()

    def visit(self, path):
        """As a link from a page does. It is several times quicker than `open`, which starts a new session."""
        self.page.evaluate(
            "to => { history.pushState({}, '', to); dispatchEvent(new PopStateEvent('popstate')) }", f"./{path}"
        )
        return self.settle()

    def go_to(self, title):
        """Follows the menu or a tab, as a visitor would."""
        links = self.page.locator(".st-key-menu a, .st-key-tabs a")
        links.filter(has=self.page.get_by_text(title, exact=True)).first.click()
        return self.settle()

    def settle(self):
        """Waits until the page has finished running. It looks twice, since a rerun starts a moment late."""
        for _ in range(2):
            self.page.wait_for_timeout(300)
            self.page.wait_for_function(_FINISHED)
        return self

    @property
    def text(self):
        return self.page.get_by_test_id("stMain").inner_text()

    @property
    def errors(self):
        return self.page.locator("[data-testid=stException], [data-testid=stAlertContentError]").all_inner_texts()

    @property
    def title(self):
        return self.page.get_by_role("heading", level=1).inner_text().strip()

    @property
    def figures(self):
        """The headline figures as they read, by label."""
        # In one call, since a page that refreshes itself may change between two.
        labels, values = self.page.evaluate(
            "['Label', 'Value'].map(part => "
            "[...document.querySelectorAll(`[data-testid=stMetric${part}]`)].map(one => one.innerText))"
        )
        return dict(zip(map(str.strip, labels), map(str.strip, values), strict=False))

    def enter(self, label, text):
        box = self.page.get_by_label(label, exact=True)
        box.fill(text)
        box.press("Enter")
        return self.settle()

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label).click()
        self.page.get_by_role("option", name=option, exact=True).click()
        return self.settle()

    def click_cell(self, selector, *, row, x):
        """A grid is a canvas, and learns its cell from the pointer's movement."""
        grid, position = self.page.locator(f"{selector} .dvn-scroller"), {"x": x, "y": 35 + 32 * row + 16}
        grid.hover(position=position)
        self.settle()
        grid.click(position=position, delay=100)
        return self.settle()

    def download(self, label):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=label).first.click()
        return Path(started.value.path()).read_bytes()

    def screenshot(self, path, *, whole=True):
        """The whole page, or only its first screen."""
        size = self.page.viewport_size
        if whole:
            height = self.page.get_by_test_id("stMainBlockContainer").evaluate("main => main.scrollHeight")
            self.page.set_viewport_size({"width": size["width"], "height": max(height, size["height"])})
            self.settle()
        self.page.screenshot(path=path)
        self.page.set_viewport_size(size)
