import shutil
import socket

import pytest

from models.core.home import Home
from models.operations import writer
from tests.alerts import company
from tests.support.build import configure


@pytest.fixture(scope="package")
def loaded(tmp_path_factory):
    """For tests that only read."""
    home = Home(tmp_path_factory.mktemp("company"))
    configure(home, company.SETTINGS)
    writer.load(home, company.batches())
    return home


@pytest.fixture
def own_copy(loaded, home):
    shutil.copytree(loaded.path, home.path)
    return home


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """No message may leave this machine, whatever address a library has built in."""
    resolve = socket.getaddrinfo

    def guarded(host, *rest, **options):
        if host not in ("127.0.0.1", "localhost"):
            pytest.fail(f"A test tried to reach {host}.")
        return resolve(host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)
