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
from models.operations.api.workloads import access_to_target
from models.published.snapshot import Snapshot
from models.warehouse.spans import BadTraces

_CALLS = ("call", "gateway", "engine")


def filter_spans(snapshot: Snapshot, rows: list[Record]) -> tuple[list[Record], list[Refused]]:
    """The rows that the snapshot's teams may send, and an error for each of the others."""
    check_limits, kept, errors = row_checker(snapshot, "requests"), [], []
    forbidden = cache(lambda cells: _forbidden(snapshot, dict(cells)))
    owns = cache(lambda cells: access_to_target(snapshot, "requests", dict(cells)) == "owner")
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
        else:
            # A pod's owner pays for a health check, and a hosted call can take its service from the caller's pod.
            dropped = {"handled_as"} if row.get("handled_as") == "health_check" else set()
            if "caller_pod" in row and not owns(tuple(_caller(row).items())):
                dropped |= {"caller_pod", "caller_namespace"}
            kept.append({name: cell for name, cell in row.items() if name not in dropped} if dropped else row)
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


def _caller(span: Record) -> Record:
    place = {name: span[f"caller_{name}"] for name in ("pod", "namespace") if f"caller_{name}" in span}
    return place | dict.fromkeys(("start", "end"), span["start"][:16])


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
        if row.keys() & {"pod", "workload"}:  # even a hosted call can take its service from there
            check_target(snapshot, "requests", {name: row[name] for name in row.keys() - {"provider"}}, "A span")
        elif "model" in row:
            check_target(snapshot, "requests", row, "A span")
    except Forbidden as error:
        return error
    return None
