"""The sources that the settings name."""

from ingest.pull.hourly import HourlyFeed
from ingest.remote.feed import Feed
from ingest.remote.source import Source
from ingest.sources.opencost import source as opencost
from ingest.sources.prometheus import source as prometheus
from models.core.errors import Refused
from models.core.home import Home
from models.core.settings import Settings

_TAKEN = ("opencost", "prometheus", "files")


def configured(home: Home) -> list[Feed]:
    settings = home.settings()
    hourly: list[Source] = [*opencost.sources(settings), *prometheus.sources(settings)]
    feeds: list[Feed] = [HourlyFeed(source, home, settings) for source in hourly]
    for name in settings.sources:
        if name.partition(":")[0] in _TAKEN:
            raise Refused(f"{home.settings_file}: [sources.{name}] has a name that is taken. Choose another.")
        feeds.append(_own(name, home, settings))
    return feeds


def _own(name: str, home: Home, settings: Settings) -> Feed:
    # Imported here, so that a pull with no database does not wait for SQLAlchemy.
    source = settings.sources[name]
    if source.type == "folder":
        from ingest.pull.folder import FolderFeed

        return FolderFeed(name, source, home, settings)
    if source.type == "litellm":
        from ingest.sources.litellm.database import LiteLlmSource

        return HourlyFeed(LiteLlmSource(name, source, home.path, settings), home, settings)
    from ingest.sources.databases.source import QueryFeed

    return QueryFeed(name, source, home, settings)


def chosen(home: Home, name: str | None) -> list[Feed]:
    """All of them, one, or a family such as `opencost`."""
    feeds = configured(home)
    if not feeds:
        raise Refused(
            f"There is nothing to pull: {home.settings_file} names no source. Add, for instance:\n\n"
            '  [opencost]\n  url = "http://opencost.opencost:9003"\n\n'
            "`goodspend init` writes a commented file, and tests the connections."
        )
    picked = [feed for feed in feeds if name in (None, feed.name, feed.name.partition(":")[0])]
    if not picked:
        known = ", ".join(feed.name for feed in feeds)
        raise Refused(f"{home.settings_file} has no source {name}. Add it there, or choose from: {known}.")
    return picked
