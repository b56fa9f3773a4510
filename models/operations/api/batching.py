"""Which pushes may share a load.

A load covers all the time from its first row to its last. So only pushes whose hours or days touch are put together:
one late row must not make the week between look as if it had been listened to.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from models.core.days import day_of
from models.operations.api.inbox import Push

_IDENTITY = {"outcomes": "task_id", "holds": "hold_id", "requests": "request_id"}
KINDS = tuple(_IDENTITY)


@dataclass
class _Group:
    sender: object
    first: int
    last: int
    pushes: list[Push] = field(default_factory=list)


def grouped(pushes: Sequence[Push], zone: ZoneInfo) -> list[list[Push]]:
    """In the order in which to load them. A later word on a task, hold or request never goes before an earlier one."""
    groups: list[_Group] = []
    last_group_of: dict[tuple[str, str], int] = {}
    for push in pushes:
        sender, (first, last) = (push.token, push.teams, push.kind), _periods(push, zone)
        names = {(push.kind, name) for row in push.rows if (name := row.get(_IDENTITY[push.kind]))}
        for position in range(max((last_group_of.get(name, 0) for name in names), default=0), len(groups)):
            group = groups[position]
            if group.sender == sender and first <= group.last + 1 and last >= group.first - 1:
                break
        else:
            position, group = len(groups), _Group(sender, first, last)
            groups.append(group)
        group.first, group.last = min(group.first, first), max(group.last, last)
        group.pushes.append(push)
        last_group_of |= dict.fromkeys(names, position)
    return [group.pushes for group in groups]


def _periods(push: Push, zone: ZoneInfo) -> tuple[int, int]:
    """The numbers of its first and last day, or for requests hour. Holds cover nothing."""
    if push.kind == "holds":
        return 0, 0
    if push.kind == "outcomes":
        times = [datetime.fromisoformat(row.get("finished_at") or row["started_at"]) for row in push.rows]
        return day_of(min(times), zone).toordinal(), day_of(max(times), zone).toordinal()
    times = [datetime.fromisoformat(row[edge]) for row in push.rows for edge in ("start", "end")]
    first, last = ((moment - datetime.min) // timedelta(hours=1) for moment in (min(times), max(times)))
    return first, last
