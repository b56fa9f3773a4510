"""Which pushes may share a load.

A load of requests covers all the hours from its first row to its last. So only pushes whose hours touch are put
together: one late row must not make the week between look as if it had been listened to.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from models.operations.api.inbox import Push

_IDENTITY = {"outcomes": "task_id", "holds": "hold_id", "requests": "request_id"}
KINDS = tuple(_IDENTITY)


@dataclass
class _Group:
    sender: object
    first: int
    last: int
    pushes: list[Push] = field(default_factory=list)


def grouped(pushes: Sequence[Push]) -> list[list[Push]]:
    """In the order in which to load them. A later word on a task, hold or request never goes before an earlier one."""
    groups: list[_Group] = []
    last_group_of: dict[tuple[str, str], int] = {}
    for push in pushes:
        sender, (first, last) = (push.token, push.teams, push.kind), _hours(push)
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


def _hours(push: Push) -> tuple[int, int]:
    """The numbers of its first and last hour. What the other kinds cover does not depend on their loads."""
    if push.kind != "requests":
        return 0, 0
    times = [datetime.fromisoformat(row[edge]) for row in push.rows for edge in ("start", "end")]
    first, last = ((moment - datetime.min) // timedelta(hours=1) for moment in (min(times), max(times)))
    return first, last
