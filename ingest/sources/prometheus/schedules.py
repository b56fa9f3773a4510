"""KEDA's cron triggers, each under the name of the controller that it scales."""

import json
from datetime import datetime

from ingest.sources.prometheus.api import Api, Series
from ingest.sources.prometheus.labels import Pod, PodSeries
from models.core.settings.telemetry import Profile

_AUTOSCALERS = "kube_horizontalpodautoscaler_info"


def schedules(api: Api, profile: Profile, name: str, start: datetime, end: datetime) -> list[PodSeries]:
    """Without its autoscaler's series, a ScaledObject is taken to have its controller's name."""

    def place(series: Series, name: str) -> Pod:
        return Pod(api.cluster_of(series), api.namespace_of(series), name)

    matcher = ",".join(f"{label}=~{json.dumps(pattern)}" for label, pattern in profile.only.items())
    triggers = [one for one in api.raw(name, start, end, matcher) if "scaledObject" in one.labels]
    targets = {
        place(one, one.labels.get("horizontalpodautoscaler", "")): one.labels.get("scaletargetref_name")
        for one in (api.once("max_over_time", _AUTOSCALERS, start, end) if triggers else ())
    }
    found = []
    for one in triggers:
        scaled = one.labels["scaledObject"]
        controller = place(one, targets.get(place(one, f"keda-hpa-{scaled}")) or scaled)
        found.append(PodSeries(one.labels, one.times, one.values, controller, one.labels.get("metric", scaled)))
    return found
