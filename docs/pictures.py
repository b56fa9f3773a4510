"""Retakes the docs' pictures from the demo: `python -m docs.pictures`. It needs Chromium.

With a folder, it uses the demo that is there instead of making one.
"""

import io
import sys
import tempfile
from datetime import date
from pathlib import Path

from PIL import Image

from models.core.home import Home
from sample_data import demo
from tests.support.browser import Tab, browser, served

FOLDER = Path(__file__).with_name("images")
WIDTH, HEIGHT = 1440, 1000
PAGES = {
    "overview": "overview",
    "outcomes": "outcomes?service=support-agent",
    "service": "service?name=support-agent",
    "chargeback": "chargeback",
}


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
        with served(home) as url, browser() as chromium:
            take(Tab(chromium, url, width=WIDTH, height=HEIGHT).open(), home)


if __name__ == "__main__":
    main(*sys.argv[1:2])
