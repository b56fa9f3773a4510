"""Stagger jobs: the lowest peak that meets every deadline, or the earliest finish on N GPUs."""

import math
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NotRequired, TypedDict

from models.core.errors import Command, Refused
from models.core.filters import Filters
from models.core.names import counted
from models.planning.common import CASH_CAVEAT, MONTH_HOURS, billed_months
from models.planning.schedule.search import Conflict, earliest_finish, lowest_peak
from models.planning.schedule.tasks import Placement, Task, demand
from models.published.snapshot import Snapshot
from models.reports.prices.unset import priced_only

TIME_LIMIT_S = 4.0
ASSUMPTIONS = (
    "GPUs are interchangeable, and a job holds all its GPUs through start-up, run and checkpoint.",
    "An interruptible job is split only where that helps. Each split adds a checkpoint and a start-up.",
    "The baseline starts every job as soon as it is ready. Staggering lowers the peak, not the GPU-hours.",
    CASH_CAVEAT,
)
_SECOND = timedelta(seconds=1)
_MARK = timedelta(minutes=5)
_MILLIONTHS = 1_000_000


class Job(TypedDict):
    job_id: str
    gpus: float
    runtime_minutes: float
    earliest_start: datetime
    deadline: datetime
    team: NotRequired[str | None]
    interruptible: NotRequired[bool]
    startup_minutes: NotRequired[float]
    checkpoint_minutes: NotRequired[float]


class Slot(TypedDict):
    job_id: str
    start: datetime
    end: datetime
    gpus: float
    part: int
    parts: int
    team: str | None
    deadline: datetime


class _Prices(TypedDict):
    hourly_rate: float | None
    idle_cost: float | None


@dataclass(frozen=True)
class Timetable:
    rows: list[Slot]
    """One row per job, or per part of one that is split."""

    @property
    def demand(self) -> dict[datetime, float]:
        return demand((row["start"], row["end"], row["gpus"]) for row in self.rows)

    @property
    def peak(self) -> float:
        return float(max(self.demand.values()))

    @property
    def finish(self) -> datetime:
        return max(datetime.min, *(row["end"] for row in self.rows))

    @property
    def gpu_hours(self) -> float:
        return float(sum(row["gpus"] * (row["end"] - row["start"]).total_seconds() for row in self.rows) / 3600)


@dataclass(frozen=True)
class Schedule:
    before: Timetable
    after: Timetable
    is_proven: bool
    verdict: str

    @property
    def span(self) -> tuple[datetime, datetime]:
        """The time to chart: both timetables, and the deadlines unless they are far off."""
        start, end = self.before.rows[0]["start"], self.after.finish
        end = min(max(row["deadline"] for row in self.after.rows), end + 2 * (end - start))
        return start, end + (end - start) / 50

    @property
    def longest_delay_s(self) -> float:
        """The most by which any job ends later than it would have."""
        ends = {row["job_id"]: row["end"] for row in self.before.rows}
        return float(max((row["end"] - ends[row["job_id"]]).total_seconds() for row in self.after.rows))


def jobs(snapshot: Snapshot, filters: Filters) -> list[Job]:
    return snapshot.read(Job, "planning/jobs", filters)


def coming_and_past(snapshot: Snapshot, filters: Filters, moment: datetime) -> tuple[list[Job], list[Job]]:
    """The jobs that can still start, whatever the period; and the others that became ready in it.

    One that is ready already starts no sooner than the next five-minute mark.
    """
    soonest = datetime.min + math.ceil((moment - datetime.min) / _MARK) * _MARK
    coming: list[Job] = []
    for job in jobs(snapshot, Filters(teams=filters.teams)):
        if job["earliest_start"] >= moment:
            coming.append(job)
        elif soonest + _with_startup(job, job["runtime_minutes"]) * _SECOND <= job["deadline"]:
            coming.append({**job, "earliest_start": soonest})
    names = {job["job_id"] for job in coming}
    return coming, [job for job in jobs(snapshot, filters) if job["job_id"] not in names]


def schedule(
    jobs: Sequence[Job], gpus: float | None = None, time_limit_s: float = TIME_LIMIT_S, *, quick: bool = False
) -> Schedule:
    """The lowest peak, or with `gpus` the earliest finish. `quick` looks for the peak without the solver."""
    if not jobs:
        raise Refused("There are no jobs to schedule.", Command("load jobs FILE", "Load some <how>."))
    if not (0 < time_limit_s < math.inf and (gpus is None or 0 < gpus < math.inf)):
        raise Refused("The number of GPUs and the time limit must be above 0.")
    stop_at = time.monotonic() + time_limit_s
    origin = min(job["earliest_start"] for job in jobs).replace(microsecond=0)
    unit = math.gcd(*(_millionths(job["gpus"]) for job in jobs))
    tasks = _tasks(jobs, origin, unit)
    if gpus is None:
        best = lowest_peak(tasks, stop_at, use_solver=not quick)
        proof = "no schedule has a lower peak"
        bound = f"no schedule can need fewer than {counted(best.bound * unit / _MILLIONTHS, 'GPU')}"
    else:
        if large := [job["job_id"] for job in jobs if _millionths(job["gpus"]) > _millionths(gpus)]:
            raise Refused(f"Too large for {counted(gpus, 'GPU')} even alone: {_listed(large)}. Allow more GPUs.")
        try:
            best = earliest_finish(tasks, _millionths(gpus) // unit, stop_at)
        except Conflict as conflict:
            raise _refusal(conflict, gpus) from None
        proof = f"no schedule on {counted(gpus, 'GPU')} finishes sooner"
        bound = f"no schedule can finish more than {(best.value - best.bound) / 60:,.1f} minutes sooner"
    is_proven = best.value <= best.bound
    return Schedule(
        _timetable(jobs, origin, [[(task.ready, task.ready + task.length)] for task in tasks]),
        _timetable(jobs, origin, best.placement),
        is_proven,
        f"Proven best: {proof}." if is_proven else f"Valid, but not proven best: {bound}.",
    )


def cached_schedule(
    snapshot: Snapshot, jobs: Sequence[Job], gpus: float | None = None, limit_s: float | None = None, *, quick: bool
) -> Schedule:
    """A search that times out is not repeatable, so a recommendation and its evidence must share one."""
    if limit_s is None:
        # Packing a few jobs ends long before its limit, so their answer is the same on a busy machine.
        limit_s = TIME_LIMIT_S if not quick else 2 if len(jobs) <= 20 else 0.1
    key = (__name__, repr(jobs), gpus, limit_s, quick)
    return snapshot.cache.get_or_compute(key, lambda: schedule(jobs, gpus, limit_s, quick=quick))


def monthly_saving(snapshot: Snapshot, filters: Filters, plan: Schedule) -> float | None:
    """The price of the GPUs that the lower peak frees, if they are kept all month for it.

    The jobs' own GPU-hours stay, so the saving can only come out of the idle GPU cost, and is capped by it.
    """
    if (priced := priced_only(snapshot, filters)) is None:
        return None
    [prices] = snapshot.read(_Prices, "planning/gpu_prices", priced)
    given = snapshot.settings.planning.gpu_hourly_rate
    rate = prices["hourly_rate"] if given is None else given
    if rate is None or prices["idle_cost"] is None:
        return None
    idle = prices["idle_cost"] / max(billed_months(snapshot, priced).values())
    return float(max(min((plan.before.peak - plan.after.peak) * rate * MONTH_HOURS, idle), 0))


def _tasks(jobs: Sequence[Job], origin: datetime, unit: int) -> list[Task]:
    readies = [math.ceil((job["earliest_start"] - origin) / _SECOND) for job in jobs]
    lengths = [max(_with_startup(job, job["runtime_minutes"]), 1) for job in jobs]
    horizon = max(readies) + sum(lengths)  # by then all could have run in turn
    tasks = [
        Task(
            job["job_id"],
            _millionths(job["gpus"]) // unit,
            length,
            ready,
            min((job["deadline"] - origin) // _SECOND, horizon),
            _with_startup(job, job.get("checkpoint_minutes") or 0) if job.get("interruptible") else None,
        )
        for job, ready, length in zip(jobs, readies, lengths, strict=True)
    ]
    if late := [task.name for task in tasks if task.ready + task.length > task.due]:
        raise Refused(
            f"Start-up and run time do not fit between earliest_start and deadline for {_listed(late)}, "
            "on any number of GPUs. Move the deadline and load the jobs again."
        )
    return tasks


def _timetable(jobs: Sequence[Job], origin: datetime, placement: Placement) -> Timetable:
    rows: list[Slot] = [
        {
            "job_id": job["job_id"],
            "start": origin + start * _SECOND,
            "end": origin + end * _SECOND,
            "gpus": int(job["gpus"]) if job["gpus"] % 1 == 0 else job["gpus"],
            "part": part,
            "parts": len(pieces),
            "team": job.get("team"),
            "deadline": job["deadline"],
        }
        for job, pieces in zip(jobs, placement, strict=True)
        for part, (start, end) in enumerate(pieces, 1)
    ]
    return Timetable(sorted(rows, key=lambda row: (row["start"], row["job_id"])))


def _refusal(conflict: Conflict, gpus: float) -> Refused:
    names, room = _listed(task.name for task in conflict.tasks), counted(gpus, "GPU")
    fix = "Allow more GPUs or move a deadline; with no limit on GPUs, the lowest peak is found."
    if conflict.is_proven:
        return Refused(f"These jobs cannot all meet their deadlines on {room}: {names}. {fix}")
    return Refused(f"No schedule on {room} was found, though one may exist. These jobs conflict: {names}. {fix}")


def _with_startup(job: Job, minutes: float) -> int:
    """In seconds."""
    return math.ceil(round(((job.get("startup_minutes") or 0) + minutes) * 60, 3))


def _millionths(gpus: float) -> int:
    return max(round(gpus * _MILLIONTHS), 1)


def _listed(names: Iterable[str]) -> str:
    return ", ".join(sorted(names))
