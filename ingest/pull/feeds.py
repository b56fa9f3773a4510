"""Builds a feed for each configured source."""

from ingest.pull.hourly import HourlyFeed
from ingest.remote.feed import Feed
from ingest.remote.source import Source
from ingest.sources import source_types
from ingest.sources.opencost import source as opencost
from ingest.sources.prometheus import source as prometheus
from models.core.errors import Command, Refused
from models.core.home import Home
from models.core.settings import Settings, secret_store

_RESERVED = ("opencost", "prometheus", "files")


def configured(home: Home, settings: Settings | None = None) -> list[Feed]:
    """`settings` may be ones that are not saved yet."""
    settings = secret_store.attach(settings or home.settings(), secret_store.read(home.secrets_file))
    named = [_named(name, home, settings) for name in settings.sources]
    found: list[Feed | Source] = [*opencost.sources(settings), *prometheus.sources(settings), *named]
    return [HourlyFeed(one, home, settings) if isinstance(one, Source) else one for one in found]


def _named(name: str, home: Home, settings: Settings) -> Feed | Source:
    source, place = settings.sources[name], f"{home.settings_file}: [sources.{name}]"
    if name.partition(":")[0] in _RESERVED:
        raise Refused(f"{place} has a reserved name. Choose another.")
    if source.type == "folder":  # it reads every format, so it cannot be in the source registry
        from ingest.pull.folder import FolderFeed

        return FolderFeed(name, source, home, settings)
    if source.type not in (types := source_types()):
        known = ", ".join(sorted([*types, "folder"]))
        raise Refused(f"{place} has the type {source.type!r}, which is unknown. Use one of {known}.")
    return types[source.type].connect(name, home, settings)


def chosen(home: Home, name: str | None) -> list[Feed]:
    """All of them, one, or a family such as `opencost`."""
    feeds = configured(home)
    if not feeds:
        raise Refused(
            f"There is nothing to pull: {home.settings_file} names no source. Add, for instance:\n\n"
            '  [opencost]\n  url = "http://opencost.opencost:9003"\n\n',
            Command("init", "Set up the sources and test them <how>."),
        )
    picked = [feed for feed in feeds if name in (None, feed.name, feed.name.partition(":")[0])]
    if not picked:
        known = ", ".join(feed.name for feed in feeds)
        raise Refused(f"{home.settings_file} has no source {name}. Add it there, or choose from: {known}.")
    return picked
