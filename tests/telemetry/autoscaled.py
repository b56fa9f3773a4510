"""Synthetic replicas that come and go, as OpenCost and Prometheus see them. Times are minutes from noon."""

from dataclasses import dataclass
from datetime import UTC
from math import ceil, floor

from tests.support.build import at, pod
from tests.telemetry.prometheus_server import lines

MINUTE_COST = 0.06


@dataclass
class Replica:
    controller: str
    suffix: str
    start: float
    end: float
    requests: tuple[float, ...] = ()
    """When each began. It runs for a minute."""
    revision: str | None = "7d9f8b6c54"
    """None for a StatefulSet's pod."""
    pending: float = 0
    loading: float = 2
    is_ready: bool = True
    crashes: bool = False
    is_evicted: bool = False
    gap: tuple[float, float] = (0, 0)
    """Its engine is not scraped in this time."""

    @property
    def name(self):
        return "-".join(filter(None, [self.controller, self.revision, self.suffix]))

    def billed(self, step=None):
        """With a step, from the first to the last multiple of it at which the pod ran, as OpenCost does."""
        start, end = (ceil(self.start / step) * step, floor(self.end / step) * step) if step else (self.start, self.end)
        for hour in range(floor(start / 60), ceil(end / 60)):
            since, until = max(start, hour * 60), min(end, hour * 60 + 60)
            if since < until:
                times = {"window": at(hours=hour), "start": at(since), "end": at(until)}
                yield pod(self.name, (until - since) * MINUTE_COST, controller=self.controller, **times)

    def series(self, with_state=True):
        """Each as a name, its samples and its labels."""
        minutes = range(ceil(self.start), floor(self.end) + 1)
        up = [m for m in minutes if m >= self.start + self.loading and not self.gap[0] < m < self.gap[1]]
        own = {"namespace": "ml", "pod": self.name}
        engine = own | {"job": "vllm", "instance": self.name, "model_name": self.controller}
        running = [(m, sum(m - 1 <= one < m for one in self.requests)) for m in up]
        yield "vllm:num_requests_running", running, engine
        for name, each in (("request_success", 1), ("prompt_tokens", 900), ("generation_tokens", 100)):
            yield f"vllm:{name}_total", [(m, each * sum(one < m for one in self.requests)) for m in up], engine
        # OpenCost lists a pod that waits for a node, too.
        waiting = [(m, 1) for m in range(ceil(self.start - self.pending), ceil(self.start))]
        yield "kube_pod_container_resource_requests", waiting, own | {"job": "opencost", "resource": "nvidia_com_gpu"}
        if with_state:
            state, ready_from = own | {"job": "ksm", "uid": f"{self.name}-{self.start}"}, self.start + self.loading
            for name, moment in (("created", self.start - self.pending), ("status_scheduled_time", self.start)):
                yield f"kube_pod_{name}", [(m, unix(moment)) for m in minutes], state
            is_ready = [(m, int(self.is_ready and m >= ready_from)) for m in minutes]
            yield "kube_pod_status_ready_time", [(m, unix(ready_from)) for m, ready in is_ready if ready], state
            yield "kube_pod_status_ready", is_ready, state | {"condition": "true"}
            yield "kube_pod_status_ready", [(m, 1 - ready) for m, ready in is_ready], state | {"condition": "false"}
            restarts = [(m, self.crashes * ((m - self.start) // 4)) for m in minutes]
            yield "kube_pod_container_status_restarts_total", restarts, state | {"container": "main"}
            evicted = [(m, int(self.is_evicted and m == minutes[-1])) for m in minutes]
            yield "kube_pod_status_reason", evicted, state | {"reason": "Shutdown"}


def unix(minute):
    return at(minute).replace(tzinfo=UTC).timestamp()


def trigger(controller, start, end, minutes, metric="s0-cron-UTC-0Sl13xxx-0Sl14xxx"):
    """A KEDA trigger that is active from `start` to `end`. Its ScaledObject has a name of its own."""
    keda = {"namespace": "keda", "exported_namespace": "ml", "pod": "keda-operator-0", "job": "keda"}
    active = [(m, int(start <= m < end)) for m in minutes]
    yield "keda_scaler_active", active, keda | {"scaledObject": f"scale-{controller}", "metric": metric}
    autoscaler = {"horizontalpodautoscaler": f"keda-hpa-scale-{controller}", "scaletargetref_name": controller}
    yield "kube_horizontalpodautoscaler_info", [(m, 1) for m in minutes], {"namespace": "ml"} | autoscaler


def open_metrics(series):
    for name, samples, labels in series:
        yield from lines(name, [(at(minute), value) for minute, value in samples], **labels)
