"""The team's own databases, read through SQLAlchemy and never written."""

from ingest.remote.feed import Feed
from models.core.home import Home
from models.core.settings import Settings

TYPES = ("sql",)


def connect(name: str, home: Home, settings: Settings) -> Feed:
    from ingest.sources.databases.source import QueryFeed

    return QueryFeed(name, settings.sources[name], home, settings)
