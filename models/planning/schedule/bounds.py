"""Lower bounds for any schedule, from the work that must fall inside a time interval."""

from collections.abc import Sequence

import numpy as np

from models.planning.schedule.tasks import Task

_MAX_EDGES = 150
"""Any choice of intervals gives a valid bound; more of them only give a tighter one."""


def peak_lower_bound(tasks: Sequence[Task]) -> tuple[int, list[Task]]:
    """The GPUs needed in the busiest interval, and the tasks in it, largest first."""
    size, length, ready, due = np.array([(t.size, t.length, t.ready, t.due) for t in tasks], dtype=float).T
    is_split = np.array([task.split_cost is not None for task in tasks])
    largest = max(tasks, key=lambda task: task.size)
    bound, culprits = largest.size, [largest]
    all_ends = _downsampled(np.r_[due, ready + length])
    for start in _downsampled(np.r_[ready, due - length]):
        ends = all_ends[all_ends > start, None]
        before, after = np.maximum(start - ready, 0), np.maximum(due - ends, 0)
        outside = np.where(is_split, before + after, np.maximum(before, after))
        work = size * np.clip(length - outside, 0, ends - start)
        needs = np.ceil(work.sum(axis=1) / (ends[:, 0] - start) - 1e-9)
        if needs.size and needs.max() > bound:
            bound, worst = int(needs.max()), work[needs.argmax()]
            culprits = [tasks[index] for index in np.argsort(-worst, kind="stable") if worst[index]]
    return bound, culprits


def finish_lower_bound(tasks: Sequence[Task], capacity: int) -> int:
    bound = max(task.ready + task.length for task in tasks)
    work = alone = 0
    for task in sorted(tasks, key=lambda task: -task.ready):
        work += task.size * task.length
        alone += task.length if 2 * task.size > capacity else 0  # no two of these run together
        bound = max(bound, task.ready + max(-(-work // capacity), alone))
    return bound


def _downsampled(times: np.ndarray) -> np.ndarray:
    times = np.unique(times)
    return np.unique(np.r_[times[:: -(-len(times) // _MAX_EDGES)], times[-1]])
