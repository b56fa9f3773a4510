import pytest

from tests.support.build import at
from tests.support.opencost_server import OpenCostServer


@pytest.fixture
def server():
    with OpenCostServer() as running:
        yield running


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The pauses between retries, which are noted and not taken."""
    noted = []
    monkeypatch.setattr("ingest.http.sleep", noted.append)
    return noted


@pytest.fixture
def clock(monkeypatch):
    """Sets the time. It starts at 12:20 on 2 November."""

    def set_to(moment):
        monkeypatch.setattr("models.days.now", lambda: moment)

    set_to(at(20))
    return set_to
