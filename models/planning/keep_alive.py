"""Hold or release: replays a workload's real gaps under other keep-alive time-outs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict

import numpy as np

from models.core.arithmetic import ratio
from models.core.errors import Command, Refused
from models.core.filters import Filters
from models.core.names import counted
from models.core.rows import grouped
from models.planning.common import CASH_CAVEAT, duration, find_workload, validate_amounts, workloads
from models.published.snapshot import Snapshot
from models.reports.caveats import usage_caveats

TIMEOUTS = (5, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14400)
MIN_GAPS, MIN_DAYS, MIN_LONG_GAPS = 30, 7, 5
ASSUMED_LOAD_S = 600
"""Long on purpose: it allows for a new node, the image and a large model's weights."""
ASSUMPTIONS = (
    "A gap longer than the time-out is billed for the time-out and one load, and the next request waits for "
    "that load. A shorter gap is billed whole. Arrivals are not shifted, so those during the load wait too: they are "
    "estimated by the minute, and are in the share that waits but not in the added wait.",
    "Each pod is replayed on its own, from its first request to its last, at its mean price on the day. "
    "Busy time is included; a pod's first load is not.",
    CASH_CAVEAT,
)


class BusyTime(TypedDict):
    workload: str
    from_metrics: bool
    margin_seconds: float
    """How much longer than metrics show a gap may have been."""
    days: int
    requests: int | None
    mean_request_seconds: float | None
    gpu_hours: float
    cost: float


class Gaps(TypedDict):
    """The gaps of one length. `longest` is None for those whose length is unknown."""

    workload: str
    longest: float | None
    gaps: int
    restarts: int
    gpus: float
    hourly_cost: float
    gpu_hours: float
    cost: float
    paid_gpu_hours: float
    paid_cost: float


class Arrivals(TypedDict):
    """For each minute with requests: when the first and the last arrived, in Unix seconds, and how many did."""

    workload: str
    firsts: list[float]
    lasts: list[float]
    requests: list[float]


class Billed(TypedDict):
    cold_starts: int
    gpu_hours: float
    cost: float


class Replay(Billed):
    timeout_s: float
    added_wait_s: float
    saving: float
    cold_share: float
    meets_target: bool


@dataclass(frozen=True)
class History:
    """What a workload's pods really did."""

    workload: str
    busy: BusyTime
    gaps: list[Gaps]
    unknown_gaps: int = 0
    load_seconds: float | None = None
    session_seconds: float | None = None
    caveat: str | None = None
    """Why its gaps may not have been quiet. No time-out is then advised."""
    arrivals: Arrivals | None = None

    @property
    def gap_count(self) -> int:
        return sum(gap["gaps"] for gap in self.gaps)

    @property
    def is_thin(self) -> bool:
        """Metrics hide the short gaps, so with a whole week of them a few are enough."""
        has_a_week = self.busy["from_metrics"] and self.busy["days"] >= MIN_DAYS
        return self.gap_count < (MIN_LONG_GAPS if has_a_week else MIN_GAPS)

    @property
    def default_load_seconds(self) -> float | None:
        return ASSUMED_LOAD_S if self.load_seconds is None and self.busy["from_metrics"] else self.load_seconds

    def assumes(self, load_seconds: float) -> bool:
        return self.busy["from_metrics"] and self.load_seconds is None and load_seconds == ASSUMED_LOAD_S

    @property
    def timeouts(self) -> list[float]:
        """The usual ones that can be replayed: a gap within the margin may not show at all."""
        return [one for one in TIMEOUTS if one >= self.busy["margin_seconds"]] or [TIMEOUTS[-1]]

    @property
    def today(self) -> Billed:
        """What was billed for the replayed time."""
        return {
            "cold_starts": sum(gap["restarts"] for gap in self.gaps),
            "gpu_hours": self.busy["gpu_hours"] + sum(gap["paid_gpu_hours"] for gap in self.gaps),
            "cost": self.busy["cost"] + sum(gap["paid_cost"] for gap in self.gaps),
        }

    @property
    def utilization(self) -> float | None:
        return ratio(self.busy["cost"], self.today["cost"])


def histories(snapshot: Snapshot, filters: Filters, names: Sequence[str], steps: Sequence[float] = ()) -> list[History]:
    """Those of the workloads that can be replayed, the one with the most expensive quiet time first.

    `steps` makes it quicker, and good only for those time-outs.
    """
    busy_times = snapshot.read(BusyTime, "planning/busy_time", filters, workloads=names)
    sampled = [busy["workload"] for busy in busy_times if busy["from_metrics"]]
    all_gaps = snapshot.read(Gaps, "planning/gaps", filters, workloads=names, steps=steps, by_metrics=sampled)
    gaps = grouped(all_gaps, lambda gap: gap["workload"])
    seconds = snapshot.lookup(tuple[str, str], float, "planning/hold_times", filters, workloads=names)
    arrivals = snapshot.read(Arrivals, "planning/arrivals", filters, workloads=names, by_metrics=sampled)
    by_workload = {row["workload"]: row for row in arrivals}
    in_doubt = usage_caveats(snapshot, filters, names)
    return [
        History(
            name := busy["workload"],
            busy,
            [gap for gap in gaps[name] if gap["longest"] is not None],
            sum(gap["gaps"] for gap in gaps[name] if gap["longest"] is None),
            seconds.get((name, "load")),
            seconds.get((name, "session")),
            in_doubt[name],
            by_workload.get(name),
        )
        for busy in busy_times
    ]


def replayable(snapshot: Snapshot, filters: Filters) -> list[str]:
    names = [*workloads(snapshot, filters)]
    return [row["workload"] for row in snapshot.read(BusyTime, "planning/busy_time", filters, workloads=names)]


def history_of(snapshot: Snapshot, filters: Filters, name: str) -> History:
    workload = find_workload(name, workloads(snapshot, filters))
    for history in histories(snapshot, filters, [workload]):
        return history
    raise Refused(
        f"{workload} has no request records that found their pod in this period, and no work in its engine's gauge "
        "and token counters, so its gaps are not known.",
        Command("load requests FILE", "Pull its metrics, or load requests that name the pod <how>."),
    )


def replay(history: History, timeouts: Sequence[float], load_seconds: float, max_cold_share: float) -> list[Replay]:
    """One row per time-out."""
    validate_amounts(load_time=load_seconds, share_of_cold_requests=max_cold_share)
    today = history.today
    rows: list[Replay] = []
    # Where the engine counts no requests, there was at least one after each gap.
    requests = max(history.busy["requests"] or 0, history.gap_count, 1)
    for timeout in map(_checked, timeouts):
        if timeout < (margin := history.busy["margin_seconds"]):
            raise Refused(
                f"The metrics of {history.workload} cannot show gaps under {duration(margin)}.",
                Command(
                    "load requests FILE", f"Give time-outs of {math.ceil(margin)} s or more, or load requests <how>."
                ),
            )
        held = [gap for gap in history.gaps if (gap["longest"] or 0) <= timeout]
        released = [gap for gap in history.gaps if (gap["longest"] or 0) > timeout]
        cold_starts, hours_each = sum(gap["gaps"] for gap in released), (timeout + load_seconds) / 3600
        gpu_hours = history.busy["gpu_hours"] + sum(gap["gpu_hours"] for gap in held)
        gpu_hours += hours_each * sum(gap["gpus"] for gap in released)
        cost = history.busy["cost"] + sum(gap["cost"] for gap in held)
        cost += hours_each * sum(gap["hourly_cost"] for gap in released)
        cold_share = min((cold_starts + _joining(history, timeout, load_seconds, cold_starts)) / requests, 1)
        rows.append(
            {
                "timeout_s": timeout,
                "cold_starts": cold_starts,
                "added_wait_s": cold_starts * load_seconds,
                "gpu_hours": gpu_hours,
                "cost": cost,
                "saving": round(today["cost"] - cost, 9),
                "cold_share": cold_share,
                "meets_target": cold_share <= max_cold_share or load_seconds == 0,
            }
        )
    return rows


def _joining(history: History, timeout: float, load_seconds: float, cold_starts: int) -> float:
    """The requests that arrive during a load which another began. They wait only if the whole workload was quiet."""
    if not history.arrivals or history.assumes(load_seconds):
        return 0
    firsts, lasts, requests = (np.array(history.arrivals[name]) for name in ("firsts", "lasts", "requests"))
    quiet = np.append(0, firsts[1:] - lasts[:-1])
    margin = history.busy["margin_seconds"]
    is_wake = quiet > timeout - margin
    # A long request may have filled a pause between arrivals, so only as many count as there were cold starts.
    is_wake[np.argsort(-quiet)[cold_starts:]] = False
    if not (wakes := int(is_wake.sum())):
        return 0
    loading = np.maximum.accumulate(np.where(is_wake, firsts, 0)) + margin / 2 + load_seconds - firsts
    waiting = np.clip(np.ceil(loading / np.maximum(lasts - firsts, 1e-3) * np.maximum(requests - 1, 1)), 0, requests)
    # Gaps within a minute do not show, and are taken to be like the others.
    return max(float(waiting.sum()) - wakes, 0) * (cold_starts / wakes if timeout < 60 else 1)


def cheapest(rows: Sequence[Replay]) -> Replay | None:
    """The row that saves most within the latency target, or None if nothing beats today."""
    better = [row for row in rows if row["meets_target"] and row["saving"] > 0]
    return max(better, key=lambda row: (row["saving"], row["timeout_s"]), default=None)


def advice(history: History, rows: Sequence[Replay], max_cold_share: float) -> str:
    if history.caveat:
        return "No time-out is advised, since the gaps may not have been quiet."
    target = f"at most {max_cold_share * 100:g}% of requests waiting for a load"
    if best := cheapest(rows):
        return f"The cheapest time-out tried with {target} is {duration(best['timeout_s'])}."
    return f"Keep holding: no time-out tried is cheaper than today with {target}."


def wait_scale(rows: Sequence[Replay], load_seconds: float) -> dict[int, float]:
    """A few round numbers of cold starts for an axis, each with the waiting that it adds."""
    most = max(4, *(row["cold_starts"] for row in rows))
    power: int = 10 ** int(math.log10(most / 4))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= most / 5)
    return {starts: starts * load_seconds for starts in range(0, most + 1, step)}


def release_trade_off(history: History, load_seconds: float) -> str:
    """What a release costs the user, beside how little the pods work."""
    turns = {"session": history.session_seconds, "request": history.busy["mean_request_seconds"]}
    multiples = [
        f"{round(load_seconds / seconds, 1):,g} times a typical {name} ({duration(seconds)})"
        for name, seconds in turns.items()
        if seconds and load_seconds >= seconds
    ]
    at_most = "at most " * history.busy["from_metrics"]
    busy = f"A request is in flight {at_most}{history.utilization or 0:.0%} of the replayed time."
    return f"{busy} But a load of {duration(load_seconds)} is {' and '.join(multiples)}." if multiples else busy


def basis(history: History, load_seconds: float) -> list[str]:
    """What a replay from metrics rests on."""
    if not history.busy["from_metrics"]:
        return []
    found = [
        f"Estimated from the engine's gauge and token counters, which show each gap to within "
        f"{duration(history.busy['margin_seconds'])}. The saving errs on the low side."
    ]
    if history.assumes(load_seconds):
        found.append(
            f"No load was measured, so one is assumed to take {duration(load_seconds)}. "
            "The requests that arrive during it would wait too, and are not counted."
        )
    if history.busy["requests"] is None:
        found.append("The engine counts no requests, so the share that would wait is an upper bound.")
    return found


def doubts(history: History) -> list[str]:
    found = [history.caveat] if history.caveat else []
    source = "metrics" if history.busy["from_metrics"] else "request records"
    if history.is_thin:
        found.append(f"Limited data: only {counted(history.gap_count, 'gap')} to replay. Load more days of {source}.")
    if history.unknown_gaps:
        found.append(f"Left out: {counted(history.unknown_gaps, 'gap')} that {source} do not wholly cover.")
    return found


def _checked(timeout: float) -> float:
    steps = 10 if timeout < 10 else 1
    if not 0 <= timeout < math.inf or round(timeout * steps) / steps != timeout:
        raise Refused(f"{timeout:g} is not a usable time-out. Give whole seconds, 0 or more, or tenths under 10.")
    return int(timeout) if timeout == int(timeout) else timeout
