"""Which pushed spans are stored. An exporter never resends what is refused, so each span is judged by itself."""

from functools import cache

from models.core import sql
from models.core.errors import Refused
from models.core.names import some_of
from models.core.sql import Connection
from models.operations.access import Forbidden, require_own_services
from models.operations.api.inbox import Record
from models.operations.api.limits import row_checker
from models.operations.api.rights import TARGET, check_target
from models.published.snapshot import Snapshot
from models.warehouse.spans import BadTraces

_CALLS = ("call", "gateway", "engine")


def screen(snapshot: Snapshot, rows: list[Record]) -> tuple[list[Record], list[Refused]]:
    """The rows that the snapshot's teams may send, and an error for each of the others."""
    check_limits, kept, errors = row_checker(snapshot, "requests"), [], []
    forbidden = cache(lambda cells: _forbidden(snapshot, dict(cells)))
    for row in rows:
        try:
            if "reason" in row:
                raise Refused(f"Span {row.get('span_id', 'without an id')[:32]}: {row['reason']}.")
            check_limits(row, f"Span {row['span_id']}")
        except Refused as refusal:
            errors.append(refusal)
            continue
        if snapshot.teams is None:
            kept.append(row)
        elif error := forbidden(tuple(_as_request(row).items())):
            errors.append(error)
        elif row.get("handled_as") == "health_check":  # it would move the cost to the pod's owner
            kept.append({name: cell for name, cell in row.items() if name != "handled_as"})
        else:
            kept.append(row)
    return kept, errors


def _as_request(span: Record) -> Record:
    """Only what decides a team's rights, so that most spans of an export share one check."""
    row: Record = {name: span[name] for name in ("team", "service") if name in span}
    if span.get("role") in _CALLS or "input_tokens" in span or "cost" in span:
        providers = () if span.get("provider") == "ours" else ("provider", "fallback_provider")
        row |= {"model": span["response_model"]} if "response_model" in span else {}
        row |= {name: span[name] for name in (*TARGET, *providers) if name in span}
        row |= {"start": span["start"][:19], "end": span["end"][:19], "cost": span.get("cost", "")[:1]}
    return row


def check_calls(con: Connection, snapshot: Snapshot, load_id: int) -> None:
    """A call combines the values of several spans, so a team's rights are checked again on what its load gave."""
    faults: dict[str, str] = {}
    for found in sql.rows(con, "operations/api/sent_calls", load_id=load_id):
        traces = found.pop("traces")
        if error := _forbidden(snapshot, {name: str(cell) for name, cell in found.items() if cell is not None}):
            faults |= dict.fromkeys(traces, f"has a call that is not allowed. {error}")
    if faults:
        raise BadTraces(faults, "A push")


def _forbidden(snapshot: Snapshot, row: Record) -> Refused | None:
    settings, teams = snapshot.settings, snapshot.teams or frozenset()
    try:
        if "service" in row:
            require_own_services(snapshot, {row["service"]}, "There are spans")
        payer = row.get("team") or settings.service(row.get("service", "")).team or (len(teams) == 1 and min(teams))
        if not payer or settings.team_key(payer) not in teams:
            raise Forbidden(f"A span's attribute team must be among this token's: {some_of(sorted(teams))}.")
        if row.get("cost", "").startswith("-"):
            raise Forbidden("A negative cost needs an admin's token.")
        if row.keys() & {"pod", "workload", "model"}:
            check_target(snapshot, "requests", row, "A span")
    except Forbidden as error:
        return error
    return None
