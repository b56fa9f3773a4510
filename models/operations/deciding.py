"""Accepting a recommendation, dismissing it, undoing either, and redoing it."""

from dataclasses import replace
from datetime import datetime

from models.core.days import DAY, day_of, now
from models.core.errors import Command, Refused
from models.core.filters import EVERYTHING, Filters
from models.core.home import Home
from models.operations.marks import add_mark
from models.operations.writer import Writer, open_writer
from models.planning.decisions import TOPIC, Advice, Decision, decisions, reopened
from models.planning.recommendations import find
from models.warehouse import loads
from models.warehouse.batch import Batch


def accept(
    home: Home, advice_id: str, made_at: datetime | None = None, note: str | None = None, filters: Filters = EVERYTHING
) -> Advice:
    """`made_at` (UTC) is when the change was or will be made. One made earlier is looked up as it stood then."""
    made_at = made_at or now().replace(microsecond=0)
    if made_at > now() + 31 * DAY:
        raise Refused(f"{made_at:%Y-%m-%d} is over a month ahead. Accept it when the change is made.")
    with open_writer(home) as writer:
        day, today = (day_of(moment, writer.settings.zone) for moment in (made_at, now()))
        at_that_time = [replace(filters, first_day=None, last_day=day - DAY)] if day < today else []
        advice = find(writer.catch_up(), advice_id, [*at_that_time, filters])
        with writer.transaction():
            record_acceptance(writer, advice, made_at, note)
        return advice


def record_acceptance(writer: Writer, advice: Advice, made_at: datetime, note: str | None) -> None:
    """Inside the writer's transaction."""
    import pyarrow as pa

    rows = [{"time": made_at, "service": service, "what": advice.action, "note": note} for service in advice.services]
    receipt = writer.add(Batch("changes", pa.Table.from_pylist(rows), f"Accepted {advice.id}"))
    _mark(writer, "accepted", advice, note, made_at=made_at, load_id=receipt.id)


def dismiss(home: Home, advice_id: str, reason: str, filters: Filters = EVERYTHING) -> Advice:
    if not reason.strip():
        raise Refused("Give a reason for dismissing it, so that nobody has to investigate it again.")
    with open_writer(home) as writer:
        advice = find(writer.catch_up(), advice_id, [filters])
        with writer.transaction():
            _mark(writer, "dismissed", advice, reason)
        return advice


def reopen(home: Home, advice_id: str) -> Decision:
    """Undoes the latest decision on it, and any change that it logged."""
    with open_writer(home) as writer:
        if not (matching := [one for one in decisions(writer.catch_up()) if one.id == advice_id]):
            raise Refused(
                f"{advice_id} is neither accepted nor dismissed.", Command("plan savings", "List the decisions <how>.")
            )
        decision = matching[-1]
        with writer.transaction():
            if decision.load_id:
                loads.withdraw(writer.con, decision.load_id, home.actor, writer.settings.timezone)
            else:
                _mark(writer, "open", decision, None)
        return decision


def restore(home: Home, advice_id: str) -> Decision:
    """Makes a reopened decision again, with its time and note, even if the planners no longer recommend it."""
    with open_writer(home) as writer:
        decision = next((one for one in reopened(writer.catch_up()) if one.id == advice_id), None)
        if not decision:
            raise Refused(f"{advice_id} was not reopened, so there is nothing to restore.")
        with writer.transaction():
            if decision.status == "accepted":
                record_acceptance(writer, decision, decision.made_at, decision.note)
            else:
                _mark(writer, "dismissed", decision, decision.note, made_at=decision.made_at)
        return decision


def _mark(writer: Writer, action: str, advice: Advice, note: str | None, **more: object) -> None:
    add_mark(
        writer,
        action,
        day_of(now(), writer.settings.zone),
        [advice.planner],
        topic=TOPIC,
        team=advice.team,
        note=(note or "").strip() or None,
        subject=advice.id,
        advice=advice.model_dump_json(include={*Advice.model_fields}),
        **more,
    )
