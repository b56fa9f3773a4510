"""Zeros for an engine that answers its scrapes but has no gauge until its first request, as TGI does."""

import json
import re
from dataclasses import replace
from datetime import datetime

import numpy as np

from ingest.sources.prometheus.api import Api, Series
from ingest.sources.prometheus.labels import PodSeries, of_pods
from ingest.sources.prometheus.samples import LEAD_MS
from models.core.settings.telemetry import Profile

_Range = tuple[datetime, datetime]
UP = "up"
MAX_SAMPLES = 30
"""A page with more is a sidecar's, or that of an engine which has served and whose gauge was dropped."""


def unused_engines(
    api: Api, profile: Profile, gauges: list[PodSeries], queues: list[Series], period: _Range, has_up: bool
) -> list[PodSeries]:
    """An engine is known by its name, or by giving the profile's running or waiting gauge at some time."""
    scrapes = [replace(one, times=one.times[one.values == 0]) for one in queues]
    if has_up:
        matchers = [_matcher(label, profile.unused_target) for label in ("job", "container", *api.endpoint.pod_labels)]
        matchers += _of_instances([*gauges, *queues])
        targets = {str(one.labels): one for matcher in matchers for one in api.raw(UP, *period, matcher)}
        scrapes += [replace(one, times=one.times[one.values == 1]) for one in targets.values()]
    zeros = [replace(one, values=np.zeros(len(one.times))) for one in scrapes if len(one.times)]
    silent = [_outside(one, gauges) for one in of_pods(zeros, api.endpoint, profile, keep_copies=True)]
    silent = [one for one in silent if len(one.times)]
    sizes = [size for matcher in _of_instances(silent) for size in api.raw("scrape_samples_scraped", *period, matcher)]
    return [one for one in (_with_short_page(series, sizes) for series in silent) if len(one.times)]


def _matcher(label: str, pattern: str | None) -> str:
    return f"{label}=~{json.dumps(pattern)}"


def _of_instances(found: list[Series] | list[PodSeries]) -> list[str]:
    instances = sorted({re.escape(one.labels["instance"]) for one in found if "instance" in one.labels})
    return [_matcher("instance", "|".join(instances))] if instances else []


def _outside(zeros: PodSeries, gauges: list[PodSeries]) -> PodSeries:
    """The scrapes for which the pod's gauge gave no sample, then or just before."""
    sampled = np.sort(np.concatenate([[-LEAD_MS], *(one.times for one in gauges if one.pod == zeros.pod)]))
    latest = sampled[np.searchsorted(sampled, zeros.times, side="right") - 1]
    return zeros.where(zeros.times - latest > LEAD_MS)


def _with_short_page(zeros: PodSeries, sizes: list[Series]) -> PodSeries:
    own = [one for one in sizes if one.labels.get("instance") == zeros.labels.get("instance")]
    long_at = np.concatenate([[], *(one.times[one.values > MAX_SAMPLES] for one in own)])
    return zeros.where(~np.isin(zeros.times, long_at))
