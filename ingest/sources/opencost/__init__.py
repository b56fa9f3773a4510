"""OpenCost and Kubecost: saved responses and the live API."""

from collections.abc import Sequence

from ingest.remote.source import Source
from models.core.settings import Settings


def sources(settings: Settings) -> Sequence[Source]:
    from ingest.sources.opencost import source

    return source.sources(settings)
