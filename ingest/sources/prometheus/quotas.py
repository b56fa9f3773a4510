"""Kueue's nominal GPU quotas, as a starting point for reservations. Nothing is stored."""

import math
from collections import defaultdict
from datetime import datetime, timedelta
from typing import TypedDict

from ingest.remote.source import named
from ingest.sources.prometheus.api import Api
from models.core.errors import Refused
from models.core.settings import Settings

METRIC = "kueue_cluster_queue_nominal_quota"
_WHOLE_GPUS = ("nvidia.com/gpu", "amd.com/gpu", "intel.com/gpu", "gpu.intel.com/i915", "gpu.intel.com/xe")
_RECENT = timedelta(minutes=10)


class Quota(TypedDict):
    cluster: str | None
    queue: str
    gpus: float


def nominal_quotas(settings: Settings, until: datetime) -> list[Quota]:
    """By cluster queue, summed over its flavors. Kueue's replicas repeat a quota, so the newest counts."""
    newest: dict[tuple[str, str, str, str], float] = {}
    endpoints = named("prometheus", settings.prometheus).values()
    found = [(one, series) for one in endpoints for series in Api(one).raw(METRIC, until - _RECENT, until)]
    for endpoint, series in sorted(found, key=lambda one: one[1].times[-1]):
        labels, value = defaultdict(str, series.labels), float(series.values[-1])
        if labels["resource"] in _WHOLE_GPUS and math.isfinite(value):
            cluster = labels[endpoint.cluster_label or "cluster"] or endpoint.cluster or ""
            newest[cluster, labels["cluster_queue"], labels["flavor"], labels["resource"]] = value
    totals: dict[tuple[str, str], float] = defaultdict(float)
    for (cluster, queue, *_), gpus in sorted(newest.items()):
        totals[cluster, queue] += gpus
    if not any(totals.values()):
        raise Refused(
            f"Prometheus has no GPU quota in {METRIC} from the last 10 minutes. Set "
            "metrics.enableClusterQueueResources in Kueue's configuration, and check that Kueue is scraped."
        )
    return [
        {"cluster": cluster or None, "queue": queue, "gpus": gpus} for (cluster, queue), gpus in totals.items() if gpus
    ]
