"""A greedy heuristic: place the tasks one by one, and move forward the one that does not fit."""

import math
import random
import time
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from models.planning.schedule.tasks import Piece, Placement, Task

_ROUNDS = 60


class _Usage:
    """The GPUs in use from each of `times` to the next."""

    def __init__(self) -> None:
        self.times, self.levels = [0], [0]

    def openings(self, task: Task, capacity: int) -> Iterator[Piece]:
        """The stretches between a task's two limits that have room for it."""
        times, levels, room = self.times, self.levels, capacity - task.size
        opened = None
        for index in range(bisect_right(times, task.ready) - 1, len(times)):
            if times[index] >= task.due:
                break
            if levels[index] > room:
                if opened is not None:
                    yield opened, times[index]
                opened = None
            elif opened is None:
                opened = max(times[index], task.ready)
        if opened is not None:
            yield opened, task.due

    def take(self, start: int, end: int, size: int) -> None:
        first = self._cut(start)
        for index in range(first, self._cut(end)):
            self.levels[index] += size

    def _cut(self, moment: int) -> int:
        index = bisect_right(self.times, moment)
        if self.times[index - 1] == moment:
            return index - 1
        self.times.insert(index, moment)
        self.levels.insert(index, self.levels[index - 1])
        return index


def pack(tasks: Sequence[Task], capacity: int, stop_at: float = math.inf) -> Placement | None:
    """A placement, or None if none was found, which proves nothing."""
    rng = random.Random(0)
    indexes = range(len(tasks))
    orders = [
        sorted(indexes, key=lambda i: (tasks[i].due, -tasks[i].size, -tasks[i].length)),
        sorted(indexes, key=lambda i: (tasks[i].due - tasks[i].length, -tasks[i].size)),
        sorted(indexes, key=lambda i: (-tasks[i].size, tasks[i].due - tasks[i].length)),
    ]
    for round_number in range(_ROUNDS * len(orders)):
        order = orders[round_number % len(orders)]
        placed = place(tasks, order, capacity)
        if len(placed) == len(tasks):
            return [placed[index] for index in indexes]
        if not placed or time.monotonic() > stop_at:
            break
        order.insert(rng.randrange(len(placed)), order.pop(len(placed)))
    return None


def place(tasks: Sequence[Task], order: Sequence[int], capacity: int) -> dict[int, list[Piece]]:
    """Each task as early as it fits, in this order, up to the first that does not."""
    usage, placed = _Usage(), {}
    for index in order:
        task = tasks[index]
        pieces = fill(task, usage.openings(task, capacity))
        if not pieces:
            break
        placed[index] = pieces
        for piece in pieces:
            usage.take(*piece, task.size)
    return placed


def fill(task: Task, openings: Iterator[Piece]) -> list[Piece]:
    """The task in the first opening that holds it whole, else split over the earliest ones, else nothing."""
    short = []
    for start, end in openings:
        if end - start >= task.length:
            return [(start, start + task.length)]
        short.append((start, end))
    if task.split_cost is None:
        return []
    pieces: list[Piece] = []
    left = task.length
    for start, end in short:
        if end - start >= left:
            return [*pieces, (start, start + left)]
        if end - start > task.split_cost:
            pieces.append((start, end))
            left -= end - start - task.split_cost
    return []
