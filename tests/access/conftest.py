import shutil

import pytest

from ingest.intake import read_file
from models.core.home import Home
from models.core.kinds import KINDS
from models.operations import writer
from tests.access.company import SAMPLES, TEAMS
from tests.support.build import configure


@pytest.fixture(scope="session")
def loaded(tmp_path_factory):
    """The small sample files. Do not change this home: `company` is a copy."""
    home = Home(tmp_path_factory.mktemp("company"))
    configure(home, TEAMS)
    writer.load(home, [read_file(next(SAMPLES.glob(f"{kind}.*")), kind, home.settings()) for kind in KINDS])
    return home


@pytest.fixture
def company(loaded, home):
    shutil.copytree(loaded.path, home.path)
    return home
