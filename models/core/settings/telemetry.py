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
    """The label that names each series' cluster, on a server that holds several."""
    pod_labels: list[Name] = Field(default=["exported_pod", "pod_name", "pod", "kubernetes_pod_name"], min_length=1)
    """Labels that name the pod. For each scrape job, the first that it uses wins."""
    namespace_labels: list[Name] = [
        "exported_namespace",
        "pod_namespace",
        "namespace",
        "kubernetes_namespace",
    ]
    """Labels that name the namespace, likewise."""
    window_hours: int = Field(default=6, ge=1, le=24)
    """How many hours one query asks for. It is halved when the server cannot answer that much."""
    reread_hours: int = Field(default=1, ge=0)
    """How many stored hours each pull reads again."""

    @field_validator("selector")
    @classmethod
    def _matchers(cls, selector: str) -> str:
        matchers = selector.strip().removeprefix("{").removesuffix("}")
        if matchers and not re.fullmatch(f"{_MATCHER}(,{_MATCHER})*", matchers):
            raise ValueError("""give label matchers, such as 'cluster="eu-1", job=~"vllm.*"'""")
        return matchers


class Profile(Section):
    running: list[Name] = []
    """Gauges of the requests in flight. They give `metrics` evidence."""
    busy_seconds: list[Name] = []
    """Counters of the seconds that finished requests took. Without a `running` gauge, they bound the busy time."""
    busy_microseconds: list[Name] = []
    """The same, in microseconds."""
    waiting: list[Name] = []
    """Gauges of the requests in the queue."""
    kv_cache: list[Name] = []
    """Gauges of the KV cache's use, from 0 to 1."""
    awake: list[Name] = []
    """Gauges that read 0 while the engine sleeps."""
    finished: list[Name] = []
    """Counters of finished requests."""
    input_tokens: list[Name] = []
    """Counters of prompt tokens."""
    reused_input_tokens: list[Name] = []
    """Counters of the cached prompt tokens that `input_tokens` leaves out. They are added to it."""
    output_tokens: list[Name] = []
    """Counters of generated tokens."""
    ttft_seconds: list[Name] = []
    """Histograms of the time to first token, named without `_bucket`."""
    queue_seconds: list[Name] = []
    """Histograms of the time in the queue, named without `_bucket`."""
    gpu_activity: list[Name] = []
    """Gauges of GPU activity from 0 to 1. They give `gpu` evidence."""
    gpu_percent: list[Name] = []
    """Gauges of GPU activity from 0 to 100, used where `gpu_activity` is missing or reads zero."""
    started_at: list[Name] = []
    """Gauges of the Unix time at which the engine started, and its counters were zero."""
    created_at: list[Name] = []
    """Gauges of the Unix time at which the pod was created, which tells a replacement from an added replica."""
    scheduled_at: list[Name] = []
    """Gauges of the Unix time at which the pod got its node. A derived `load` hold begins then."""
    ready_at: list[Name] = []
    """Gauges of the Unix time at which the pod became ready. A derived `load` hold ends then."""
    ready: list[Name] = []
    """Gauges that read 1 while the pod is ready. One that never was is no wrong pre-warm."""
    disruptions: list[Name] = []
    """Series that are above 0 once the pod has restarted or been evicted. Such a pod is no wrong pre-warm either."""
    schedule_active: list[Name] = []
    """Gauges that read 1 while a schedule holds replicas up. In a file, their `pod` is the controller's name."""
    model_label: Name = "model_name"
    """The label that names the model, by which requests find their workload."""
    engine_labels: list[Name] = ["engine", "dp_rank"]
    """Labels that tell apart a pod's data-parallel engines, each of which stands for an equal part of it."""
    breakdown_labels: list[Name] = []
    """A gauge's series with one of these labels are parts of the series without it, so only that one is read."""
    own_labels: list[Name] = []
    """Labels of the exporter's own that would otherwise be taken for the scraper's, such as `replica`."""
    only: dict[Name, Pattern] = {}
    """A series that has one of these labels is read only if its value fits the regular expression."""
    unused_target: Pattern | None = None
    """For an engine that has no gauge until its first request: a regular expression for its job, container or pod."""
    copy_labels: list[Name] = []
    """Series that differ only in these labels repeat the same work, so only one is read."""
    device_labels: list[Name] = []
    """Where set, these labels alone tell a pod's series apart."""
    exporter: str | None = None
    """Part of the exporter's own pod name. Series under that name belong to no workload."""
