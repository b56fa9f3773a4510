"""Whether a change was made. A lower cost does not show it, since costs also fall by chance."""

from dataclasses import replace
from typing import TypedDict

from models.planning.decisions import Decision
from models.planning.savings.freed import Days
from models.published.snapshot import Snapshot

_CLEARLY_LESS = 0.75


class _Week(TypedDict):
    peak_gpus: float
    peak_pods: float
    releases: int
    hold_per_work: float | None
    prewarms: int
    task_share: float | None
    """The old service's, in a change of model."""


def missing_sign(snapshot: Snapshot, change: Decision, days: Days) -> str | None:
    """What the data would show if the change had been made, and does not."""
    requesters = tuple(requester for _, requester in change.claims if requester)
    filters = replace(days.period, teams=requesters, services=change.services)
    scope = {"workloads": change.workloads, "first_service": snapshot.settings.service_key(change.services[0])}
    before, after = snapshot.read(_Week, "planning/savings/signs", filters, **vars(days), **scope)
    match change.planner:
        case "prewarm":
            return None if 2 * after["prewarms"] < before["prewarms"] else "The team's pre-warms have not stopped."
        case "compare":
            return None if _fell(before["task_share"], after["task_share"]) else "The tasks have not moved."
        case "keep_alive":
            is_released = after["releases"] >= max(2 * before["releases"], len(days.after))
            is_shorter = is_released or _fell(before["hold_per_work"], after["hold_per_work"])
            return None if is_shorter else "Its pods are not released sooner."
    more, fewer, word = (before, after, "fewer") if change.monthly_saving > 0 else (after, before, "more")
    is_resized = fewer["peak_gpus"] < more["peak_gpus"] or fewer["peak_pods"] < more["peak_pods"]
    return None if is_resized else f"At its peak it holds no {word} GPUs than before."


def _fell(before: float | None, after: float | None) -> bool:
    return before is not None and after is not None and after < _CLEARLY_LESS * before
