"""What a load test proves: the highest rate that one setup sustains within its targets."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, TypedDict

from models.core.settings import Settings

MIN_COMPLETED_SHARE = 0.95
"""The share of the offered rate that must be completed. A finite test loses a little to its last requests."""
_SETUP = ("workload", "model", "hardware", "settings", "mix", "replicas")
TOKENS: tuple[Literal["input_tokens", "output_tokens"], ...] = ("input_tokens", "output_tokens")
SAME_MIX = 1.25


class Run(TypedDict):
    load_id: int
    workload: str | None
    model: str | None
    hardware: str | None
    settings: str | None
    mix: str | None
    replicas: int
    request_rate: float | None
    concurrency: int | None
    throughput: float
    completed: int | None
    failed: int | None
    input_tokens: float | None
    output_tokens: float | None
    ttft_ms: float | None
    tpot_ms: float | None
    percentile: float | None
    pass_rate: float | None
    tested_at: datetime | None


class StoredRun(Run):
    model_workloads: list[str] | None


@dataclass(frozen=True)
class Targets:
    ttft_ms: float | None = None
    tpot_ms: float | None = None
    min_pass_rate: float | None = None
    max_error_rate: float = 0.01

    @classmethod
    def of(cls, settings: Settings, names: Iterable[str]) -> "Targets":
        """The strictest targets of these services."""
        services = [settings.service(name) for name in names]
        return cls(
            min((one.ttft_ms for one in services if one.ttft_ms), default=None),
            min((one.tpot_ms for one in services if one.tpot_ms), default=None),
            max((one.min_pass_rate for one in services if one.min_pass_rate), default=None),
            settings.planning.max_error_rate,
        )


def ramps(runs: Sequence[StoredRun]) -> list[list[StoredRun]]:
    """Groups runs, given oldest first, by setup. A newer run at the same rate replaces the older."""
    groups: list[list[StoredRun]] = []
    for run in runs:
        group = next((group for group in groups if _same_setup(group[0], run)), None)
        if group is None:
            groups.append([run])
        else:
            group.append(run)
    newest = [{(run["request_rate"], run["concurrency"]): run for run in group}.values() for group in groups]
    return [sorted(group, key=lambda run: run["request_rate"] or float("inf")) for group in newest]


def faults(run: Run, targets: Targets) -> list[str]:
    """Why a run does not show a sustainable rate."""
    found = []
    if run["request_rate"] is None:
        found.append("has no arrival rate to keep up with")
    elif run["throughput"] < MIN_COMPLETED_SHARE * run["request_rate"]:
        found.append("falls behind its arrivals")
    if (failed := run["failed"] or 0) > targets.max_error_rate * (failed + (run["completed"] or 0)):
        found.append("too many requests failed")
    times = (("first-token", run["ttft_ms"], targets.ttft_ms), ("per-token", run["tpot_ms"], targets.tpot_ms))
    for name, measured, target in times:
        if target is None:
            continue
        if measured is None:
            found.append(f"{name} time not measured")
        elif measured > target:
            found.append(f"misses the {name} target")
    if run["pass_rate"] is not None and run["pass_rate"] > 1:
        found.append("pass_rate is not between 0 and 1")
    elif run["pass_rate"] is not None and run["pass_rate"] < (targets.min_pass_rate or 0):
        found.append("misses the quality target")
    return found


def sustainable(ramp: Sequence[Run], targets: Targets) -> Run | None:
    passed = [run for run in ramp if not faults(run, targets)]
    return max(passed, key=lambda run: run["request_rate"] or 0, default=None)


def mix_of(run: Run) -> str | None:
    if run["mix"] or run["input_tokens"] is None or run["output_tokens"] is None:
        return run["mix"]
    return f"{run['input_tokens']:,.0f} tokens in, {run['output_tokens']:,.0f} out"


def differs(one: float | None, other: float | None, factor: float) -> bool:
    return one is not None and other is not None and max(one, other) > factor * min(one, other)


def _same_setup(one: Run, other: Run) -> bool:
    # Uses the named mix if there is one, else the token counts.
    return all(one.get(name) == other.get(name) for name in _SETUP) and bool(
        one["mix"] or not any(differs(one[n], other[n], SAME_MIX) for n in TOKENS)
    )
