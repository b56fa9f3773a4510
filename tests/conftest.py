import os

import pytest

from models.core.home import Home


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
