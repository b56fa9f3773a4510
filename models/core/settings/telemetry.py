"""Where metrics come from, and what their names mean."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field, field_validator

from models.core.settings.base import Section, valid_pattern
from models.core.settings.sources import Endpoint

_MATCHER = r"""\s*[A-Za-z_]\w*\s*(=|!=|=~|!~)\s*("(\\.|[^"\\])*"|'(\\.|[^'\\])*')\s*"""


def _bare_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z_:][A-Za-z0-9_:]*", name):
        raise ValueError(f"{name!r} is not a name that Prometheus allows; leave out labels and functions")
    return name


Name = Annotated[str, AfterValidator(_bare_name)]
Pattern = Annotated[str, AfterValidator(valid_pattern)]


class Prometheus(Endpoint):
    selector: str = ""
    """Label matchers added to every query, such as `'cluster="eu-1"'`."""
    cluster_label: Name | None = None
    """The cluster label, on a multi-cluster server."""
    pod_labels: list[Name] = Field(default=["exported_pod", "pod_name", "pod", "kubernetes_pod_name"], min_length=1)
    """Pod labels, in order of preference for each scrape job."""
    namespace_labels: list[Name] = [
        "exported_namespace",
        "pod_namespace",
        "namespace",
        "kubernetes_namespace",
    ]
    """Labels that name the namespace, likewise."""
    window_hours: int = Field(default=6, ge=1, le=24)
    """Hours per request, halved if the server cannot cope."""
    reread_hours: int = Field(default=1, ge=0)
    """Stored hours that each pull rereads."""

    @field_validator("selector")
    @classmethod
    def _matchers(cls, selector: str) -> str:
        matchers = selector.strip().removeprefix("{").removesuffix("}")
        if matchers and not re.fullmatch(f"{_MATCHER}(,{_MATCHER})*", matchers):
            raise ValueError("""give label matchers, such as 'cluster="eu-1", job=~"vllm.*"'""")
        return matchers


class Profile(Section):
    running: list[Name] = []
    """Gauges of requests in flight."""
    busy_seconds: list[Name] = []
    """Counters of request duration, which bound busy time without `running`."""
    busy_microseconds: list[Name] = []
    """The same, in microseconds."""
    waiting: list[Name] = []
    """Gauges of queued requests."""
    kv_cache: list[Name] = []
    """Gauges of the KV cache's use, from 0 to 1."""
    awake: list[Name] = []
    """Gauges that read 0 while the engine sleeps."""
    finished: list[Name] = []
    """Counters of finished requests."""
    input_tokens: list[Name] = []
    """Counters of prompt tokens."""
    reused_input_tokens: list[Name] = []
    """Counters of cached tokens to add to `input_tokens`."""
    output_tokens: list[Name] = []
    """Counters of generated tokens."""
    ttft_seconds: list[Name] = []
    """Histograms of time to first token, without `_bucket`."""
    queue_seconds: list[Name] = []
    """Histograms of queue time, likewise."""
    gpu_activity: list[Name] = []
    """Gauges of GPU activity from 0 to 1."""
    gpu_percent: list[Name] = []
    """The same from 0 to 100, used if `gpu_activity` is missing or zero."""
    started_at: list[Name] = []
    """Unix time at which the engine's counters started."""
    created_at: list[Name] = []
    """Unix time of pod creation, which distinguishes replacements from scale-ups."""
    scheduled_at: list[Name] = []
    """Unix time of scheduling, which starts a `load` hold."""
    ready_at: list[Name] = []
    """Unix time of readiness, which ends it."""
    ready: list[Name] = []
    """Gauges that read 1 while the pod is ready."""
    disruptions: list[Name] = []
    """Series above 0 after a restart or eviction."""
    schedule_active: list[Name] = []
    """Gauges that read 1 during a scheduled scale-up. In files, `pod` names the controller."""
    model_label: Name = "model_name"
    """The label that names the model."""
    engine_labels: list[Name] = ["engine", "dp_rank"]
    """Labels that distinguish a pod's data-parallel engines."""
    breakdown_labels: list[Name] = []
    """Labels that break a gauge down. Only the total is read."""
    own_labels: list[Name] = []
    """Exporter labels that could be mistaken for the scraper's, such as `replica`."""
    only: dict[Name, Pattern] = {}
    """Maps a label to a regular expression that its value, if present, must match."""
    unused_target: Pattern | None = None
    """A regular expression for the job, container or pod of an engine with no gauge before its first request."""
    copy_labels: list[Name] = []
    """Series that differ only in these labels are duplicates."""
    device_labels: list[Name] = []
    """If set, the only labels that distinguish a pod's series."""
    exporter: str | None = None
    """Part of the exporter's own pod name, which is not a workload."""
