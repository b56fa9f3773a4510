"""A read-only connection whose errors hold no password."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from ingest.remote.secrets import redacted, secret_of
from models.core.errors import Refused
from models.core.settings.sources import Source, without_secrets

_READ_ONLY = {
    "postgresql": "set transaction read only",
    "mysql": "set session transaction read only",
    "mariadb": "set session transaction read only",
    "sqlite": "pragma query_only = on",
}
_PRISMA_OPTIONS = ("schema", "connection_limit", "pool_timeout", "pgbouncer", "socket_timeout", "sslaccept")


def url_of(source: Source) -> sa.URL:
    text = secret_of(source, source.url_env, "url_env") if source.url_env else source.url or ""
    try:
        url = sa.make_url(text)
    except (sa.exc.ArgumentError, ValueError):
        url = None
    # With a bare @ in the password, its tail would be taken for the host and quoted in errors.
    if url is None or "@" in (url.host or ""):
        raise Refused(
            "The database's URL cannot be read. Write it as postgresql://user@host/name or sqlite:///file, "
            "and give the password through password_env."
        )
    if url.drivername == "postgres":
        url = url.set(drivername="postgresql")
    if source.password_env:
        url = url.set(password=secret_of(source, source.password_env, "password_env"))
    return url


@contextmanager
def read_only(source: Source, home: Path) -> Iterator[sa.Connection]:
    """Nothing is ever committed, and a database that can is told to refuse writes."""
    url = url_of(source).difference_update_query(_PRISMA_OPTIONS)
    backend = url.get_backend_name()
    if backend == "sqlite" and "uri" not in url.query:
        file = home / Path(url.database or "").expanduser()
        if not file.is_file():  # connecting would create it
            raise Refused(f"There is no database {file}. A full path is written sqlite:////data/name.db.")
        url = url.set(database=str(file))
    try:
        with _engine(url).connect() as connection:
            if backend in _READ_ONLY:
                connection.exec_driver_sql(_READ_ONLY[backend])
            if backend == "postgresql":
                connection.exec_driver_sql(f"set local statement_timeout = {source.timeout_s * 1000}")
            yield connection
    except sa.exc.SQLAlchemyError as error:
        cause = str(getattr(error, "orig", None) or error).strip().partition("\n")[0].rstrip(".")
        place = without_secrets(url.render_as_string())
        secrets = [url.password, *url.normalized_query.get("password", ())]
        fix = "Check the source's URL and query, and that its login may read those tables."
        raise Refused(f"{place}: {redacted(cause, secrets)}. {fix}") from None


def _engine(url: sa.URL) -> sa.Engine:
    is_postgres = url.get_backend_name() == "postgresql"
    options: dict[str, Any] = {}
    if is_postgres and "connect_timeout" not in url.query and "psycopg" in url.get_driver_name():
        options["connect_timeout"] = 10
    try:
        return sa.create_engine(url, poolclass=sa.NullPool, connect_args=options)
    except (ImportError, sa.exc.NoSuchModuleError):
        fix = "Install Goodspend with its `postgres` extra" if is_postgres else "Install it beside Goodspend"
        raise Refused(f"The driver for {url.drivername} is not installed. {fix}.") from None
