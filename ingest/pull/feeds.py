"""The sources that the settings name."""

from ingest.opencost import source as opencost
from ingest.pull.feed import Feed
from ingest.pull.hourly import HourlyFeed
from ingest.pull.source import Source
from models.errors import Refused
from models.home import Home


def configured(home: Home) -> list[Feed]:
    settings = home.settings()
    hourly: list[Source] = [*opencost.sources(settings)]
    return [HourlyFeed(source, home, settings) for source in hourly]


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
