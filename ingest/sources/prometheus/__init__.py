"""Prometheus, Thanos, Mimir and VictoriaMetrics as a source of metrics and derived `load` holds."""

from collections.abc import Sequence

from ingest.remote.source import Source
from models.core.settings import Settings


def sources(settings: Settings) -> Sequence[Source]:
    from ingest.sources.prometheus import source

    return source.sources(settings)
