"""OpenAI's and Anthropic's cost reports, as each finished month's invoice for the cluster `api:PROVIDER`."""

from ingest.remote.feed import Feed
from models.core.home import Home
from models.core.settings import Settings

TYPES = ("openai", "anthropic")


def connect(name: str, home: Home, settings: Settings) -> Feed:
    from ingest.sources.cost_reports.feed import CostReportFeed

    return CostReportFeed(name, home, settings)
