import shutil

import pytest

from models.core.home import Home
from tests.settings.admin import Admin
from tests.support.browser import browser, served


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("served"))
    with browser() as chromium, served(home) as url:
        yield chromium, url, home


@pytest.fixture
def visit(site):
    """Gives an admin at the one server, whose home is first emptied or made a copy of another."""
    chromium, url, home = site
    admins = []

    def admin(like=None):
        if not admins:
            shutil.rmtree(home.path)
            shutil.copytree(like.path, home.path) if like else home.path.mkdir()
        admins.append(Admin(chromium, url, home))
        return admins[-1]

    yield admin
    for one in admins:
        one.page.context.close()
        assert not one.outside_requests
