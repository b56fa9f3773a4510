"""Derives calls, steps and outcomes from stored spans. Each file in `calls` is one SELECT that later ones can read.

A trace is always derived from all of its stored spans, so it does not matter how they were split among loads.
"""

from collections.abc import Mapping

from models.core import sql
from models.core.errors import Message, Refused, Setting
from models.core.kinds import Kind
from models.core.settings.limits import Limits
from models.core.sql import Connection, Row

SPANS = Kind("spans", (), key=("trace_id", "span_id"), span=("start", '"end"'))
SPANS_PER_PART = 1_000_000
"""A larger load is derived in parts, by whole traces, which bounds the memory."""


class BadTraces(Refused):
    """`reasons` has each trace that is at fault. The load could be stored without them."""

    def __init__(self, reasons: Mapping[str, str], name: str) -> None:
        trace, reason = next(iter(reasons.items()))
        super().__init__(f"{name}: trace {trace}", reason)
        self.reasons = reasons


def holds_spans(con: Connection, load_id: int) -> bool:
    return bool(con.execute("from raw.spans where load_id = ? limit 1", [load_id]).fetchall())


def add_calls(con: Connection, load_id: int, name: str, limits: Limits) -> None:
    """After a load's spans are stored."""
    _note_traces(con, load_id)
    _derive_parts(con, load_id, limits, name)


def remove_spans(con: Connection, load_id: int) -> None:
    _note_traces(con, load_id)
    con.execute("delete from raw.spans where load_id = ?", [load_id])
    _derive_parts(con, load_id, None, "")


def _note_traces(con: Connection, load_id: int) -> None:
    con.execute(f"""
        create or replace temp table load_traces as
        select trace_id, (sum(count(*)) over (order by min(start), trace_id) - 1) // {SPANS_PER_PART} as part
        from raw.spans where load_id = {load_id} group by trace_id""")


def _derive_parts(con: Connection, load_id: int, limits: Limits | None, name: str) -> None:
    for (part,) in con.execute("select distinct part from load_traces order by part").fetchall():
        con.execute(
            f"create or replace temp table changed_traces as select trace_id from load_traces where part = {part}"
        )
        _derive(con, load_id, limits, name)
    con.execute("drop table load_traces")


def _derive(con: Connection, load_id: int, limits: Limits | None, name: str) -> None:
    """An undo has no limits: what remains was accepted before."""
    tables = ["changed_traces"]
    for step in sql.names_in("warehouse/calls"):
        tables.append(table := step.rpartition("/")[2].partition("_")[2])
        parameters = {"trace_depth": limits.trace_depth if limits else 2**31 - 1}
        sql.execute(con, f"create or replace temp table {table} as {sql.text(step)}", parameters)
        if limits and table == "span_tree":
            _check_traces(con, limits, name)
    con.execute(sql.text("warehouse/replace_calls"))
    sql.execute(con, sql.text("warehouse/replace_outcomes"), {"load_id": load_id})
    con.execute(";".join(f"drop table temp.{table}" for table in tables))


def _check_traces(con: Connection, limits: Limits, name: str) -> None:
    if faults := sql.rows(con, "warehouse/trace_faults", trace_spans=limits.trace_spans):
        raise BadTraces({fault["trace_id"]: _reason(fault, limits) for fault in faults}, name)


def _reason(fault: Row, limits: Limits) -> str:
    if fault["spans"] > limits.trace_spans:
        return Message(
            f"would have {fault['spans']:,} spans, and the limit is {limits.trace_spans:,}.",
            Setting("limits", "Start a trace for each task, or raise trace_spans <how>."),
        )
    if fault["depth"] == limits.trace_depth:
        return Message(
            f"would be nested over {limits.trace_depth:,} spans deep.",
            Setting("limits", "Check that each span ends its context, or raise trace_depth <how>."),
        )
    return "has spans whose parents form a loop. Correct their parent ids, or leave the trace out."
