"""Which pod a series is about, and which series only repeat another."""

import hashlib
import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ingest.sources.prometheus.api import Series
from models.core.errors import Refused, Setting
from models.core.names import some_of
from models.core.rows import grouped
from models.core.settings.telemetry import Profile, Prometheus

_SCRAPE_LABELS = ("job", "service", "endpoint", "prometheus", "prometheus_replica", "replica", "__replica__")
_HANDOVER_MS = 300_000


class Pod(NamedTuple):
    cluster: str | None
    namespace: str | None
    name: str


@dataclass(frozen=True)
class PodSeries(Series):
    pod: Pod
    identity: str
    """Tells it from the pod's other series of that name, whichever job or replica scraped it."""


def of_pods(found: list[Series], settings: Prometheus, profile: Profile, keep_copies: bool = False) -> list[PodSeries]:
    """The series that name a workload's pod, with each piece of work in them once."""
    _reject_mixed_clusters(found, settings)
    choices = ([settings.cluster_label or ""], settings.namespace_labels, settings.pod_labels)
    # Chosen by job: beside `exported_pod`, `pod` is the exporter's own, even where the former is missing.
    schemes = {
        job: [next((name for name in names if any(name in one.labels for one in own)), "") for names in choices]
        for job, own in grouped(found, lambda series: series.labels.get("job")).items()
    }
    scrape_labels = [name for name in _SCRAPE_LABELS if name not in profile.own_labels]
    ignored = {"__name__", "le", *scrape_labels, *profile.copy_labels}
    named = []
    for series in found:
        labels = series.labels
        cluster, namespace, pod = map(labels.get, schemes[labels.get("job")])
        if not pod or (profile.exporter and profile.exporter in pod):
            continue
        if not all(re.fullmatch(wanted, labels[name]) for name, wanted in profile.only.items() if name in labels):
            continue
        own = [(name, labels.get(name)) for name in profile.device_labels or sorted(labels.keys() - ignored)]
        identity = hashlib.blake2b(repr(own).encode(), digest_size=6).hexdigest()
        place = Pod(cluster or settings.cluster, namespace, pod)
        named.append(PodSeries(labels, series.times, series.values, place, identity))
    if keep_copies:
        return named
    named = _first_copies(
        named,
        lambda one: (one.pod, one.labels.get("instance")),
        lambda one: tuple(map(one.labels.get, scrape_labels)),
    )
    return _first_copies(
        named, lambda one: (one.pod, one.identity, bucket_of(one)), lambda one: tuple(one.labels.values())
    )


def bucket_of(series: Series) -> float | None:
    """As a number, because Prometheus 3 spells `le="1"` as `"1.0"`."""
    try:
        return float(series.labels["le"])
    except (KeyError, ValueError):
        return None


def _reject_mixed_clusters(found: list[Series], settings: Prometheus) -> None:
    clusters = sorted({one.labels["cluster"] for one in found if "cluster" in one.labels})
    if clusters[1:] and not settings.cluster_label:
        raise Refused(
            f"This Prometheus holds several clusters ({some_of(clusters, 3)}), whose pods would mix.",
            Setting("prometheus", f"""Set cluster_label = "cluster" or selector = 'cluster="{clusters[0]}"' <how>."""),
        )


def _first_copies(
    found: list[PodSeries], work_of: Callable[[PodSeries], Hashable], copy_of: Callable[[PodSeries], Hashable]
) -> list[PodSeries]:
    """Of the copies of one piece of work, the first; the others are used only well outside its time range."""
    kept: list[PodSeries] = []
    for work in grouped(found, work_of).values():
        copies = grouped(work, copy_of)
        chosen, *others = (copies[name] for name in sorted(copies, key=str)) if len(copies) > 1 else copies.values()
        for other in others:
            since = min(one.times[0] for one in chosen) - _HANDOVER_MS
            until = max(one.times[-1] for one in chosen) + _HANDOVER_MS
            for series in other:
                if np.any(outside := (series.times < since) | (series.times > until)):
                    chosen.append(series.where(outside))
        kept += chosen
    return kept
