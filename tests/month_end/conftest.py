import shutil

import pytest

from models.core.home import Home
from tests.month_end.company import build_company
from tests.support.cli import Goodspend


@pytest.fixture(scope="session")
def company(tmp_path_factory):
    """The command line on a home that no test may change."""
    return Goodspend(build_company(Home(tmp_path_factory.mktemp("company"))))


@pytest.fixture
def own_company(company, home):
    shutil.copytree(company.home.path, home.path)
    return Goodspend(home)
