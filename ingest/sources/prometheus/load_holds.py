"""`load` holds, derived from the times at which pods were scheduled and first ready."""

from datetime import UTC, datetime, timedelta
from typing import Any

from ingest.sources.prometheus.labels import Pod, PodSeries
from models.core.rows import grouped

LONGEST_LOAD = timedelta(hours=2)
"""The ready time moves when readiness flaps, so only one this soon after scheduling counts as the first."""


def load_holds(scheduled: list[PodSeries], ready: list[PodSeries]) -> list[dict[str, Any]]:
    ends = _earliest(ready)
    return [
        {
            "hold_id": f"load/{uid or f'{pod.namespace}/{start:%Y%m%dT%H%M%S}'}",
            "kind": "load",
            "pod": pod.name,
            "start": start,
            "end": end,
            "namespace": pod.namespace,
            "cluster": pod.cluster,
            "derived": True,
        }
        for (pod, uid), start in _earliest(scheduled).items()
        if (end := ends.get((pod, uid))) and start < end <= start + LONGEST_LOAD
    ]


def timestamp_of(series: PodSeries) -> datetime | None:
    """The time that a gauge of Unix seconds holds."""
    seconds = float(series.values[0])
    return datetime.fromtimestamp(seconds, UTC).replace(tzinfo=None) if 0 < seconds < 1e10 else None


def _earliest(found: list[PodSeries]) -> dict[tuple[Pod, str | None], datetime]:
    """By uid, since a StatefulSet reuses its pods' names."""
    pods = grouped(found, lambda series: (series.pod, series.labels.get("uid")))
    return {key: min(filter(None, map(timestamp_of, own))) for key, own in pods.items()}
