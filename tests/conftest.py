import inspect
import os

import pytest

from models.core.home import Home

STARTERS = {"alertmanager", "browser", "postgres_server", "backfill", "skip_unless_installed"}
"""The helpers that start Alertmanager, Chromium, PostgreSQL, Prometheus and the real parts."""


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks as `outside` each test that calls one of them, itself or through a fixture."""
    for item in items:
        fixtures = [one.func for found in item._fixtureinfo.name2fixturedefs.values() for one in found]
        if any(STARTERS & {*inspect.unwrap(function).__code__.co_names} for function in (item.function, *fixtures)):
            item.add_marker("outside")
    items.sort(key=lambda item: item.path.parent.name != "warehouse")  # the longest, which one core would end on


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "home")


@pytest.fixture
def goodspend(home):
    """Runs the command line on the test's home, in this process."""
    from tests.support.cli import Goodspend

    return Goodspend(home)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("GOODSPEND_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Skipped, which CI does not allow: {report.longrepr}"
    return report
