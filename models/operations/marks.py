"""Marks on alerts and recommendations. They are in the warehouse, so backups have them and rebuilds leave them."""

from datetime import date

from models.alerts.report import Alert, Status, alert_of, find
from models.core import sql
from models.core.days import now
from models.core.errors import Refused
from models.core.home import Home
from models.operations.access import require_admin
from models.operations.current import open_snapshot
from models.operations.writer import Writer, open_writer


def mark(home: Home, alert_id: str, status: Status, *, until: date | None = None, note: str | None = None) -> Alert:
    """`muted` also silences later alerts of the same kinds about the same thing, up to `until`. `open` undoes it."""
    require_admin(home)
    incident = find(open_snapshot(home), alert_id)
    if until and until < incident.day:
        raise Refused(
            f"The alert is from {incident.day}, so a mute until {until} would silence nothing. Give a later day."
        )
    kinds, costs = {*incident.kinds}, {"spend_jump", "unit_cost_jump"}
    with open_writer(home) as writer:
        with writer.transaction():
            # Late verdicts can change which of the two cost alerts leads, so both are marked.
            marked = sorted(kinds | costs if kinds & costs else kinds)
            add_mark(writer, status, incident.day, marked, **incident.subject._asdict(), until=until, note=note)
        return alert_of(writer.snapshot(), incident)


def add_mark(writer: Writer, action: str, day: date, kinds: list[str], **known: object) -> None:
    """Inside the writer's transaction. `known` has the topic, and any of the columns that may be empty."""
    empty = dict.fromkeys(("team", "service", "until", "note", "subject", "advice", "made_at", "load_id"))
    columns = empty | known | {"action": action, "day": day, "kinds": kinds}
    sql.rows(writer.con, "operations/mark", **columns, now=now(), actor=writer.home.actor)
