"""Acknowledging and muting. Marks are kept in the warehouse, so a backup has them and a rebuild leaves them."""

from datetime import date

from models.alerts.report import Alert, Status, alert_of, find
from models.core import sql
from models.core.days import now
from models.core.errors import Refused
from models.core.home import Home
from models.operations.access import require_admin
from models.operations.current import open_snapshot
from models.operations.writer import open_writer


def mark(home: Home, alert_id: str, status: Status, *, until: date | None = None, note: str | None = None) -> Alert:
    """`muted` also silences later alerts of the same kinds about the same thing, up to `until`. `open` undoes it."""
    require_admin(home)
    incident = find(open_snapshot(home), alert_id)
    if until and until < incident.day:
        raise Refused(
            f"The alert is of {incident.day}, so a mute until {until} would silence nothing. Give a later day."
        )
    kinds, costs = {*incident.kinds}, {"spend_jump", "unit_cost_jump"}
    with open_writer(home) as writer:
        with writer.transaction():
            sql.rows(
                writer.con,
                "operations/mark_alert",
                **incident.subject._asdict(),
                action=status,
                day=incident.day,
                kinds=sorted(
                    kinds | costs if kinds & costs else kinds
                ),  # which of the two leads depends on late verdicts
                until=until,
                note=note,
                now=now(),
                actor=home.actor,
            )
        return alert_of(writer.snapshot(), incident)
