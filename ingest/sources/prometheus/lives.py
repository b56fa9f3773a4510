"""The lives of GPU pods and nodes, from the series that OpenCost exports and those of kube-state-metrics."""

import json
import re
import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial

import pyarrow as pa

from ingest.remote.source import HOUR, HourRange
from ingest.sources.opencost.response import gpu_model
from ingest.sources.prometheus.api import Api, Series, millis
from ingest.sources.prometheus.labels import Pod, PodSeries, of_pods
from ingest.sources.prometheus.life_spans import Life, Observations, Scrapes, Times
from models.core.settings.telemetry import Profile

_REQUESTS, _RUNNING = "kube_pod_container_resource_requests", "kube_pod_container_status_running"
_PHASE, _ALLOCATED = "kube_pod_status_phase", "container_gpu_allocation"
_SCHEDULED, _STARTED = "kube_pod_status_scheduled_time", "kube_pod_container_state_started"
_READY, _COMPLETED = "kube_pod_status_ready_time", "kube_pod_completion_time"
_OWNER, _POD_LABELS = "kube_pod_owner", "kube_pod_labels"
_NAMESPACE_LABELS, _NODE_LABELS = "kube_namespace_labels", "kube_node_labels"
_CAPACITY, _CARDS = "kube_node_status_capacity", "node_gpu_count"
_GPU_PRICE, _CPU_PRICE, _RAM_PRICE, _NODE_PRICE = (f"node_{one}_hourly_cost" for one in ("gpu", "cpu", "ram", "total"))
_NODE_FIGURES = (_CARDS, _GPU_PRICE, _CPU_PRICE, _RAM_PRICE, _NODE_PRICE)
_NAMES = [
    *(_REQUESTS, _RUNNING, _PHASE, _ALLOCATED, _SCHEDULED, _STARTED, _READY, _COMPLETED),
    *(_OWNER, _POD_LABELS, _NAMESPACE_LABELS, _NODE_LABELS, _CAPACITY, *_NODE_FIGURES),
]
_OWNER_SUFFIXES = {"ReplicaSet": r"-[a-z0-9]{5,10}$", "Job": r"-(\d{8}|\d{10})$", "StatefulSet": "$", "DaemonSet": "$"}
"""The owners that OpenCost takes for a controller, and the ending that it drops for a Deployment or CronJob."""
_MARGIN = HOUR
"""How far around the hours to look, so that a gap in scraping or a slow start at their edge ends nothing."""
_NEAR_S = 600
"""OpenCost can bill a life in the hour beside it. An empty life there says that it held nothing."""
_LONGEST_MATCHER = 12_000
"""VictoriaMetrics refuses a query of over 16 kB."""
_SCHEMA = pa.schema(
    [
        *((name, pa.timestamp("ms")) for name in ("window_start", "window_end", "start", "end")),
        *((name, pa.timestamp("ms")) for name in ("scheduled_at", "ran_at", "ready_at", "ended_at")),
        *((name, pa.string()) for name in ("cluster", "node", "namespace", "pod", "uid", "controller", "labels")),
        ("gpu_model", pa.string()),
        *((name, pa.float64()) for name in ("gpus", "gpu_hourly", "other_hourly")),
    ]
)


@dataclass
class _Node:
    seen: list[Times] = field(default_factory=list)
    labels: dict[str, str] = field(default_factory=dict)
    figures: dict[str, float] = field(default_factory=dict)


@dataclass
class _Placement:
    """One pod, by uid, on one node."""

    pod: Pod
    uid: str | None
    node: str
    requests: dict[tuple[str, str], float] = field(default_factory=dict)
    """By resource and container."""
    labels: dict[str, str] = field(default_factory=dict)
    controller: str | None = None
    ready_at: float | None = None
    seen: Observations = field(default_factory=Observations)

    def asked(self, resource: str) -> float:
        return sum(amount for (name, _), amount in self.requests.items() if name == resource)


class Lives:
    def __init__(self, api: Api, period: HourRange) -> None:
        self.api, self.endpoint, self.period = api, api.endpoint, period
        self.since, self.until = period.start - _MARGIN, period.end + _MARGIN
        self.present = api.names(_NAMES, self.since, self.until)
        self.nodes: dict[tuple[str | None, str], _Node] = defaultdict(_Node)
        self.placements: dict[Pod, list[_Placement]] = {}
        self.pod_labels: set[str] = set()
        """The labels in which this server's series name their pod."""

    def by_hour(self, on_cards: Iterable[Pod] = ()) -> dict[HourRange, pa.Table]:
        """`on_cards` are pods that were seen on a GPU, which they may hold without asking for one."""
        if _REQUESTS not in self.present:
            return {}
        self._read_placements(on_cards)
        self._read_descriptions()
        self._read_nodes()
        steady = self._running_throughout()
        self._read_observations([pod for pod, some in self.placements.items() if not steady.issuperset(map(id, some))])
        rows: dict[HourRange, list[dict[str, object]]] = {hour: [] for hour in self.period.hours}
        edges = [(millis(hour.start) / 1000, millis(hour.end) / 1000, some) for hour, some in rows.items()]
        for life, scrapes, listed_until, ready_at, described in self._lives(steady):
            for since, until, some in (hour for hour in edges if scrapes.cover(*hour[:2])):
                if life.start < until + _NEAR_S and max(life.end + _NEAR_S, listed_until) > since:
                    some.append(described | _times_in(life, ready_at, since, until))
        return {
            hour: pa.Table.from_pylist(some, _SCHEMA)
            for hour, some in rows.items()
            if any(row["start"] != row["end"] for row in some)
        }

    def _read_placements(self, on_cards: Iterable[Pod]) -> None:
        holders = self._named(self._over_all("max_over_time", _REQUESTS, 'resource=~"nvidia_com_.+"'))
        others = self._named(self._over_all("max_over_time", _REQUESTS, 'resource=~"cpu|memory"'))
        pods = {series.pod for series in holders if series.values[0] > 0}.union(on_cards)
        found: dict[tuple[Pod, str | None, str], _Placement] = {}
        for series in (one for one in (*holders, *others) if one.pod in pods and one.exported("node")):
            labels, container = series.labels, series.exported("container")
            key = (series.pod, labels.get("uid"), series.exported("node"))
            found.setdefault(key, _Placement(*key)).requests[labels["resource"], container] = float(series.values[0])
            self.pod_labels.add(next(name for name in self.endpoint.pod_labels if labels.get(name) == series.pod.name))
        with_uid = {(pod, node) for pod, uid, node in found if uid}
        for (pod, uid, node), placement in found.items():
            if uid or (pod, node) not in with_uid:  # one exporter's uid may have been dropped
                self.placements.setdefault(pod, []).append(placement)

    def _read_descriptions(self) -> None:
        for one, series in self._find(self.placements, lambda only: self._over_all("max_over_time", _POD_LABELS, only)):
            one.labels |= _labels(series)
        for one, series in self._find(self.placements, lambda only: self._over_all("max_over_time", _OWNER, only)):
            if ending := _OWNER_SUFFIXES.get(series.labels.get("owner_kind", "")):
                one.controller = re.sub(ending, "", series.labels.get("owner_name", "")) or None
        for one, moment in self._timestamps(self.placements, "min_over_time", _READY):
            one.ready_at = min(moment, one.ready_at or moment)
        namespaces: dict[tuple[str | None, str | None], dict[str, str]] = defaultdict(dict)
        for found in self._over_all("max_over_time", _NAMESPACE_LABELS):
            namespaces[self.api.cluster_of(found), self.api.namespace_of(found)] |= _labels(found)
        for pod, some in self.placements.items():
            for one in some:
                one.labels = namespaces[pod.cluster, pod.namespace] | one.labels

    def _read_nodes(self) -> None:
        for series in (*self._raw(_CARDS), *self._raw(_CAPACITY, 'resource="cpu"')):
            self._node(series).seen.append(series.times / 1000)
        for series in self._over_all("max_over_time", _NODE_LABELS):
            self._node(series).labels |= _labels(series)
        for name in _NODE_FIGURES:
            for series in self._over_all("last_over_time", name):
                if 0 <= series.values[0] < 1e12:
                    self._node(series).figures[name] = float(series.values[0])

    def _running_throughout(self) -> set[int]:
        """The ids of the placements that ran both before the hours and after them. Their samples are not needed."""

        def running_before(end: datetime) -> set[int]:
            found = self._find(self.placements, partial(self.api.stepped, "max_over_time", _RUNNING, end, end, _MARGIN))
            return {id(one) for one, series in found if series.values[0] and "uid" in series.labels and one.uid}

        return running_before(self.period.start) & running_before(self.until) if _RUNNING in self.present else set()

    def _read_observations(self, pods: list[Pod]) -> None:
        for one, series in self._find(pods, lambda only: self._raw(_REQUESTS, f'{only},resource=~"nvidia_com_.+|cpu"')):
            if series.exported("node") == one.node:
                one.seen.bound.append(series.times / 1000)
        for one, series in self._find(pods, lambda only: self._raw(_RUNNING, only)):
            one.seen.running.append(series.times[series.values > 0] / 1000)
        for one, series in self._find(pods, lambda only: self._raw(_ALLOCATED, only)):
            one.seen.started.append(series.times / 1000)
        for one, series in self._find(pods, lambda only: self._raw(_PHASE, only)):
            phase, seen = series.labels.get("phase"), one.seen
            kept = {"Running": seen.started, "Succeeded": seen.finished, "Failed": seen.finished}
            kept.get(phase or "", seen.pending).append(series.times[series.values > 0] / 1000)
        for one, moment in self._timestamps(pods, "min_over_time", _SCHEDULED):
            one.seen.scheduled_at = moment
        for one, moment in self._timestamps(pods, "min_over_time", _STARTED):
            one.seen.started_at = min(moment, one.seen.started_at or moment)
        for one, moment in self._timestamps(pods, "max_over_time", _COMPLETED):
            one.seen.completed_at = moment

    def _lives(self, steady: set[int]) -> Iterator[tuple[Life, Scrapes, float, float | None, dict[str, object]]]:
        """Each life, its cluster's scrapes, when it was last listed, when it was ready, and its other columns."""
        scraped: dict[str | None, list[Times]] = defaultdict(list)
        for (cluster, _), node in self.nodes.items():
            scraped[cluster] += node.seen
        scrapes = defaultdict(lambda: Scrapes([]), {cluster: Scrapes(series) for cluster, series in scraped.items()})
        hosts = set()
        for one in (one for some in self.placements.values() for one in some):
            hosts.add(place := (one.pod.cluster, one.node))
            described = _pod_columns(one, self.nodes[place])
            listed_until = max((times[-1] for times in one.seen.bound if one.uid), default=0)
            for life in [Life()] if id(one) in steady else scrapes[place[0]].pod_lives(one.seen, bool(one.uid)):
                yield life, scrapes[place[0]], listed_until, one.ready_at, described
        for (cluster, name), node in self.nodes.items():
            if node.seen and (node.figures.get(_CARDS) or (cluster, name) in hosts):
                for life in scrapes[cluster].node_lives(node.seen):
                    yield life, scrapes[cluster], 0, None, {"cluster": cluster, "node": name} | _node_columns(node)

    def _find(
        self, pods: Iterable[Pod], query: Callable[[str], list[Series]]
    ) -> Iterator[tuple[_Placement, PodSeries]]:
        """Runs a query for some pods alone, and pairs each series with the placements that it may be about."""
        for names in _alternatives({pod.name for pod in pods}):
            for label in sorted(self.pod_labels):
                for series in self._named(query(f'{label}=~"{names}"')):
                    uid = series.labels.get("uid")
                    for one in self.placements.get(series.pod, ()):
                        if not uid or not one.uid or uid == one.uid:
                            yield one, series

    def _timestamps(self, pods: Iterable[Pod], function: str, name: str) -> Iterator[tuple[_Placement, float]]:
        """Without a uid, a time may be that of another pod of the same name."""
        for one, series in self._find(pods, lambda only: self._over_all(function, name, only)):
            if one.uid and "uid" in series.labels and 0 < series.values[0] < 1e10:
                yield one, float(series.values[0])

    def _over_all(self, function: str, name: str, matcher: str = "") -> list[Series]:
        length: timedelta = self.until - self.since
        return self.api.stepped(function, name, self.until, self.until, length, matcher) if name in self.present else []

    def _raw(self, name: str, matcher: str = "") -> list[Series]:
        return self.api.raw(name, self.since, self.until, matcher) if name in self.present else []

    def _named(self, found: list[Series]) -> list[PodSeries]:
        return of_pods(found, self.endpoint, Profile(), keep_copies=True)

    def _node(self, series: Series) -> _Node:
        return self.nodes[self.api.cluster_of(series), series.exported("node")]


def _pod_columns(one: _Placement, node: _Node) -> dict[str, object]:
    prices, gpus = node.figures, one.asked("nvidia_com_gpu")
    other = None
    if _CPU_PRICE in prices and _RAM_PRICE in prices:
        other = one.asked("cpu") * prices[_CPU_PRICE] + one.asked("memory") / 2**30 * prices[_RAM_PRICE]
    return {
        "cluster": one.pod.cluster,
        "node": one.node,
        "namespace": one.pod.namespace,
        "pod": one.pod.name,
        "uid": one.uid,
        "controller": one.controller,
        "labels": json.dumps(node.labels | one.labels, sort_keys=True),
        "gpu_model": gpu_model(node.labels) if gpus else None,
        "gpus": gpus,
        "gpu_hourly": prices.get(_GPU_PRICE),
        "other_hourly": other,
    }


def _node_columns(node: _Node) -> dict[str, object]:
    gpus, price, total = map(node.figures.get, (_CARDS, _GPU_PRICE, _NODE_PRICE))
    return {
        "labels": json.dumps(node.labels, sort_keys=True),
        "gpu_model": gpu_model(node.labels),
        "gpus": gpus,
        "gpu_hourly": price,
        "other_hourly": None if total is None else max(total - (gpus or 0) * (price or 0), 0),
    }


def _times_in(life: Life, ready_at: float | None, since: float, until: float) -> dict[str, object]:
    """An hour's part of a life, in milliseconds. It says nothing of other hours, so that it stays the same."""
    start, end = (min(max(moment, since), until) for moment in (life.start, life.end))
    times = {
        "window_start": since,
        "window_end": until,
        "start": start,
        "end": end,
        "scheduled_at": start if life.is_start_known and start == life.start < end else None,
        "ran_at": max(life.ran_at, start) if life.ran_at < end else None,
        "ready_at": ready_at if ready_at and start <= ready_at < end else None,
        "ended_at": end if life.is_end_known and end == life.end > start else None,
    }
    return {name: moment and round(moment * 1000) for name, moment in times.items()}


def _alternatives(names: set[str]) -> list[str]:
    """Regular expressions that between them match the names, escaped for a PromQL string."""
    escaped = " ".join(json.dumps(re.escape(name).replace(r"\-", "-"))[1:-1] for name in sorted(names))
    return [line.replace(" ", "|") for line in textwrap.wrap(escaped, _LONGEST_MATCHER, break_on_hyphens=False)]


def _labels(series: Series) -> dict[str, str]:
    return {name[6:]: value for name, value in series.labels.items() if name.startswith("label_")}
