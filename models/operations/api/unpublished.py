"""Accepted pushes that are missing from the ledger, as a finding and as a reason not to close a month."""

from models.core import sql
from models.core.errors import Command, Message
from models.core.home import Folder
from models.core.names import some_of
from models.operations.api.database import select
from models.operations.api.inbox import queued
from models.published.snapshot import Snapshot
from models.reports.findings import Finding
from models.statements.readiness import BLOCKS, Check
from models.statements.reading import bounds_of

_LIST = Command("pushes", "See why, and retry or drop them, <how>.")


def push_findings(home: Folder) -> list[Finding]:
    if not (rows := [row for row in queued(home) if row["state"] == "set_aside"]):
        return []
    count, senders = sum(row["pushes"] for row in rows), some_of(sorted({row["token"] for row in rows}))
    message = f"Pushes from {senders} were accepted and then set aside ({count:,}), so their rows are in no figure."
    fix = Message(_LIST)
    return [Finding(code="set_aside_pushes", severity="warning", cost=None, message=message, fix=fix, cases=count)]


def push_checks(snapshot: Snapshot, month: str) -> list[Check]:
    """To follow `readiness.checklist`. Not cached with it, since the inbox changes while a snapshot does not."""
    start, end = map(str, bounds_of(snapshot, month))
    found = select(Folder(snapshot.root.parent), sql.text("operations/api/unpublished_between"), start=start, end=end)
    waiting, set_aside = found[0] if found else (0, 0)
    if not (waiting or set_aside):
        return []
    cause = f"Pushes for this month are not in the ledger: {set_aside:,} set aside and {waiting:,} waiting."
    remedy = _LIST if set_aside else Command("pushes publish", "Wait a minute, or publish them now <how>.")
    return [Check("Pushes", BLOCKS, None, Message(cause, remedy))]
