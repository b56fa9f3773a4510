"""What only the settings file may do: name environment variables, and reach files outside the home."""

import re
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path
from urllib.parse import unquote

from models.core.errors import Refused
from models.core.home import OWN_FILES, Folder
from models.core.settings import Settings
from models.core.settings.alerts import Channel
from models.core.settings.secret_store import Secrets, of_remote, remotes
from models.core.settings.sources import SAVED, Source

_IN_THE_FILE = "Only goodspend.toml can set that."
# These are allow-lists, since drivers and Apprise have many options that read a file or the environment.
_DATABASES = ("postgresql", "postgres", "mysql", "mariadb")
_DATABASE_OPTIONS = {"sslmode", "connect_timeout", "application_name", "schema", "charset"}
_CHANNEL_SCHEMES = re.compile(r"(http|slack|workflow|mailto|json|form|xml|discord|tgram|gchat|mmost|pagerduty)s?://")
_CHANNEL_OPTIONS = {
    *("retry", "wait", "rto", "cto", "verify", "format", "mode", "method", "+authorization", "+x-api-key"),
    *("to", "from", "cc", "bcc", "reply", "name", "user", "pass", "smtp", "channel", "thread", "key", "token"),
    *("api-version", "sp", "sv", "sig", "pa", "route", "tenantid", "environmentname"),
}


def check_edit(home: Folder, before: Settings, after: Settings, secrets: Secrets, entered: Secrets) -> None:
    """Whatever the file already had may stay. `secrets` includes those just `entered`."""
    usable = {(name, one.address) for one in remotes(after) for name in of_remote(one, secrets)}
    for name, _ in sorted(_sent(after) - _sent(before) - usable):
        if SAVED.fullmatch(name):
            raise Refused("A saved secret is cleared when it is replaced or its address changes. Enter it again.")
        raise Refused(f"This would send {name} from the server's own settings to a new address. {_IN_THE_FILE}")
    for path in {*_paths(home, after)} - {*_paths(home, before)}:
        _check_path(home, path)
    known = {source.url for source in before.sources.values() if source.type in ("sql", "litellm")}
    for source in after.sources.values():
        is_http = source.type == "litellm" and (source.url or "").lower().startswith(("http://", "https://"))
        if source.type in ("sql", "litellm") and source.url and source.url not in known and not is_http:
            _check_database(home, source)
    for channel in after.notify.values():
        if channel.url_env in entered:
            _check_channel(channel, entered[channel.url_env].value)


def _sent(settings: Settings) -> set[tuple[str, str]]:
    """The name of each secret, with the address that it goes to."""
    return {
        (name, remote.address)
        for remote in remotes(settings)
        for name in (*remote.secret_names, *(f"the header {key}" for key in getattr(remote, "headers", ())))
    }


def _paths(home: Folder, settings: Settings) -> Iterator[tuple[Path, str]]:
    """Each with the folder that it starts at if it is relative."""
    for remote in remotes(settings):
        for base, key in ((home.path, "path"), (Path(), "ca_bundle")):
            if path := getattr(remote, key, None):
                yield base, path


def _check_path(home: Folder, place: tuple[Path, str]) -> None:
    base, path = place
    try:
        parts = (base / Path(path).expanduser()).resolve().relative_to(home.path.resolve()).parts
    except (ValueError, RuntimeError, OSError):
        raise Refused(f"{path} is outside the home, {home.path.resolve()}. {_IN_THE_FILE}") from None
    if not parts or any(fnmatch(parts[0].lower(), pattern) for pattern in OWN_FILES):
        raise Refused(f"{path} holds Goodspend's own files. Choose another folder in the home, such as inbox.")


def _check_database(home: Folder, source: Source) -> None:
    import sqlalchemy as sa  # slow to import

    try:
        url = sa.make_url(source.url or "")
    except (sa.exc.ArgumentError, ValueError):
        raise Refused("Write the database's address as postgresql://user@host/name or sqlite:///file.") from None
    if options := sorted(url.query.keys() - _DATABASE_OPTIONS):
        raise Refused(f"The address has the option {options[0]}. {_IN_THE_FILE}")
    if url.drivername == "sqlite":
        _check_path(home, (home.path, url.database or "."))
    elif url.get_backend_name() not in _DATABASES or not re.fullmatch(r"\w[\w.:-]*", url.host or ""):
        raise Refused(f"The address is not of SQLite, or of a PostgreSQL or MySQL host. {_IN_THE_FILE}")
    elif not source.password_env:  # the driver would send the server's own, such as PGPASSWORD
        raise Refused("Fill in the database's password. If it needs none, enter anything.")


def _check_channel(channel: Channel, url: str) -> None:
    """The messages quote nothing, as the whole address is a secret."""
    if not _CHANNEL_SCHEMES.match(url) or (channel.type == "alertmanager" and not url.startswith("http")):
        raise Refused(
            "The address must begin with https://, or with slack://, mailtos:// or jsons:// for Apprise. "
            "For rarer services, name a variable in goodspend.toml."
        )
    options = re.split("[?&;]", url.partition("?")[2])
    if any(unquote(option.partition("=")[0]).lower() not in _CHANNEL_OPTIONS for option in options if option):
        raise Refused(f"The address has an option that could read a file, such as template. {_IN_THE_FILE}")
