"""Which pods hold part of a card, from kube-state-metrics, OpenCost's node metrics and dcgm-exporter."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import pyarrow as pa

from ingest.remote.source import HOUR, HourRange
from ingest.sources.prometheus.api import Api, Series, millis
from ingest.sources.prometheus.labels import Pod, of_pods
from models.core.profiles import GPU_GAUGES, metrics, profiles
from models.core.settings import Settings
from models.core.settings.telemetry import Profile

_REQUESTS, _CAPACITY = "kube_pod_container_resource_requests", "kube_node_status_capacity"
_NODE_LABELS, _CARDS = "kube_node_labels", "node_gpu_count"
_NVIDIA, _SHARED = 'resource=~"nvidia_com_.+"', "nvidia_com_gpu_shared"
_PROFILE = re.compile(r"(?<![a-z0-9])(\d)g[._]\d+gb")
_SHARING_LABEL = re.compile(
    r"label_(nvidia_com_(gpu_(product|count|replicas)|mig_\w+_replicas)"
    r"|cloud_google_com_gke_(gpu_partition_size|max_shared_\w+))"
)
_SCHEMA = pa.schema(
    [
        *((name, pa.timestamp("us")) for name in ("window_start", "window_end")),
        *((name, pa.string()) for name in ("cluster", "namespace", "pod", "node_labels")),
        *((name, pa.float64()) for name in ("mig_slices", "shares", "node_shares")),
    ]
)


@dataclass
class _Node:
    labels: dict[str, str] = field(default_factory=dict)
    capacity: dict[str, float] = field(default_factory=dict)
    cards: float | None = None

    @property
    def shares(self) -> float | None:
        """How many shares it offers, if they outnumber its cards."""
        offered = self.capacity.get("nvidia_com_gpu", 0)
        return self.capacity.get(_SHARED) or (offered if self.cards and offered > self.cards else None)

    @property
    def is_shared(self) -> bool:
        replicas = (value for name, value in self.labels.items() if name.endswith(("_replicas", "_per_gpu")))
        return bool(self.shares or set(replicas) - {"0", "1"} or any(map(_slices, self.labels.values())))


@dataclass
class _Holder:
    node: _Node = field(default_factory=_Node)
    requests: dict[tuple[str, str], float] = field(default_factory=dict)
    """By container and resource."""
    devices: dict[str, int] = field(default_factory=dict)
    """The compute slices of each MIG device that DCGM saw it on."""

    @property
    def mig_slices(self) -> float | None:
        asked = sum(_slices(resource) * count for (_, resource), count in self.requests.items())
        return asked or sum(self.devices.values()) or None

    @property
    def shares(self) -> float | None:
        return sum(count for (_, resource), count in self.requests.items() if resource == _SHARED) or None


class CardParts:
    def __init__(self, api: Api, settings: Settings, period: HourRange) -> None:
        self.api, self.endpoint, self.period = api, api.endpoint, period
        known = profiles(settings)
        self.gauges = {one.name: known[one.profile] for one in metrics(settings) if one.signal in GPU_GAUGES}
        self.present = api.names([_REQUESTS, _CAPACITY, _NODE_LABELS, _CARDS, *self.gauges], period.start, period.end)
        self.nodes: dict[tuple[HourRange, str | None, str], _Node] = {}
        self.holders: dict[HourRange, dict[Pod, _Holder]] = {hour: {} for hour in period.hours}

    def by_hour(self) -> dict[HourRange, pa.Table]:
        """Only the hours in which some pod held a part."""
        self._read_requests()
        self._read_devices()
        if self.nodes:
            self._read_nodes()
        rows = {hour: list(self._rows(hour)) for hour in self.holders}
        return {hour: pa.Table.from_pylist(some, _SCHEMA) for hour, some in rows.items() if some}

    def _read_requests(self) -> None:
        for series in of_pods(self._hourly(_REQUESTS, _NVIDIA), self.endpoint, Profile(), keep_copies=True):
            for hour, count in self._hours(series):
                holder = self.holders[hour].setdefault(series.pod, _Holder())
                holder.requests[series.exported("container"), series.labels["resource"]] = count
                if series.exported("node"):
                    holder.node = self._node(hour, series)

    def _read_devices(self) -> None:
        for name, profile in self.gauges.items():
            for series in of_pods(self._hourly(name, 'GPU_I_PROFILE!=""'), self.endpoint, profile):
                for hour, _ in self._hours(series):
                    holder = self.holders[hour].setdefault(series.pod, _Holder())
                    holder.devices[series.identity] = _slices(series.labels["GPU_I_PROFILE"])

    def _read_nodes(self) -> None:
        for name, matcher in ((_NODE_LABELS, ""), (_CAPACITY, _NVIDIA), (_CARDS, "")):
            for series in self._hourly(name, matcher):
                labels = {key[6:]: text for key, text in series.labels.items() if _SHARING_LABEL.fullmatch(key)}
                for hour, value in self._hours(series):
                    node = self._node(hour, series)
                    if name == _NODE_LABELS:
                        node.labels |= labels
                    elif name == _CAPACITY:
                        node.capacity[series.labels["resource"]] = value
                    else:
                        node.cards = value

    def _rows(self, hour: HourRange) -> Iterator[dict[str, object]]:
        for pod, holder in self.holders[hour].items():
            if holder.mig_slices or holder.shares or holder.node.is_shared:
                yield {
                    "window_start": hour.start,
                    "window_end": hour.end,
                    "cluster": pod.cluster,
                    "namespace": pod.namespace,
                    "pod": pod.name,
                    "node_labels": json.dumps(holder.node.labels, sort_keys=True) if holder.node.labels else None,
                    "mig_slices": holder.mig_slices,
                    "shares": holder.shares,
                    "node_shares": holder.node.shares,
                }

    def _hourly(self, name: str, matcher: str) -> list[Series]:
        if name not in self.present:
            return []
        return self.api.stepped("max_over_time", name, self.period.start + HOUR, self.period.end, HOUR, matcher)

    def _hours(self, series: Series) -> Iterator[tuple[HourRange, float]]:
        values = dict(zip(series.times.tolist(), series.values.tolist(), strict=True))
        return ((hour, values[millis(hour.end)]) for hour in self.holders if millis(hour.end) in values)

    def _node(self, hour: HourRange, series: Series) -> _Node:
        return self.nodes.setdefault((hour, self.api.cluster_of(series), series.exported("node")), _Node())


def _slices(text: str) -> int:
    """The compute slices of the MIG profile that a name holds, as in `nvidia_com_mig_3g_40gb`."""
    found = _PROFILE.search(text)
    return int(found[1]) if found else 0
