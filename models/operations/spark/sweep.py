"""Sends the pods and holds to Spark, sweeps the logs there, and stores the results as a load."""

import logging
from contextlib import closing
from dataclasses import replace
from datetime import date
from typing import Any

import duckdb
import pyarrow as pa
from pyspark.sql import SparkSession

from models.builder import staleness
from models.builder.draft import Draft
from models.builder.files import Files
from models.core import sql
from models.core.days import DAY, days_between
from models.core.errors import Refused
from models.core.home import Home
from models.core.kinds import KINDS
from models.core.names import some_of
from models.core.sql.parameters import setting_parameters
from models.ledger.stages import USAGE
from models.ledger.steps import steps
from models.operations import writer
from models.operations.spark.dialect import for_spark
from models.operations.spark.logs import check_between, open_logs
from models.warehouse.batch import Batch, Receipt

log = logging.getLogger("goodspend")

# The usage steps cut the pods' lives into segments. These run first, to tell what the logs name.
_NAMING = ("targets", "routed_models", "target_workloads")
_LAST_PREPARED = "open_holds"
_OVERRIDES = {
    "targets": "select *, hash(cluster, namespace, pod, workload, model) as target "
    "from named_in_logs semi join days using (day)",
    "watched": "from ({own}\n) union select workload from target_workloads",
    "request_records": "from ({own}\n) limit 0",
    "own_evidence": "select * replace ('requests' as evidence) from ({own}\n)",
}
_KNOWN = sql.text("operations/spark/known_targets")
_BROADCAST = {
    "days": "from days",
    "known_targets": _KNOWN,
    "lost_targets": f"from lost_targets anti join (from ({_KNOWN}) where is_external) using (target)",
    "changed_targets": "from changed_targets",
    "segments": "from segments",
    "open_holds": "select segment, kind, session_id from open_holds where kind = 'session'",
    "undecided": "from undecided where workload_window is not null",
}
_LOCAL = {
    "windows": "from spark_inputs semi join evidence using (workload_window) "
    "where workload in (select workload from target_workloads where is_certain)",
    "places": "select segment, pod, start from segments join billed using (pod_window)",
    "named": "select workload_window, pod from billed "
    "semi join (from target_workloads where is_certain) using (day, workload, pod)",
}
_COLLECTED = ("window_records", "traffic", "window_latencies", "sweep", "arrivals", "lost_requests")


def session(master: str | None = None) -> Any:
    """Spark as the environment configures it, or on `master`."""
    builder = SparkSession.builder.appName("goodspend sweep").config("spark.sql.session.timeZone", "UTC")
    spark = (builder.master(master) if master else builder).getOrCreate()
    spark.sparkContext.setLogLevel("ERROR")
    return spark


def sweep(home: Home, spark: Any, path: str, first: date, last: date, with_tasks: bool = True) -> list[Receipt]:
    """One load of shares, and one of the calls to hosted APIs, which need no sweep and are stored as requests."""
    settings, days = home.settings(), days_between(first, last)
    start, end = staleness.bounds(days, settings)
    # The day before may hold the request that a pre-warm across midnight was for.
    logs = open_logs(spark, path, settings.timezone, with_tasks)
    check_between(spark, logs, path, start - DAY, end, settings.limits.request_days)
    tables = _prepare(home, days, spark.sql(_spark_sql("named_in_logs")).toArrow())

    for name in _BROADCAST:
        spark.createDataFrame(tables[name]).hint("broadcast").createOrReplaceTempView(name)
    spark.sql(_spark_sql("request_records")).createOrReplaceTempView("request_records")
    for step in (step for step in steps("usage") if "spark" in step.reused_by):
        spark.sql(for_spark(sql.filled(step.select, setting_parameters(settings)))).createOrReplaceTempView(step.table)

    hosted = spark.table("request_records").where(f"is_hosted and start >= '{start}' and start < '{end}'")
    found = {"sweeps": _shares(spark, tables)} if tables["windows"].num_rows else {}
    if (calls := hosted.select([column.name for column in KINDS["requests"].columns]).toArrow()).num_rows:
        found["requests"] = calls
    if not found:
        raise Refused(f"{path} names no billed pod from {first} to {last}. Load those days' allocations first.")
    if lost := sorted({*tables["lost_targets"]["name"].to_pylist()}):
        log.warning("%d names in the logs match no billed pod, or several: %s", len(lost), some_of(lost))
    naive = {kind: _cast(rows, pa.types.is_timestamp, pa.timestamp("us")) for kind, rows in found.items()}
    batches = [Batch(kind, rows, path, "spark", covers_from=start, covers_to=end) for kind, rows in naive.items()]
    return writer.load(home, batches)


def _spark_sql(name: str) -> str:
    return for_spark(sql.text(f"operations/spark/{name}"))


def _shares(spark: Any, tables: dict[str, pa.Table]) -> pa.Table:
    with closing(duckdb.connect()) as con:
        con.execute("set timezone = 'UTC'")
        for name in ("days", *_LOCAL):
            con.register(name, tables[name])
        for name in _COLLECTED:
            con.register(name, spark.table(name).toArrow())
        return con.sql(sql.text("operations/spark/stored_rows")).to_arrow_table()


def _prepare(home: Home, days: list[date], named: pa.Table) -> dict[str, pa.Table]:
    """The lock is held only while these small tables are made, not while Spark works."""
    with writer.open_writer(home) as warehouse:
        con, settings = warehouse.con, warehouse.settings
        draft = Draft(con, settings, Files(home.published, warehouse.draft()))
        draft.select_days(days, *staleness.reach(con, USAGE, settings, *staleness.bounds(days, settings)))
        con.register("named_in_logs", named)
        usage = {step.table: step for step in steps("usage")}
        for name in dict.fromkeys([*_NAMING, *[*usage][: [*usage].index(_LAST_PREPARED) + 1], "lost_targets"]):
            step = usage[name]
            draft.compute(replace(step, select=_OVERRIDES.get(name, "{own}").format(own=step.select)))
        tables = {name: draft.relation(select).to_arrow_table() for name, select in (_BROADCAST | _LOCAL).items()}
    # Spark has no unsigned integers, which the warehouse's hashes are.
    return {name: _cast(table, pa.types.is_uint64, pa.string()) for name, table in tables.items()}


def _cast(table: pa.Table, is_wanted: Any, to: pa.DataType) -> pa.Table:
    return table.cast(pa.schema([one.with_type(to) if is_wanted(one.type) else one for one in table.schema]))
