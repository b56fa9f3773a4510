"""Stores a load, or undoes one, inside the writer's transaction."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from models.core import sql
from models.core.days import day_of, now
from models.core.errors import Command, Flag, Refused
from models.core.kinds import KINDS, Kind
from models.core.profiles import GPU_GAUGES, metrics
from models.core.settings import Settings
from models.core.sql import Connection, literal
from models.warehouse.batch import Batch, Receipt
from models.warehouse.compactions import FIXED_KINDS, first_live_day
from models.warehouse.dates import reject_implausible_dates
from models.warehouse.prices import replaced_invoices, require_dated_prices, respelled_invoices
from models.warehouse.renames import drop_renamed
from models.warehouse.spans import SPANS, add_calls, holds_spans, remove_spans

_WINDOW = ("window_start", "window_end")
# Spark's results and Prometheus's shared cards are loads too, though they have no file format.
_STORED_KINDS = KINDS | {
    "sweeps": Kind("sweeps", (), span=_WINDOW),
    "card_parts": Kind("card_parts", (), key=("cluster", "namespace", "pod", "window_start"), span=_WINDOW),
    "lives": Kind("lives", (), key=("cluster", "node", "namespace", "pod", "uid", "window_start"), span=_WINDOW),
}
_DATED_KINDS = {kind: kind for kind in ("rates", "exchange_rates", "invoices")} | dict.fromkeys(
    ("recharges", "tariffs", "reservations"), "charges"
)
"""Their rows hold for stretches of days, which this `reach_of_` query lists."""


def store(con: Connection, batch: Batch, actor: str, settings: Settings) -> Receipt:
    timezone = settings.timezone
    if batch.kind == "exchange_rates" and batch.digest:
        batch = replace(batch, digest=f"{batch.digest} into {settings.currency}")
    if repeat := sql.rows(con, "warehouse/repeat_of", **vars(batch)):
        return Receipt(repeat[0]["id"], batch.kind, batch.name, repeat[0]["rows"], 0, is_repeat=True)
    kind = SPANS if batch.holds_spans else _STORED_KINDS[batch.kind]
    last_id = "greatest(last_load_id, (select max(id) from raw.loads))"
    [(load_id,)] = con.execute(f"select {last_id} + 1 from raw.about").fetchall()
    rows = _insert(con, batch, kind, load_id)
    reject_implausible_dates(con, batch, kind, load_id, settings.limits)
    dropped, warnings = drop_renamed(con, batch, load_id, settings) if rows else (0, [])
    if dropped:  # without a digest the hour can be pulled again, once the earlier name's loads are undone
        rows, batch = rows - dropped, replace(batch, digest=None)
    if kind.name == "requests":
        sql.rows(con, "warehouse/index_requests", load_id=load_id, source=batch.source)
    elif kind.name == "metrics":
        gauges = [one.name for one in metrics(settings) if one.signal in GPU_GAUGES]
        sql.rows(con, "warehouse/index_devices", load_id=load_id, gauges=gauges)
    elif kind.name == "exchange_rates":
        into = "update raw.exchange_rates set home_currency = upper(coalesce(home_currency, ?)) where load_id = ?"
        con.execute(into, [settings.currency, load_id])
    elif kind.name == "rates" and not batch.replace:
        require_dated_prices(con, load_id, batch.name)
    elif kind.name == "invoices":
        warnings += respelled_invoices(con, load_id, batch.name)
    elif kind.name == "recharges":
        _check_shares(con, batch, load_id)
    elif kind.name in ("tariffs", "reservations"):
        _check_overlaps(con, batch, load_id)
    first_at, last_at = _record_revision(con, kind, load_id, timezone)
    facts = {**vars(batch), "load_id": load_id, "first_at": first_at, "last_at": last_at, "timezone": timezone}
    _check_compacted(con, batch, first_at, timezone)
    if kind.name == "allocations" and rows:
        _check_windows(con, batch, facts)
    replaced, lost_tasks = _count_replaced(con, kind, facts) if rows else (0, 0)
    replaced = 0 if kind.name == "invoices" and batch.adds else replaced
    sql.rows(con, "warehouse/record", **{**facts, "rows": rows}, replaced=replaced, now=now(), actor=actor)
    if kind is SPANS:
        add_calls(con, load_id, batch.name, settings.limits)
    if (lost_tasks or (batch.is_part and replaced)) and not (batch.replace or batch.is_pull):
        raise _add_or_replace(batch, lost_tasks)
    if lost_tasks and not batch.is_pull:
        warnings.append(f"{batch.name} replaces {lost_tasks:,} stored tasks without a task_id.")
    if kind.name == "invoices" and replaced:
        warnings += replaced_invoices(con, load_id, batch.name)
    return Receipt(load_id, kind.name, batch.name, rows, replaced, lost_tasks=lost_tasks, warnings=tuple(warnings))


def withdraw(con: Connection, load_id: int, actor: str, timezone: str) -> Receipt:
    found = sql.fetch(con.execute("from raw.loads where id = ?", [load_id]))
    if not found:
        raise Refused(f"There is no load {load_id}.", Command("loads", "List them <how>."))
    [load] = found
    if load["undone_at"]:
        raise Refused(f"Load {load_id} was already undone, by {load['undone_by']}. Nothing was changed.")
    if load["is_compacted"]:
        raise Refused(
            f"Load {load_id} can no longer be undone: `compact` dropped rows that undoing it would need. "
            "Load corrected data over it, or restore a backup."
        )
    kind = SPANS if load["kind"] == "requests" and holds_spans(con, load_id) else _STORED_KINDS[load["kind"]]
    _record_revision(con, kind, load_id, timezone)
    if kind is SPANS:
        remove_spans(con, load_id)
    for table in (load["kind"], "request_targets", "devices"):
        con.execute(f"delete from raw.{table} where load_id = ?", [load_id])
    con.execute("update raw.loads set undone_at = ?, undone_by = ? where id = ?", [now(), actor, load_id])
    return Receipt(load_id, load["kind"], load["name"], load["rows"], load["replaced"])


def _insert(con: Connection, batch: Batch, kind: Kind, load_id: int) -> int:
    insert = f"insert into raw.{kind.name} by name select {load_id} as load_id, * from"
    if isinstance(batch.rows, Path):
        return int(con.execute(f"{insert} read_parquet({literal(batch.rows)})").fetchall()[0][0])
    if not batch.rows.num_rows:
        return 0
    con.register("incoming", batch.rows)
    [(rows,)] = con.execute(f"{insert} incoming").fetchall()
    con.unregister("incoming")
    return int(rows)


def _record_revision(
    con: Connection, kind: Kind, load_id: int, timezone: str
) -> tuple[datetime | None, datetime | None]:
    """Records the time ranges that a load changes, and returns its own first and last instant."""
    [(revision,)] = con.execute("select coalesce(max(revision), 0) + 1 from raw.revisions").fetchall()
    first, last = kind.span or ("null::timestamp", "null::timestamp")
    own = f"raw.{kind.name} where load_id = {load_id}"
    revised = "requests" if kind is SPANS else kind.name
    note = f"insert into raw.revisions select {revision}, {load_id}, {literal(revised)},"
    spans = f"min({first}), max({last}), count(*)"
    con.execute(f"{note} {spans} from {own} group by {first}::date")
    [bounds] = con.execute('select min(start), max("end") from raw.revisions where revision = ?', [revision]).fetchall()
    # A hold or a task can move in time, and a span can change its whole trace, so those rows' days change too.
    if identity := {"holds": "hold_id", "outcomes": "task_id", "spans": "trace_id"}.get(kind.name):
        others = f"raw.{kind.name} where load_id <> {load_id} and {identity} in (select {identity} from {own})"
        con.execute(f"{note} min({first}), max({last}), 0 from {others} group by {first}::date")
    if kind.name == "metrics":  # the bill reads the cards that they name
        con.execute(
            f"""insert into raw.revisions select {revision}, {load_id}, 'card_parts', min(start), max("end"), count(*)
            from raw.devices where load_id = {load_id} group by start::date"""
        )
    if kind.name in _DATED_KINDS:
        facts = {"load_id": load_id, "revision": revision, "timezone": timezone}
        reach = sql.text(f"warehouse/reach_of_{_DATED_KINDS[kind.name]}").format(kind=kind.name)
        sql.execute(con, f"create or replace temp table dated_reach as {reach}", facts)
        sql.rows(con, "warehouse/revise_dated", **facts)
    con.execute(f"{note} null, null, 0")  # an empty load is a revision too
    return bounds


def _count_replaced(con: Connection, kind: Kind, facts: dict[str, Any]) -> tuple[int, int]:
    if not kind.key:
        [counts] = sql.rows(con, f"warehouse/replaced_{kind.name}", **facts)
        return int(counts["replaced"]), int(counts.get("lost_tasks", 0))
    same_key = " and ".join(map("{} is not distinct from {}".format, kind.key_terms("old"), kind.key_terms("new")))
    statement = (
        f"select count(*) from raw.{kind.name} as new semi join raw.{kind.name} as old "
        f"on old.load_id < $load_id and {same_key} where new.load_id = $load_id"
    )
    return int(sql.execute(con, statement, facts).fetchall()[0][0]), 0


def _add_or_replace(batch: Batch, lost_tasks: int) -> Refused:
    """A further part looks the same as a newer export, so only the user can tell which it is."""
    stored = f"{lost_tasks:,} stored tasks without a task_id have the same service and day"
    in_folder = "If both count, put them in one file" + ", or number them as part-1 and part-2" * batch.is_part + "."
    return Refused(
        f"{batch.name} was not loaded: {stored if lost_tasks else 'its month and cluster already have a cloud bill'}.",
        in_folder if batch.cursor else Flag("add", "If both count, add this file <how>."),
        Flag("replace", "If it is a newer version of all that is stored, replace that <how>."),
    )


def _check_compacted(con: Connection, batch: Batch, first_at: datetime | None, timezone: str) -> None:
    live = first_live_day(con, timezone)
    if first_at and batch.kind in FIXED_KINDS and day_of(first_at, ZoneInfo(timezone)) < live:
        raise Refused(
            f"{batch.name} has rows from {first_at:%Y-%m-%d}, and `compact` has frozen the ledger before {live}. "
            "Leave out the older rows, or restore a backup from before the compaction."
        )


def _check_shares(con: Connection, batch: Batch, load_id: int) -> None:
    for split in sql.rows(con, "warehouse/overdrawn_splits", load_id=load_id):
        earlier = f" Some are from load {split['first_load']}: to cancel one, give its row again with share 0."
        raise Refused(
            f"{batch.name}: the shares of {split['applies_to']} from {split['starts']} add up to "
            f"{split['total']:g} ({split['shares']}). Lower them to at most 1; an empty share is 1."
            + earlier
            * (split["first_load"] != load_id)
        )


def _check_overlaps(con: Connection, batch: Batch, load_id: int) -> None:
    for pair in sql.rows(con, f"warehouse/overlapping_{batch.kind}", load_id=load_id):
        earlier = f" One is from load {pair['first_load']}: to change its end, give its row again."
        raise Refused(
            f"{batch.name}: the {batch.kind} of {pair['one']} from {pair['starts']} and of {pair['other']} from "
            f"{pair['later']} overlap. End the first before {pair['later']}, or give both the same name and "
            "leave it open." + earlier * (pair["first_load"] != load_id)
        )


def _check_windows(con: Connection, batch: Batch, facts: dict[str, Any]) -> None:
    for clash in sql.rows(con, "warehouse/window_clashes", **facts):
        window = f"{clash['window_start']:%Y-%m-%d %H:%M} to {clash['window_end']:%Y-%m-%d %H:%M} UTC"
        stored = f"the stored window {window} of cluster {clash['cluster']} (load {clash['load_id']})"
        if clash["fault"] == "overlap":
            raise Refused(
                f"{batch.name}: the window {window} of cluster {clash['cluster']} overlaps another in the "
                "same file, so its cost would count twice. Include each period only once."
            )
        if not batch.replace:
            cause = "covers only part of" if clash["fault"] == "cut" else f"lacks the {clash['fault']} detail of"
            raise Refused(
                f"{batch.name} {cause} {stored}. Fetch the same window without `aggregate`.",
                Flag("replace", "Or drop the whole stored window <how>."),
            )
