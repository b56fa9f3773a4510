"""Searches for the best schedule: a greedy heuristic finds good ones, and the solver improves or proves them."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from models.planning.schedule.bounds import finish_lower_bound, peak_lower_bound
from models.planning.schedule.packing import pack
from models.planning.schedule.tasks import Placement, Task, can_split, due_by, finish_of, peak_of, unsplit


@dataclass
class Best:
    placement: Placement
    value: int
    """The peak, or the finish."""
    bound: int
    """No schedule does better than this."""


@dataclass
class Conflict(Exception):
    tasks: list[Task]
    is_proven: bool


def lowest_peak(tasks: Sequence[Task], stop_at: float, *, use_solver: bool = True) -> Best:
    at_once = [[(task.ready, task.ready + task.length)] for task in tasks]
    best = Best(at_once, peak_of(tasks, at_once), peak_lower_bound(tasks)[0])
    _improve(best, tasks, lambda some, peak: (some, peak), lambda found: peak_of(tasks, found), stop_at, 1, use_solver)
    return best


def earliest_finish(tasks: Sequence[Task], capacity: int, stop_at: float) -> Best:
    needed, crowd = peak_lower_bound(tasks)
    if needed > capacity:
        raise Conflict(_minimal_conflict(crowd, capacity, stop_at, is_proven=True), is_proven=True)
    placement, is_impossible = _fit(tasks, capacity, stop_at - (stop_at - time.monotonic()) / 4)
    if placement is None:
        raise Conflict(_minimal_conflict(tasks, capacity, stop_at, is_proven=is_impossible), is_impossible)
    best = Best(placement, finish_of(placement), finish_lower_bound(tasks, capacity))
    # Unsplit tasks end on a multiple of whatever divides all their lengths and ready times.
    step = 1 if can_split(tasks) else math.gcd(*(n for task in tasks for n in (task.ready, task.length)))
    best.bound = -(-best.bound // step) * step
    _improve(best, tasks, lambda some, end: (due_by(some, end), capacity), finish_of, stop_at, step, use_solver=True)
    return best


def _improve(
    best: Best,
    tasks: Sequence[Task],
    problem: Callable[[Sequence[Task], int], tuple[Sequence[Task], int]],
    value_of: Callable[[Placement], int],
    stop_at: float,
    step: int,
    use_solver: bool,
) -> None:
    """Bisects between the bound and the best so far. Splits come last, so they stay only if they help."""
    variants = [unsplit(tasks), list(tasks)] if can_split(tasks) else [list(tasks)]
    attempts = (_pack, _solve) if use_solver else (_pack,)
    phases = [(variant, attempt) for variant in variants for attempt in attempts]
    for number, (variant, attempt) in enumerate(phases):
        phase_end = time.monotonic() + (stop_at - time.monotonic()) / (len(phases) - number)
        low = best.bound
        # Packing's best is often the best, and then one failure just under it is the whole proof.
        first_targets = [best.value - step, low] if attempt is _solve else []
        while low < best.value and (attempt is _pack or time.monotonic() < phase_end):
            is_first = len(first_targets) == 2
            target = first_targets.pop(0) if first_targets else low + (best.value - low) // step // 2 * step
            until = phase_end if is_first else (time.monotonic() + phase_end) / 2
            found, is_impossible = attempt(*problem(variant, target), until)
            if found:
                best.placement, best.value = found, value_of(found)
                continue
            low = target + step
            if is_impossible and variant is variants[-1]:
                best.bound = low


def _pack(tasks: Sequence[Task], capacity: int, stop_at: float) -> tuple[Placement | None, bool]:
    """Like `_solve`: a placement, and whether it is proven that there is none."""
    return pack(tasks, capacity, stop_at), False


def _solve(tasks: Sequence[Task], capacity: int, stop_at: float) -> tuple[Placement | None, bool]:
    from models.planning.schedule.solver import solve  # HiGHS is slow to import, and often not needed

    return solve(tasks, capacity, stop_at)


def _fit(tasks: Sequence[Task], capacity: int, stop_at: float) -> tuple[Placement | None, bool]:
    for variant in (unsplit(tasks), tasks) if can_split(tasks) else (tasks,):
        if found := pack(variant, capacity, time.monotonic() + (stop_at - time.monotonic()) / 3):
            return found, False
    return _solve(tasks, capacity, stop_at)


def _minimal_conflict(tasks: Sequence[Task], capacity: int, stop_at: float, *, is_proven: bool) -> list[Task]:
    """Drops, while there is time, each task without which the rest still do not fit."""
    kept = list(tasks)
    for task in reversed(tasks):
        rest = [other for other in kept if other is not task]
        if not rest or time.monotonic() > stop_at:
            break
        if peak_lower_bound(rest)[0] > capacity:
            kept = rest
            continue
        found, is_impossible = _fit(rest, capacity, time.monotonic() + (stop_at - time.monotonic()) / 3)
        if is_impossible or not (found or is_proven):
            kept = rest
    return kept
