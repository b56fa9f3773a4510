import pytest
import sqlalchemy as sa

from tests.support.build import at
from tests.support.opencost_server import OpenCostServer
from tests.support.postgres_server import PASSWORD, postgres_server


@pytest.fixture
def server():
    with OpenCostServer() as running:
        yield running


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The pauses between retries, which are noted and not taken."""
    noted = []
    monkeypatch.setattr("ingest.remote.http.sleep", noted.append)
    return noted


@pytest.fixture
def clock(monkeypatch):
    """Sets the time. It starts at 12:20 on 2 November."""

    def set_to(moment):
        monkeypatch.setattr("models.core.days.now", lambda: moment)

    set_to(at(20))
    return set_to


class Database:
    def __init__(self, url, password=None):
        self.url = url
        self.login = f'url = "{url}"\n' + ('password_env = "DB_PASSWORD"\n' if password else "")
        self._engine = sa.create_engine(sa.make_url(url).set(password=password), poolclass=sa.NullPool)

    def __call__(self, *statements):
        with self._engine.begin() as connection:
            for statement in statements:
                result = connection.exec_driver_sql(statement)
            return result.all() if result.returns_rows else None


@pytest.fixture(scope="session")
def postgres_url():
    with postgres_server() as url:
        yield url


@pytest.fixture
def postgres(postgres_url, monkeypatch):
    monkeypatch.setenv("DB_PASSWORD", PASSWORD)
    database = Database(postgres_url, PASSWORD)
    database("drop schema public cascade", "create schema public")
    return database


@pytest.fixture
def sqlite(tmp_path):
    return Database(f"sqlite:///{tmp_path / 'own.db'}")


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.outside)])
def database(request):
    return request.getfixturevalue(request.param)
