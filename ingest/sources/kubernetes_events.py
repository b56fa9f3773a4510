"""`kubectl get events -A -o json`: a derived `preemption` hold for each pod that the scheduler preempted."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from fnmatch import fnmatchcase
from typing import Any

from ingest.sources import InputFile, ReadOptions
from models.core.errors import Refused, Setting
from models.core.names import some_of
from models.core.settings import Settings

KINDS = ("holds",)
TITLE = "Kubernetes events"

_FIX = Setting('workloads."*"', "Set it <how>, such as checkpoint_s = 120, and load the file again.")


def recognises(file: InputFile) -> bool:
    return file.is_json and '"apiVersion"' in file.head and bool(re.search(r'"(involvedObject|regarding)"', file.head))


def records(file: InputFile, kind: str, options: ReadOptions, settings: Settings) -> Iterator[dict[str, object]]:
    try:
        events = [event for one in file.json_lines() for event in one.get("items", [one])]
        holds = [_hold(event, options, settings) for event in events if _is_preemption(event)]
    except (AttributeError, KeyError, TypeError, ValueError):
        raise Refused(
            f"{file.name}: an event lacks its pod or its time. Save it with `kubectl get events -A -o json`."
        ) from None
    if not holds:
        raise Refused(f"{file.name} has no event of a preempted pod. Kubernetes keeps events for an hour.")
    if untimed := [f"{hold['namespace']}/{hold['pod']}" for hold in holds if hold["end"] is None]:
        if len(untimed) == len(holds):
            raise Refused(f"{file.name}: {untimed[0]} was preempted, but has no checkpoint time.", _FIX)
        file.warn(f"left out, as they have no checkpoint time: {some_of(untimed)}.", _FIX)
    return (hold for hold in holds if hold["end"])


def _victim(event: dict[str, Any]) -> Any:
    return event.get("involvedObject") or event.get("regarding") or {}


def _is_preemption(event: dict[str, Any]) -> bool:
    return event.get("reason") == "Preempted" and _victim(event).get("kind") == "Pod"


def _hold(event: dict[str, Any], options: ReadOptions, settings: Settings) -> dict[str, object]:
    victim = _victim(event)
    times = (event.get(key) for key in ("eventTime", "firstTimestamp", "deprecatedFirstTimestamp"))
    start = datetime.fromisoformat(next(filter(None, times), None) or event["metadata"]["creationTimestamp"])
    seconds = _checkpoint_s(settings, options.set.get("cluster"), victim["namespace"], victim["name"])
    return {
        "hold_id": f"preemption/{victim.get('uid') or start.isoformat()}",
        "kind": "preemption",
        "pod": victim["name"],
        "namespace": victim["namespace"],
        "start": start,
        "end": start + timedelta(seconds=seconds) if seconds else None,
        "caused_by": _preemptor(event),
        "derived": True,
    }


def _preemptor(event: dict[str, Any]) -> str | None:
    """As namespace/pod, which the ledger turns into that pod's owner. Newer messages give only a uid."""
    if (related := event.get("related") or {}).get("namespace") and related.get("name"):
        return f"{related['namespace']}/{related['name']}"
    named = re.search(r"\bby (?:pod )?([\w.-]+/[\w.-]+) on node", event.get("message") or event.get("note") or "")
    return named[1] if named else None


def _checkpoint_s(settings: Settings, cluster: str | None, namespace: str, pod: str) -> float | None:
    """An event does not name the workload, but a pod's name begins with its controller's."""
    words = pod.split("-")
    controllers = ["-".join(words[: count + 1]) for count in range(len(words))]

    def fits(pattern: str) -> bool:
        # With no cluster given, the one that the pattern names is assumed.
        trusted = pattern.split("/")[0] if pattern.count("/") == 2 else ""
        return any(fnmatchcase(f"/{cluster or trusted}/{namespace}/{name}", f"*/{pattern}") for name in controllers)

    timed = {pattern: one.checkpoint_s for pattern, one in settings.workloads.items() if one.checkpoint_s}
    return timed.get(max(filter(fits, sorted(timed)), key=len, default=""))
