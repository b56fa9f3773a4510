import shutil

import pytest

from models.core.home import Home
from tests.api.calling import SETTINGS, client_of
from tests.support.build import configure, load, pod


@pytest.fixture(scope="session")
def billed(tmp_path_factory):
    """Two teams' pods for an hour. `care` has chat by the settings, and drafts because only it runs that."""
    home = Home(tmp_path_factory.mktemp("billed"))
    configure(home, SETTINGS)
    owners = {"chat-0": "care", "drafts-0": "care", "ads-0": "growth"}
    load(home, allocations=[pod(name, labels=f'{{"team": "{team}"}}') for name, team in owners.items()])
    return home


@pytest.fixture
def shop(billed, home):
    shutil.copytree(billed.path, home.path)
    return home


@pytest.fixture
def client(shop):
    with client_of(shop) as client:
        yield client
