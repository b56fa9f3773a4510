"""Runs a page without a browser, through Streamlit's AppTest.

page = open_page(home, "idle", team="ml")
assert figures(page)["Warm hold"] == "$2.76"
"""

import os
import re
from unittest.mock import patch

from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

from app.dashboard.kit.text import EMPTY_ELEMENT
from app.dashboard.launch import SCRIPT


def open_page(home, view="overview", **query):
    page = AppTest.from_file(str(SCRIPT), default_timeout=90)
    page.query_params.update(query)
    page._bidi_component_manager = BidiComponentManager()  # else each page searches all installed packages for some
    # Every run, such as the one after a click, reads this home.
    page._run = patch.dict(os.environ, GOODSPEND_HOME=str(home.path))(page._run)
    page._page_hash = calc_hash(view) if view else ""
    page.run()
    assert not page.exception, [(error.message, error.stack_trace) for error in page.exception]
    return page


def figures(page):
    """The headline figures as they read, by label."""
    return {plain(metric.label): plain(metric.value) for metric in page.metric}


def words(page):
    kinds = (
        page.title,
        page.subheader,
        page.markdown,
        page.caption,
        page.text,
        page.info,
        page.success,
        page.warning,
        page.error,
    )
    return "\n".join(plain(element.value) for kind in kinds for element in kind)


def plain(markdown):
    return re.sub(r"\\(.)", r"\1", re.sub(r"^:gray\[:small\[(.*)\]\]$", r"\1", markdown.replace(EMPTY_ELEMENT, "")))
