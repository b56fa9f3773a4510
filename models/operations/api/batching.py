"""Which pushes may share a load: those of one token and kind."""

from collections.abc import Sequence

from models.operations.api.inbox import Push

_ID_COLUMNS = {"outcomes": "task_id", "holds": "hold_id", "requests": "request_id"}
KINDS = tuple(_ID_COLUMNS)
"""Those that are pushed as rows. OTLP adds the kind `spans`, whose order does not matter."""


def grouped(pushes: Sequence[Push]) -> list[list[Push]]:
    """In the order in which to load them, which keeps updates to one id in order."""
    groups: list[list[Push]] = []
    group_of_sender: dict[object, int] = {}
    group_of_id: dict[tuple[str, str], int] = {}
    for push in pushes:
        sender = push.token, push.teams, push.kind
        ids = {(push.kind, value) for row in push.rows if (value := row.get(_ID_COLUMNS.get(push.kind, "")))}
        if group_of_sender.get(sender, -1) < max((group_of_id.get(one, 0) for one in ids), default=0):
            group_of_sender[sender] = len(groups)
            groups.append([])
        groups[group_of_sender[sender]].append(push)
        group_of_id |= dict.fromkeys(ids, group_of_sender[sender])
    return groups
