"""A live OpenCost or Kubecost: container rows by the hour, with idle, and the nodes under them."""

import logging
import re

import pyarrow as pa
import pyarrow.compute as pc

from ingest.remote.http import Client, HttpError
from ingest.remote.source import HOUR, Check, HourRange, TooLarge, finished_until, hourly_batch, named
from ingest.sources.opencost.envelope import Unreadable
from ingest.sources.opencost.inventory import allocation_checks, node_checks
from ingest.sources.opencost.response import read_allocations, read_assets
from models.core.errors import Command, Message, Refused, Setting
from models.core.settings import Settings
from models.core.settings.sources import OpenCost
from models.warehouse.batch import Batch

# Each product ignores the other's names. Without `aggregate`, rows are containers and keep their labels.
_ALLOCATION = {
    "step": "1h",
    "accumulate": "false",
    "includeIdle": "true",
    "idle": "true",
    "idleByNode": "true",
    "splitIdle": "true",
    "shareIdle": "false",
}
_BY_HOUR = {"accumulate": "hour"}
"""Kubecost 2 has no `step`, and wants this instead. OpenCost can fail on it where a step is empty."""
_STOCK_CLUSTER_NAMES = ("default-cluster", "cluster-one")
log = logging.getLogger("goodspend")


def sources(settings: Settings) -> list["OpenCostSource"]:
    endpoints = named("opencost", settings.opencost)
    sources_by_cluster: dict[str, str] = {}
    if sum(one.cluster is None for one in endpoints.values()) > 1:
        sources_by_cluster = dict.fromkeys(_STOCK_CLUSTER_NAMES, "any OpenCost that was given no name")
    sources_by_cluster |= {one.cluster: name for name, one in endpoints.items() if one.cluster}
    return [OpenCostSource(name, one, settings, sources_by_cluster) for name, one in endpoints.items()]


class OpenCostSource:
    def __init__(self, name: str, endpoint: OpenCost, settings: Settings, sources_by_cluster: dict[str, str]) -> None:
        self.name, self.endpoint, self.settings = name, endpoint, settings
        self.window, self.reread = endpoint.window_hours * HOUR, endpoint.reread_hours * HOUR
        self.sources_by_cluster = sources_by_cluster
        """Which source each cluster comes from. Two with one name would replace each other's rows."""
        self.warnings: list[str] = []
        self._has_assets = True
        self._hourly_parameters: dict[str, str] = {}
        self._pending_nodes_window: HourRange | None = None
        """What remained of the last window of nodes that was not yet over."""
        self._has_warned_of_days = False
        base = re.sub(r"/allocation(/compute)?/?(\?.*)?$", "", endpoint.url)
        self._client = Client(endpoint.model_copy(update={"url": base}))

    def fetch(self, period: HourRange) -> list[Batch]:
        batches = []
        for hour, rows in self._by_hour(self._allocations(period), period).items():
            batches.append(hourly_batch("allocations", rows, self.name, hour))
            if nodes := self._nodes_if_served(hour):
                batches.append(hourly_batch("assets", nodes, self.name, hour))
        return batches

    def probe(self) -> list[Check]:
        end = finished_until(self.settings)
        hour = HourRange(end - HOUR, end)
        checks = allocation_checks(self._allocations(hour), hour, self.settings)
        try:
            return checks + node_checks(self._request("/assets", hour))
        except Refused as refusal:
            return [*checks, Check("missing", Message("No nodes, so idle is not shown by node.", refusal))]

    def _allocations(self, period: HourRange) -> pa.Table:
        can_halve = len(period.hours) > 1
        try:
            rows = self._request("/allocation", period, can_halve)
            if not self._hourly_parameters and _has_long_windows(rows):
                self._hourly_parameters = _BY_HOUR
                return self._allocations(period)
        except (HttpError, Unreadable) as failure:
            # A server out of memory, or a proxy that timed out, reports it in many ways.
            if can_halve and (isinstance(failure, Unreadable) or failure.status in (500, 502)):
                raise TooLarge(str(failure)) from None
            raise
        for cluster in pc.unique(rows["cluster"]).to_pylist():
            if (owner := self.sources_by_cluster.setdefault(cluster, self.name)) != self.name:
                raise Refused(
                    f"{self._client.address} calls its cluster {cluster}, as does {owner}, so their rows would clash.",
                    Setting("opencost", "Give each its own `cluster` <how>."),
                )
        return rows

    def _nodes_ending_in(self, hour: HourRange) -> pa.Table | None:
        """Kubecost may give a whole day's for any hour of it. They are stored once, with the day's last hour."""
        if self._pending_nodes_window and self._pending_nodes_window.start <= hour.end < self._pending_nodes_window.end:
            return None
        rows = self._request("/assets", hour)
        if rows and (end := pc.min(rows["window_end"]).as_py()) > hour.end:
            if self._pending_nodes_window is None:
                log.info("%s reports nodes only per day, so idle by node is shown once a day is over.", self.name)
            self._pending_nodes_window = HourRange(hour.end, end)
        return rows.filter((pc.field("window_end") > hour.start) & (pc.field("window_end") <= hour.end))

    def _nodes_if_served(self, hour: HourRange) -> pa.Table | None:
        """A failure to fetch nodes must not stop the allocations."""
        try:
            return self._nodes_ending_in(hour) if self._has_assets else None
        except Refused as refusal:
            self._has_assets = False
            self.warnings.append(Message("continuing without nodes, so idle is not shown by node.", refusal))
            return None

    def _request(self, route: str, period: HourRange, can_halve: bool = False) -> pa.Table:
        parameters, read = (_ALLOCATION, read_allocations) if route == "/allocation" else ({}, read_assets)
        window = f"{period.start:%Y-%m-%dT%H:%M:%SZ},{period.end:%Y-%m-%dT%H:%M:%SZ}"
        content = self._client.get(
            route, {"window": window} | parameters | self._hourly_parameters, can_halve=can_halve
        )
        try:
            return read(content, f"The answer of {self._client.address}{route}", self.endpoint.cluster)
        except Unreadable as failure:
            fix = "Check OpenCost's log, and that url is its API (port 9003, or /model behind a web page)"
            raise Unreadable(self._client.redact(failure.cause), fix) from None

    def _by_hour(self, rows: pa.Table, asked: HourRange) -> dict[HourRange, pa.Table]:
        windows = rows.group_by(["window_start", "window_end"]).aggregate([]).to_pylist()
        found = {}
        for start, end in sorted((one["window_start"], one["window_end"]) for one in windows):
            if asked.start <= start and end <= asked.end:
                hour = HourRange.around(start, end)
                inside = (pc.field("window_start") >= hour.start) & (pc.field("window_end") <= hour.end)
                found[hour] = rows.filter(inside)
            elif start < asked.end and end > asked.start and not self._has_warned_of_days:
                self._has_warned_of_days = True
                cause = f"it answered for {HourRange(start, end)} when asked for {asked}, as Kubecost does once"
                fix = Command("load", "Such windows are left out: save them as daily responses, and load those <how>.")
                self.warnings.append(Message(cause, "its hours have expired.", fix))
        return found


def _has_long_windows(rows: pa.Table) -> bool:
    return bool(rows.filter(pc.field("window_end") - pc.field("window_start") > HOUR))
