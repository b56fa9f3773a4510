"""What a change did to the work: its cost per verified outcome, its quality and its latency."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypedDict

from models.core.arithmetic import ratio
from models.planning.compare import sides_of
from models.planning.compare.verdict import Side, compare, is_comparable, margin
from models.planning.decisions import Decision
from models.planning.savings.weeks import Weeks
from models.published.snapshot import Snapshot
from models.reports.outcomes.intervals import wilson
from models.reports.serving import Serving, serving

_LOWER_RATE, _SLOWER = 0.01, 1.25
_MIN_SLOWDOWN_MS = 100


class Effects(TypedDict):
    """The costs and rates are those of the costliest service; `held` covers all of them."""

    cost_per_1000_before: float | None
    cost_per_1000_after: float | None
    cost_per_1000_margin: float | None
    """95%, of the difference."""
    pass_rate_before: float | None
    pass_rate_after: float | None
    quality_held: bool | None
    latency_held: bool | None


def effects(snapshot: Snapshot, change: Decision, weeks: Weeks | None) -> tuple[Effects, list[str]]:
    """With the comparison's warnings. All is unknown without `weeks`."""
    pairs = [*_sides(snapshot, change, weeks)] if weeks else []
    is_move = change.planner == "compare"
    latency: list[bool | None] = [held for before, after in pairs for held in _outcome_latency(before, after)]
    if weeks and change.planner not in ("compare", "unused", "schedule"):
        was, now = ({row["workload"]: row for row in serving(snapshot, period)} for period in weeks.periods)
        latency += [_serving_latency(was[name], now[name]) for name in change.workloads if name in was.keys() & now]
    first, second = (one.figures for one in pairs[0]) if pairs else (None, None)
    is_alike = bool(pairs) and is_comparable(*pairs[0])
    found: Effects = {
        "cost_per_1000_before": first["cost_per_1000_verified"] if first and is_alike else None,
        "cost_per_1000_after": second["cost_per_1000_verified"] if second and is_alike else None,
        "cost_per_1000_margin": ratio(margin(*pairs[0]), 1e-3) if is_alike else None,
        "pass_rate_before": first["pass_rate"] if first else None,
        "pass_rate_after": second["pass_rate"] if second else None,
        "quality_held": _all_held(_quality(before, after, is_move) for before, after in pairs),
        "latency_held": _all_held(latency),
    }
    return found, compare(*pairs[0]).warnings if pairs else []


def _sides(snapshot: Snapshot, change: Decision, weeks: Weeks) -> Iterator[tuple[Side, Side]]:
    key = snapshot.settings.service_key
    was, now = (
        {
            key(one.name): replace(one, name=name)
            for one in sides_of(snapshot, replace(period, services=change.services), "loaded")
            if one.figures["tasks"]
        }
        for name, period in zip(("Before", "After"), weeks.periods, strict=True)
    )
    names = [*map(key, change.services)]
    for old, new in [(names[0], names[-1])] if change.planner == "compare" else zip(names, names, strict=True):
        if old in was and new in now:
            yield was[old], now[new]


def _quality(before: Side, after: Side, is_move: bool) -> bool | None:
    was, now = before.figures, after.figures
    if min(before.graded, after.graded) < after.min_graded or was["pass_rate"] is None or now["pass_rate"] is None:
        return None
    floor = now["min_pass_rate"]
    if floor is not None and (is_move or now["pass_rate"] < floor <= was["pass_rate"]):
        return now["pass_rate"] >= floor  # a change of model was advised knowing that fewer tasks would pass
    return not _clearly_fell(*(((one.figures["pass_rate"] or 0) * one.graded, one.graded) for one in (before, after)))


def _outcome_latency(before: Side, after: Side) -> Iterator[bool]:
    was, now = before.figures, after.figures
    if was["late"] or now["late"]:
        yield not _clearly_fell(*((one["verified"], one["verified"] + one["late"]) for one in (was, now)))
    if was["mean_latency_ms"] and now["mean_latency_ms"]:
        yield not _is_slower(was["mean_latency_ms"], now["mean_latency_ms"])


def _serving_latency(was: Serving, now: Serving) -> bool | None:
    if was["on_target_share"] is not None and now["on_target_share"] is not None:
        return now["on_target_share"] >= was["on_target_share"] - _LOWER_RATE
    waits = ((was["p95_ttft_ms"], now["p95_ttft_ms"]), (was["p95_queue_ms"], now["p95_queue_ms"]))
    return _all_held(not _is_slower(old, new) for old, new in waits if old is not None and new is not None)


def _is_slower(before_ms: float, after_ms: float) -> bool:
    return after_ms > max(_SLOWER * before_ms, before_ms + _MIN_SLOWDOWN_MS)


def _clearly_fell(before: Sequence[float], after: Sequence[float]) -> bool:
    """Each is successes and tries."""
    was, now = wilson(*before), wilson(*after)
    return bool(was and now and now[1] < was[0] and after[0] / after[1] < before[0] / before[1] - _LOWER_RATE)


def _all_held(checks: Iterable[bool | None]) -> bool | None:
    known = [held for held in checks if held is not None]
    return all(known) if known else None
