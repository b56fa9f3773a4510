"""Asks HiGHS whether the tasks fit: a time-indexed integer program over the instants worth starting at."""

import time
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate

import highspy

from models.planning.schedule.packing import fill, place
from models.planning.schedule.tasks import Piece, Placement, Task, can_split, peak_of

_MAX_CHOICES = 12_000
"""Tasks times instants. HiGHS overruns a short time limit on more."""


@dataclass
class _Program:
    variables: list[tuple[float, float, int]] = field(default_factory=list)
    rows: list[tuple[float, float, dict[int, float]]] = field(default_factory=list)

    def variable(self, upper_bound: float = 1, *, cost: float = 0, is_integer: bool = True) -> int:
        self.variables.append((upper_bound, cost, int(is_integer)))
        return len(self.variables) - 1

    def solve(self, seconds: float) -> tuple[list[float] | None, bool]:
        """The variables' values if any were found, and whether there can be none."""
        solver, count = highspy.Highs(), len(self.variables)
        options = {"output_flag": False, "time_limit": float(seconds), "mip_rel_gap": 0.2, "presolve": "off"}
        for name, value in options.items():
            solver.setOptionValue(name, value)
        upper_bounds, costs, is_integer = zip(*self.variables, strict=True)
        solver.addVars(count, [0.0] * count, upper_bounds)
        solver.changeColsCost(count, list(range(count)), costs)
        solver.changeColsIntegrality(count, list(range(count)), is_integer)
        lows, highs, terms = zip(*self.rows, strict=True)
        starts = [0, *accumulate(map(len, terms))]
        columns, weights = [c for row in terms for c in row], [w for row in terms for w in row.values()]
        solver.addRows(len(terms), lows, highs, starts[-1], starts[:-1], columns, weights)
        solver.run()
        if solver.getInfo().primal_solution_status == highspy.SolutionStatus.kSolutionStatusFeasible:
            return list(solver.getSolution().col_value), False
        return None, solver.getModelStatus() == highspy.HighsModelStatus.kInfeasible


def solve(tasks: Sequence[Task], capacity: int, stop_at: float) -> tuple[Placement | None, bool]:
    """A placement if one was found, and whether it is proven that there is none."""
    if any(task.ready + task.length > task.due for task in tasks):
        return None, True
    if time.monotonic() >= stop_at:
        return None, False
    instants, is_complete = _instants(tasks)
    program = _Program()
    # The use from each instant on is the use before it, plus what starts, less what ends.
    use = [program.variable(capacity, is_integer=False) for _ in instants]
    changes: list[dict[int, float]] = [{now: -1} | ({use[i - 1]: 1} if i else {}) for i, now in enumerate(use)]
    choices = [(_unsplit if task.split_cost is None else _split)(program, task, instants) for task in tasks]
    for task, options in zip(tasks, choices, strict=True):
        for variable, (start, end) in options.items():
            changes[bisect_left(instants, start)][variable] = task.size
            if (after := bisect_left(instants, end)) < len(instants):
                changes[after][variable] = -task.size
    program.rows += [(0, 0, terms) for terms in changes]

    values, is_impossible = program.solve(max(stop_at - time.monotonic(), 0.01))
    if values is None:
        return None, is_impossible and is_complete
    taken = [[piece for variable, piece in options.items() if values[variable] > 0.5] for options in choices]
    placement = [fill(task, iter(_joined(pieces))) for task, pieces in zip(tasks, taken, strict=True)]
    # The solver works to a tolerance, so its answer is checked in whole numbers.
    if not all(placement) or peak_of(tasks, placement) > capacity:
        return None, False
    if not can_split(tasks):
        earliest = place(tasks, sorted(range(len(tasks)), key=placement.__getitem__), capacity)
        placement = [earliest[index] for index in range(len(tasks))]
    return placement, False


def _instants(tasks: Sequence[Task]) -> tuple[list[int], bool]:
    """The instants at which a task may start, and whether a best schedule needs no others.

    An unsplit task can be moved earlier until it starts when it is ready or when another ends.
    """
    most, last = max(_MAX_CHOICES // len(tasks), 20), max(task.due for task in tasks)
    limits = {task.ready for task in tasks}
    if can_split(tasks):
        limits |= {moment for task in tasks for moment in (task.due, task.due - task.length)}
    found = set(limits)
    for task in tasks:
        found |= {moment + task.length for moment in found if moment + task.length <= last}
        if len(found) > most:
            return sorted(limits | {*range(0, last, -(-last // min(most, 200)))}), False
    return sorted(found), not can_split(tasks)


def _unsplit(program: _Program, task: Task, instants: list[int]) -> dict[int, Piece]:
    starts = instants[bisect_left(instants, task.ready) : bisect_right(instants, task.due - task.length)]
    options = {program.variable(): (start, start + task.length) for start in starts}
    program.rows.append((1, 1, dict.fromkeys(options, 1)))
    return options


def _split(program: _Program, task: Task, instants: list[int]) -> dict[int, Piece]:
    """The task runs or not between each two instants, and every piece that it begins costs it time."""
    split_cost, options = task.split_cost or 0, {}
    work: dict[int, float] = {}
    previous: dict[int, float] = {}
    for index in range(bisect_left(instants, task.ready), bisect_left(instants, task.due)):
        runs, begins = program.variable(), program.variable(cost=1, is_integer=False)
        options[runs] = instants[index], instants[index + 1]
        work |= {runs: float(instants[index + 1] - instants[index]), begins: -float(split_cost)}
        program.rows.append((0, highspy.kHighsInf, {begins: 1, runs: -1} | previous))
        previous = {runs: 1}
    program.rows.append((task.length - split_cost, highspy.kHighsInf, work))
    return options


def _joined(pieces: list[Piece]) -> list[Piece]:
    joined: list[Piece] = []
    for start, end in pieces:
        joined.append((joined.pop()[0] if joined and joined[-1][1] == start else start, end))
    return joined
