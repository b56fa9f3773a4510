"""Each `[prometheus]` table as a source for `pull`."""

from datetime import timedelta

import pyarrow as pa

from ingest.remote.source import Check, HourRange, Source, hourly_batch, named
from ingest.sources.prometheus.api import Api
from ingest.sources.prometheus.card_parts import CardParts
from ingest.sources.prometheus.lives import Lives
from ingest.sources.prometheus.probe import probe
from ingest.sources.prometheus.reading import MetricsReader
from models.core.settings import Settings
from models.core.settings.telemetry import Prometheus
from models.warehouse.batch import Batch


def sources(settings: Settings) -> list[Source]:
    return [PrometheusSource(name, one, settings) for name, one in named("prometheus", settings.prometheus).items()]


class PrometheusSource:
    def __init__(self, name: str, endpoint: Prometheus, settings: Settings) -> None:
        self.name, self.endpoint, self.settings = name, endpoint, settings
        self.window = timedelta(hours=endpoint.window_hours)
        self.reread = timedelta(hours=endpoint.reread_hours)
        self.warnings: list[str] = []

    def fetch(self, period: HourRange) -> list[Batch]:
        api = Api(self.endpoint, can_halve=len(period.hours) > 1)
        reading = MetricsReader(api, self.settings, period)
        reading.read()
        self.warnings += reading.warnings
        batches = []
        for hour, tables in reading.metrics.items():
            if tables:
                rows, digest = pa.concat_tables(tables), reading.digests[hour].hexdigest()
                batches.append(hourly_batch("metrics", rows, self.name, hour, digest))
            if holds := [hold for hold in reading.holds if hour.start <= hold["end"] < hour.end]:
                batches.append(hourly_batch("holds", pa.Table.from_pylist(holds), self.name, hour))
        parts = CardParts(api, self.settings, period).by_hour()
        batches += [hourly_batch("card_parts", rows, self.name, hour) for hour, rows in parts.items()]
        lives = Lives(api, period).by_hour(reading.gpu_pods)
        return batches + [hourly_batch("lives", rows, self.name, hour) for hour, rows in lives.items()]

    def probe(self) -> list[Check]:
        return probe(Api(self.endpoint), self.settings)
