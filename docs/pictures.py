"""Retakes the docs' pictures from the demo: `python -m docs.pictures`. It needs Chromium.

With a folder, it uses the demo that is there instead of making one.
"""

import io
import os
import secrets
import sys
import tempfile
from datetime import date
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser

from models.core.home import Home
from sample_data import demo
from tests.access.mocks import proxy
from tests.support.browser import Tab, browser, served

FOLDER = Path(__file__).with_name("images")
WIDTH, HEIGHT = 1440, 1000
PAGES = {
    "overview": "overview",
    "outcomes": "outcomes?service=support-agent",
    "service": "service?name=support-agent",
    "chargeback": "chargeback",
}
MEMBER = """
[access]
teams.search = ["sam@example.com"]
[access.proxy]
"""


def take(tab: Tab, home: Home) -> None:
    for name, address in PAGES.items():
        _save(tab.visit(address), name)
    tab.visit("data").page.locator("input[type=file]").first.set_input_files(home.path / demo.TO_UPLOAD)
    confirm = tab.page.get_by_role("button", name="Confirm and load").first
    confirm.wait_for()
    tab.settle()
    confirm.evaluate("button => button.scrollIntoView({block: 'end'})")
    tab.page.get_by_test_id("stMain").evaluate("main => main.scrollBy(0, 60)")
    _save(tab.settle(), "upload-preview")


def take_as_member(chromium: Browser, home: Home) -> None:
    secret = os.environ["GOODSPEND_PROXY_SECRET"] = secrets.token_hex(16)
    settings = home.settings_file.read_text(encoding="utf-8")
    home.settings_file.write_text(settings + MEMBER, encoding="utf-8")
    try:
        with (
            served(home) as url,
            proxy(url, {"X-Forwarded-Email": "sam@example.com", "X-Goodspend-Secret": secret}) as signed_in,
        ):
            _save(Tab(chromium, signed_in, width=WIDTH, height=HEIGHT).open(), "member")
    finally:
        home.settings_file.write_text(settings, encoding="utf-8")


def _save(tab: Tab, name: str) -> None:
    if tab.errors:
        raise SystemExit(f"{name}: {tab.errors[0]}")
    picture = Image.open(io.BytesIO(tab.page.screenshot())).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE).save(FOLDER / f"{name}.png", optimize=True)


def main(folder: str | None = None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        home = Home(Path(folder or scratch))
        if not demo.is_demo(home):
            demo.prepare(home, date.today())
        with browser() as chromium:
            with served(home) as url:
                take(Tab(chromium, url, width=WIDTH, height=HEIGHT).open(), home)
            take_as_member(chromium, home)


if __name__ == "__main__":
    main(*sys.argv[1:2])
