"""Closing a month stores its statement; reopening it keeps that statement on record."""

import json
from dataclasses import asdict

from models.core import sql
from models.core.days import now
from models.core.errors import Command, Flag, Message, Refused
from models.core.home import Home
from models.ledger.recipes import sections_read
from models.operations.api.unpublished import push_checks
from models.operations.audit_pack import keep_tables
from models.operations.writer import open_writer
from models.published.snapshot import Snapshot
from models.statements import months
from models.statements.invoice_warnings import total_warnings
from models.statements.readiness import blockers
from models.statements.reading import statement_of
from models.statements.statement import Statement

_STORED_SETTINGS = {
    *("currency", "timezone", "owners", "policy", "models"),
    *("services", "teams", "workloads", "clusters", "profiles", "operators", "finance"),
}
"""The settings that make a statement. Any other that a stage reads is stored too; the rest may hold secrets."""


def close(home: Home, month: str, *, force: bool = False, approved_digest: str | None = None) -> Statement:
    """`approved_digest` is that of the statement that was approved, if one was."""
    with open_writer(home) as writer:
        snapshot = writer.catch_up()
        statement = statement_of(snapshot, month)
        blocking = _check(snapshot, statement, force, approved_digest)
        for warning in total_warnings(snapshot, month):
            home.warn(Message("Warning:", warning))
        with writer.transaction(build_first=True):
            [stored] = sql.rows(
                writer.con,
                "statements/store",
                month=month,
                now=now(),
                actor=home.actor,
                is_forced=bool(blocking),
                digest=statement.digest(),
                terms=json.dumps(asdict(statement.terms)),
                settings=writer.settings.model_dump_json(include=_STORED_SETTINGS | sections_read(writer.settings)),
                bridge=json.dumps(statement.bridge, default=str),
            )
            lines = json.dumps([line._asdict() for line in statement.lines], default=str)
            writer.con.execute(sql.text("statements/store_lines"), {"id": stored["id"], "lines": lines})
            keep_tables(writer.con, snapshot, month, stored["id"])
        return statement_of(writer.snapshot(), month)


def reopen(home: Home, month: str, reason: str | None = None) -> Statement:
    """Returns the statement that is now superseded."""
    with open_writer(home) as writer:
        with writer.transaction(build_first=True):
            facts = {"month": month, "now": now(), "actor": home.actor, "reason": reason}
            reopened = sql.rows(writer.con, "statements/reopen", **facts)
            if not reopened:
                raise Refused(f"{month} is not closed, so it cannot be reopened. Nothing was changed.")
        return statement_of(writer.snapshot(), month, reopened[0]["id"])


def _check(snapshot: Snapshot, statement: Statement, force: bool, approved_digest: str | None) -> list[str]:
    month = statement.month
    if statement.closure:
        raise Refused(
            f"{month} is already closed. {statement.status_text} Late data becomes a correction automatically.",
            Command(f"reopen {month}", "To replace the statement, first reopen it <how>."),
        )
    if approved_digest not in (None, statement.digest()):
        raise Refused(f"The figures of {month} changed a moment ago. Review them, then close it again.")
    blocking = blockers(snapshot, month) + [check.detail for check in push_checks(snapshot, month)]
    if blocking and not force:
        raise Refused(
            f"{month} was not closed.",
            *blocking,
            "Load what is missing once the month is over.",
            Flag(
                "force",
                f"Or close it anyway <how>: later data then becomes a correction in {months.after(month)} or after.",
            ),
        )
    return blocking
