"""Jobs in whole numbers: seconds from the first job's start, and the largest unit of GPU that fits all."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import TypeVar

Piece = tuple[int, int]
Placement = list[list[Piece]]
"""For each task, the start and end of each stretch in which it holds its GPUs."""
Time = TypeVar("Time")


@dataclass(frozen=True)
class Task:
    name: str
    size: int
    length: int
    """Start-up and run time, in one piece."""
    ready: int
    due: int
    split_cost: int | None = None
    """What each further piece adds: a checkpoint and another start-up. None if it cannot be split."""


def due_by(tasks: Sequence[Task], finish: int) -> list[Task]:
    return [replace(task, due=min(task.due, finish)) for task in tasks]


def unsplit(tasks: Sequence[Task]) -> list[Task]:
    return [replace(task, split_cost=None) for task in tasks]


def can_split(tasks: Sequence[Task]) -> bool:
    return any(task.split_cost is not None for task in tasks)


def demand(stretches: Iterable[tuple[Time, Time, float]]) -> dict[Time, float]:
    """The GPUs in use from each instant at which that changes."""
    steps: dict[Time, float] = {}
    for start, end, size in stretches:
        steps[start], steps[end] = steps.get(start, 0) + size, steps.get(end, 0) - size
    times = sorted(steps)  # type: ignore[type-var]
    levels = accumulate(steps[time] for time in times)
    return {time: round(level, 9) for time, level in zip(times, levels, strict=True)}


def peak_of(tasks: Sequence[Task], placement: Placement) -> int:
    held = ((*piece, task.size) for task, pieces in zip(tasks, placement, strict=True) for piece in pieces)
    return int(max(demand(held).values()))


def finish_of(placement: Placement) -> int:
    return max(pieces[-1][1] for pieces in placement)
