"""Reads some hours of every profile's metrics, into rows that depend only on the hour."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ingest.remote.source import HOUR, HourRange
from ingest.sources.prometheus import samples
from ingest.sources.prometheus.api import Api, Series, millis
from ingest.sources.prometheus.engines import by_engine, totals
from ingest.sources.prometheus.labels import Pod, PodSeries, of_pods
from ingest.sources.prometheus.load_holds import LONGEST_LOAD, load_holds, timestamp_of
from ingest.sources.prometheus.samples import Mask, Samples
from ingest.sources.prometheus.schedules import schedules
from ingest.sources.prometheus.unused import UP, unused_engines
from models.core.errors import Message, Setting
from models.core.profiles import (
    BUSY_COUNTERS,
    COUNTERS,
    GPU_GAUGES,
    HEALTH,
    HISTOGRAMS,
    MOMENTS,
    Metric,
    metrics,
    profiles,
)
from models.core.settings import Settings
from models.core.settings.telemetry import Profile

SET_POD_LABELS = Setting("prometheus", "Set pod_labels <how>.")
LEAD = timedelta(milliseconds=samples.LEAD_MS)
QUARTER = timedelta(minutes=15)
"""Every time zone's midnight, where windows are cut, falls on a quarter of an hour."""
_MINUTE_MS, _GPU_STEP_MS, _QUARTER_MS, _HOUR_MS = 60_000, 300_000, 900_000, 3_600_000


class MetricsReader:
    def __init__(self, api: Api, settings: Settings, period: HourRange) -> None:
        self.api, self.period, self.profiles = api, period, profiles(settings)
        self.since, self.until = period.start - LEAD, period.end + LEAD
        known = metrics(settings)
        present = api.names([UP, *(one.name for one in known)], self.since, self.until)
        self.present, self.has_up = [one for one in known if one.name in present], UP in present
        self.engines: dict[Pod, NDArray[np.int64]] = {}
        """The times at which each was scraped."""
        self.busy: dict[Pod, NDArray[np.int64]] = {}
        """Those at which it had a request, running or waiting."""
        self.gpu_pods: set[Pod] = set()
        self.metrics: dict[HourRange, list[pa.Table]] = {hour: [] for hour in period.hours}
        self.digests = {hour: hashlib.sha256() for hour in period.hours}
        self.holds: list[dict[str, Any]] = []
        self.warnings: list[str] = []

    def read(self) -> None:
        self._read_running()
        self._read_busy_counters()
        self._read_waiting()
        self._read_counters()
        self._read_gpus()
        if self.engines or self.gpu_pods:
            self._read_timestamps()
        if self.engines:
            self._read_kv_cache()
            self._read_sleep()
            self._read_health()
        self._read_schedules()

    def _read_running(self) -> None:
        gauges = {metric: self._naming_pods(metric) for metric in self._metrics_with("running")}
        for title, profile in self.profiles.items():
            if profile.unused_target and profile.running:
                metric = Metric(profile.running[0], "running", title)
                gauges[metric] = gauges.get(metric, []) + self._unused(title, gauges.get(metric, []))
        for metric, found in gauges.items():
            if found:
                profile = self.profiles[metric.profile]
                self._note_scrapes(found)
                self._note_requests(found)
                self._store(Samples.of(metric.name, by_engine(found, profile), profile.model_label), samples.whole)

    def _unused(self, title: str, gauges: list[PodSeries]) -> list[PodSeries]:
        queues = [
            one for metric in self._metrics_with("waiting") if metric.profile == title for one in self._raw(metric)
        ]
        return unused_engines(self.api, self.profiles[title], gauges, queues, (self.since, self.until), self.has_up)

    def _read_busy_counters(self) -> None:
        for metric in self._metrics_with(*BUSY_COUNTERS):
            # A pod's first name for its busy time is the only one that the ledger reads.
            if found := [one for one in self._naming_pods(metric) if one.pod not in self.engines]:
                self._note_scrapes(found)
                counters = Samples.of(metric.name, found, self.profiles[metric.profile].model_label)
                self._store(samples.downsampled(counters, _MINUTE_MS), samples.with_baseline)

    def _read_waiting(self) -> None:
        for metric in self._metrics_with("waiting"):
            if found := self._of_engines(metric, self._raw(metric)):
                queues = totals(found, self.profiles[metric.profile])
                self._note_requests(queues)
                self._store(Samples.of(metric.name, queues), samples.unless_empty)

    def _read_counters(self) -> None:
        stalls: dict[Pod, NDArray[np.int64]] = {}
        for metric in sorted(self._metrics_with(*COUNTERS), key=lambda one: one.signal != "output_tokens"):
            if found := self._of_engines(metric, self._raw(metric)):
                for one in found if metric.signal == "output_tokens" else ():
                    times = np.intersect1d(one.times[1:][np.diff(one.values) == 0], self.busy.get(one.pod, ()))
                    _add_times(stalls, one.pod, times)
                counters = Samples.of(metric.name, found)
                is_busy = counters.at(stalls) if metric.signal in ("input_tokens", "output_tokens") else None
                self._store(samples.downsampled(counters, _QUARTER_MS, is_busy=is_busy), samples.with_baseline)
        # A histogram has some twenty series a pod, too many to fetch every sample of.
        for metric in self._metrics_with(*HISTOGRAMS):
            answer = self.api.stepped("last_over_time", metric.name, self.period.start, self.period.end, QUARTER)
            if found := self._of_engines(metric, answer):
                buckets = samples.downsampled(Samples.of(metric.name, found), _HOUR_MS, _QUARTER_MS)
                self._store(buckets, samples.with_baseline)

    def _read_gpus(self) -> None:
        for metric in self._metrics_with(*GPU_GAUGES):
            answer = self.api.raw(metric.name, self.period.start, self.period.end)
            named = of_pods(answer, self.api.endpoint, self.profiles[metric.profile], keep_copies=True)
            if found := samples.means(named, _GPU_STEP_MS, 100 if metric.signal == "gpu_percent" else 1.001):
                self.gpu_pods.update(one.pod for one in found)
                self._store(Samples.of(metric.name, found), samples.whole)

    def _read_timestamps(self) -> None:
        moments: dict[str, list[PodSeries]] = {signal: [] for signal in MOMENTS}
        pods = self.engines.keys() | self.gpu_pods
        for metric in self._metrics_with(*MOMENTS):
            answer = self.api.once("min_over_time", metric.name, self.period.start - LONGEST_LOAD, self.until)
            named = of_pods(answer, self.api.endpoint, self.profiles[metric.profile], keep_copies=True)
            found = [one for one in named if one.pod in pods and timestamp_of(one)]
            moments[metric.signal] += found
            # Stored at the time that they hold, these show which counters began at zero.
            if found and metric.signal != "ready_at":
                starts = Samples.of(metric.name, found)
                self._store(replace(starts, times=np.rint(starts.values * 1000).astype(np.int64)), samples.whole)
        self.holds = load_holds(moments["scheduled_at"], moments["ready_at"])
        if self.engines and not moments["created_at"]:
            self._read_pending()

    def _read_pending(self) -> None:
        """Without kube-state-metrics, a pod that waited for a node was created just before OpenCost first listed it."""
        since, unbound = self.period.start - LONGEST_LOAD, 'node="",exported_node="",resource=~"nvidia_com_.+"'
        answer = self.api.raw("kube_pod_container_resource_requests", since, self.until, unbound)
        named = of_pods(answer, self.api.endpoint, Profile(), keep_copies=True)
        created = [(one, one.times[:1] - _MINUTE_MS // 2) for one in named if one.pod in self.engines]
        if found := [replace(one, times=times, values=times / 1000) for one, times in created]:
            self._store(Samples.of("kube_pod_created", found), samples.whole)

    def _read_kv_cache(self) -> None:
        for metric in self._metrics_with("kv_cache"):
            answer = self.api.raw(metric.name, self.period.start, self.period.end)
            if found := samples.means(self._of_engines(metric, answer), _GPU_STEP_MS, 1.001):
                self._store(Samples.of(metric.name, found), samples.whole)

    def _read_sleep(self) -> None:
        for metric in self._metrics_with("awake"):
            if found := self._of_engines(metric, self._raw(metric)):
                model_label = self.profiles[metric.profile].model_label
                self._store(Samples.of(metric.name, found, model_label), samples.while_zero)

    def _read_health(self) -> None:
        """Each hour's highest value, stored at the engine's last scrape in that hour so that it falls in its life."""
        for metric in self._metrics_with(*HEALTH):
            answer = self.api.stepped("max_over_time", metric.name, self.period.start + HOUR, self.period.end, HOUR)
            found = []
            for one in of_pods(answer, self.api.endpoint, self.profiles[metric.profile], keep_copies=True):
                if (scrapes := self.engines.get(one.pod)) is not None:
                    last = scrapes[np.searchsorted(scrapes, one.times) - 1]
                    kept = (last < one.times) & (last > one.times - _HOUR_MS)
                    if np.any(kept := kept & ((one.values > 0) | (metric.signal == "ready"))):
                        found.append(replace(one, times=last[kept], values=one.values[kept]))
            if found:
                self._store(Samples.of(metric.name, found), samples.whole)

    def _read_schedules(self) -> None:
        for metric in self._metrics_with("schedule_active"):
            if found := schedules(self.api, self.profiles[metric.profile], metric.name, self.since, self.until):
                self._store(Samples.of(metric.name, found), samples.around_changes)

    def _note_scrapes(self, found: list[PodSeries]) -> None:
        for one in found:
            _add_times(self.engines, one.pod, one.times)

    def _note_requests(self, gauges: list[PodSeries]) -> None:
        for one in gauges:
            _add_times(self.busy, one.pod, one.times[one.values > 0])

    def _metrics_with(self, *signals: str) -> list[Metric]:
        return [metric for metric in self.present if metric.signal in signals]

    def _raw(self, metric: Metric) -> list[Series]:
        return self.api.raw(metric.name, self.since, self.until)

    def _naming_pods(self, metric: Metric) -> list[PodSeries]:
        answer = self._raw(metric)
        found = of_pods(answer, self.api.endpoint, self.profiles[metric.profile])
        if answer and not found:
            self.warnings.append(Message(f"{metric.name} names no pod, so it was left out.", SET_POD_LABELS))
        return found

    def _of_engines(self, metric: Metric, answer: list[Series]) -> list[PodSeries]:
        """Any program may have a `request_success_total`, so a pod counts only if it has the gauge too."""
        profile = self.profiles[metric.profile]
        found = of_pods(answer, self.api.endpoint, profile)
        return [one for one in found if one.pod in self.engines or not profile.running]

    def _store(self, found: Samples, belongs: Callable[[Samples, int, int], Mask]) -> None:
        for hour, tables in self.metrics.items():
            kept = belongs(found, millis(hour.start), millis(hour.end))
            # A sample on the hour's edge does not make it an hour with data.
            if np.any(found.times[kept] % _HOUR_MS) or tables:
                tables.append(found.rows(kept))
                self.digests[hour].update(found.content(kept))


def _add_times(by_pod: dict[Pod, NDArray[np.int64]], pod: Pod, times: NDArray[np.int64]) -> None:
    by_pod[pod] = np.union1d(by_pod[pod], times) if pod in by_pod else times
