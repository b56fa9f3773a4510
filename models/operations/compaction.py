"""Shrinks the warehouse without changing a published figure."""

import logging
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from models.builder import staleness
from models.builder.compacted import KEPT_STAGES
from models.builder.draft import Draft
from models.builder.files import Files
from models.builder.run import Build
from models.builder.sweeps import SWEEPS
from models.core import sql
from models.core.days import DAY, LOOKBACK, day_of, days_between, month_of, now, start_of
from models.core.home import Home
from models.core.kinds import KINDS
from models.core.settings import Settings
from models.core.sql import Connection, literal
from models.ledger.recipes import recipes
from models.ledger.stages import USAGE, Stage
from models.ledger.steps import steps
from models.operations.writer import Writer, open_writer
from models.published.manifest import Manifest
from models.statements import months
from models.warehouse import compactions
from models.warehouse.connection import DISK_ERRORS, copy_warehouse, discard

log = logging.getLogger("goodspend")
_BY_DATE = ("allocations", "requests", "metrics")


@dataclass(frozen=True)
class Compaction:
    replaced_rows: int
    detail_rows: int
    first_live_day: date | None
    """Set if the requests and samples before this day were dropped."""
    final_loads: list[int]
    """The loads that could be undone before, and no longer can."""
    bytes_before: int
    bytes_after: int


def compact(home: Home, keep_days: int | None = None) -> Compaction:
    with open_writer(home) as writer:
        writer.catch_up()
        con, size = writer.con, _size(home.warehouse_file)
        undoable = _undoable(con)
        with writer.transaction(build_first=True):
            horizon = _horizon(writer, keep_days)
            detail = _drop_detail(writer, horizon) if horizon else 0
            replaced = sum(_drop_replaced(con, kind) for kind in KINDS if not KINDS[kind].adds_up)
        final = sorted(undoable - _undoable(con))
        _shrink(con, home.warehouse_file)
    return Compaction(replaced, detail, horizon, final, size, _size(home.warehouse_file))


def is_due(home: Home, keep_days: int) -> bool:
    """Whether a month has detail to drop."""
    with open_writer(home) as writer:
        return _horizon(writer, keep_days) is not None


def first_open_day(home: Home) -> date | None:
    """The day after the latest month that is compacted or closed, if there is one."""
    with open_writer(home) as writer:
        closed = [months.last_day(row["month"]) + DAY for row in sql.rows(writer.con, "statements/in_force")]
        day = max([compactions.horizon(writer.con)[0], *closed])
    return None if day == date.min else day


def _shrink(con: Connection, file: Path) -> None:
    """Deleted rows give their space back only when the file is written anew."""
    smaller = file.with_suffix(".new")
    try:
        copy_warehouse(con, smaller)
        con.execute("checkpoint raw; detach raw")
        smaller.replace(file)
    except DISK_ERRORS as error:
        discard(smaller)
        log.warning(
            "The rows were dropped, but a smaller file could not be written: %s. "
            "Free as much space as the warehouse takes, and run `compact` again.",
            str(error).splitlines()[0],
        )


def _horizon(writer: Writer, keep_days: int | None) -> date | None:
    """The first day of the oldest month to stay live, if any month before it has detail to drop."""
    settings = writer.settings
    keep_days = settings.warehouse.keep_detail_days if keep_days is None else keep_days
    horizon = (day_of(now(), settings.zone) - keep_days * DAY).replace(day=1)
    if horizon <= compactions.first_live_day(writer.con, settings.timezone):
        return None
    older = "from raw.loads where kind in ('requests', 'metrics') and undone_at is null and first_at < $start"
    return horizon if sql.execute(writer.con, older, {"start": start_of(horizon, settings.zone)}).fetchall() else None


def _drop_detail(writer: Writer, horizon: date) -> int:
    con, settings, root = writer.con, writer.settings, writer.home.published
    run = Build(writer.home.progress, Draft(con, settings, Files(root, Manifest.read(root))), is_committed=False)
    _keep_usage(run, compactions.first_live_day(con, settings.timezone), horizon)
    con.execute("insert into raw.compactions values (?, ?, ?)", [horizon, settings.timezone, now()])
    start = start_of(horizon, settings.zone)
    con.execute(
        "update raw.loads set is_compacted = true "
        f"where list_contains({literal(compactions.FIXED_KINDS)}, kind) and first_at < {literal(start)}"
    )
    needed_from = literal(staleness.reach(con, USAGE, settings, start, start)[0])
    old_traces = f'select trace_id from raw.spans group by all having max("end") < {needed_from}'
    con.execute(f"delete from raw.spans where trace_id in ({old_traces})")
    return _delete(con, f'delete from raw.requests where "end" < {needed_from}') + _delete(
        con, f"delete from raw.metrics where time < {needed_from}"
    )


def _keep_usage(run: Build, since: date, until: date) -> None:
    """Copies the months' usage into the warehouse, since it cannot be built again and no backup has `published/`."""
    draft = run.draft
    for stage in KEPT_STAGES:
        _keep_files(draft, stage, since, until)
    draft.execute(sql.text("operations/keep_pods"), since=since, until=until)
    # A closed month is priced again under its own settings, which may read the requests differently.
    for row in sql.rows(draft.con, "statements/in_force"):
        own = Settings.model_validate_json(row["settings"])
        start = max(since, (months.first_day(row["month"]) - LOOKBACK).replace(day=1))
        end = min(until, months.last_day(row["month"]) + DAY)
        is_alike = recipes(own)[USAGE.name] == draft.manifest.recipes[USAGE.name]
        if start < end and not is_alike and own.timezone == draft.settings.timezone:
            with run.under(own, row["id"], set(days_between(start, end - DAY))) as closed:
                closed.ledger()
                _keep_files(closed.draft, USAGE, start, end)


def _keep_files(draft: Draft, stage: Stage, since: date, until: date) -> None:
    for table in (step.table for step in steps(stage.name) if step.grain and step.table != SWEEPS):
        for key, file in draft.manifest.tables[table].items():
            if month_of(since) <= key[:7] < month_of(until):
                compactions.keep_file(draft.con, table, key, draft.files.root / file.path, draft.statement_id)


def _drop_replaced(con: Connection, kind: str) -> int:
    """Outcomes stay, since which of them win depends on the aliases. So do invoices, which may add up."""
    dropped = 0
    if kind in _BY_DATE:
        for span in sql.rows(con, "operations/replaced_dates", kind=kind):
            dropped += sql.rows(con, f"operations/drop_replaced_{kind}", **span)[0]["Count"]
    elif key := ", ".join(KINDS[kind].key_terms(kind)):
        # A month that was closed in an earlier currency still needs the rates into that one.
        key += ", home_currency" * (kind == "exchange_rates")
        newest_first = f"partition by {key} order by load_id desc, rowid desc"
        losers = f"select rowid from raw.{kind} qualify rank() over ({newest_first}) > 1"
        dropped = _delete(con, f"delete from raw.{kind} where rowid in ({losers})")
    if dropped:
        con.execute("update raw.loads set is_compacted = true where kind = ? and replaced > 0", [kind])
    return dropped


def _delete(con: Connection, statement: str) -> int:
    return int(con.execute(statement).fetchall()[0][0])


def _undoable(con: Connection) -> set[int]:
    found = con.execute("select id from raw.loads where undone_at is null and not is_compacted").fetchall()
    return {load_id for (load_id,) in found}


def _size(file: Path) -> int:
    return sum(part.stat().st_size for part in file.parent.glob(f"{file.name}*") if part.suffix in (".duckdb", ".wal"))
