"""The warehouse lends Spark its pods and holds, Spark sweeps the logs, and the shares come back as a load."""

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
from models.core import sql
from models.core.days import DAY, days_between
from models.core.errors import Refused
from models.core.home import Home
from models.core.names import some_of
from models.ledger.stages import LEDGER
from models.ledger.steps import steps
from models.operations import writer
from models.operations.spark.dialect import for_spark
from models.operations.spark.logs import check_between, open_logs
from models.warehouse.batch import Batch, Receipt

log = logging.getLogger("goodspend")

# The ledger's own steps cut the pods' lives into segments. These run first, to tell what the logs name.
_NAMING = ("targets", "routed_models", "target_workloads")
_LAST_PREPARED = "open_holds"
_STAND_INS = {
    "targets": "select d.day, t.* from days as d, known_targets as t",
    "watched": "from ({own}\n) union select workload from target_workloads",
    "requests": "from ({own}\n) limit 0",
    "own_evidence": "select * replace ('requests' as evidence) from ({own}\n)",
}
_LENT = {
    "known_targets": sql.text("operations/spark/own_targets"),
    "target_windows": "from target_windows",
    "segments": "from segments",
    "open_holds": "select segment, kind, session_id from open_holds where kind = 'session'",
    "undecided": sql.text("operations/spark/undecided"),
}
_KEPT = {
    "windows": "from sweep_inputs semi join evidence using (workload_window) "
    "where workload in (select workload from target_workloads where is_certain)",
    "places": "select segment, workload_window, pod, start from segments join billed using (pod_window)",
    "named": "select workload_window, pod from billed "
    "semi join (from target_workloads where is_certain) using (day, workload, pod)",
    "lost": "select coalesce(pod, workload, model) as name "
    f"from ({_LENT['known_targets']}) anti join target_workloads using (target)",
}
_BROUGHT_BACK = ("sweep", "recorded_traffic", "serving_records", "arrivals")


def session(master: str | None = None) -> Any:
    """Spark as the environment configures it, or on `master`."""
    builder = SparkSession.builder.appName("goodspend sweep").config("spark.sql.session.timeZone", "UTC")
    spark = (builder.master(master) if master else builder).getOrCreate()
    spark.sparkContext.setLogLevel("ERROR")
    return spark


def sweep(home: Home, spark: Any, path: str, first: date, last: date) -> Receipt:
    settings, days = home.settings(), days_between(first, last)
    bounds = staleness.bounds(days, settings)
    # The day before may hold the request that a pre-warm across midnight was for.
    logs = open_logs(spark, path, settings.timezone)
    check_between(spark, logs, path, bounds[0] - DAY, bounds[1], settings.limits.request_days)
    named = spark.sql("select distinct cluster, namespace, pod, workload, model from logs where provider is null")
    if hosted := spark.sql("select 1 from logs where provider is not null").count():
        log.warning("%d calls to hosted APIs were left out. Load them with `goodspend load requests`.", hosted)

    tables = _prepare(home, days, named.toArrow())
    if not tables["windows"].num_rows:
        raise Refused(f"{path} names no billed pod from {first} to {last}. Load those days' allocations first.")
    if lost := sorted(tables["lost"]["name"].to_pylist()):
        log.warning("%d names in the logs fit no billed pod, and carry no cost: %s", len(lost), some_of(lost))

    for name in _LENT:
        spark.createDataFrame(tables[name]).hint("broadcast").createOrReplaceTempView(name)
    reused = {step.table: step.select for step in steps("ledger") if "spark" in step.reused_by}
    views = {"requests": sql.text("operations/spark/requests")} | reused
    for name, select in (views | {"arrivals": sql.text("operations/spark/arrivals")}).items():
        spark.sql(for_spark(select)).createOrReplaceTempView(name)

    with closing(duckdb.connect()) as con:
        con.execute("set timezone = 'UTC'")
        for name in _KEPT:
            con.register(name, tables[name])
        for name in _BROUGHT_BACK:
            con.register(name, spark.table(name).toArrow())
        rows = con.sql(sql.text("operations/spark/stored_rows")).to_arrow_table()
    rows = _cast(rows, pa.types.is_timestamp, pa.timestamp("us"))
    [receipt] = writer.load(home, [Batch("sweeps", rows, path, "spark", covers_from=bounds[0], covers_to=bounds[1])])
    return receipt


def _prepare(home: Home, days: list[date], named: pa.Table) -> dict[str, pa.Table]:
    """The lock is held only while these small tables are made, not while Spark works."""
    with writer.open_writer(home) as warehouse:
        con, settings = warehouse.con, warehouse.settings
        draft = Draft(con, home.published, settings, warehouse.draft())
        draft.focus(days, *staleness.reach(con, LEDGER, settings, *staleness.bounds(days, settings)))
        con.register("named_in_logs", named)
        draft.execute(f"create temp table known_targets as {sql.text('operations/spark/known_targets')}")
        ledger = {step.table: step for step in steps("ledger")}
        for name in dict.fromkeys([*_NAMING, *[*ledger][: [*ledger].index(_LAST_PREPARED) + 1]]):
            step = ledger[name]
            draft.compute(replace(step, select=_STAND_INS.get(name, "{own}").format(own=step.select)))
        tables = {name: con.sql(select).to_arrow_table() for name, select in (_LENT | _KEPT).items()}
    # Spark has no unsigned integers, which the warehouse's hashes are.
    return {name: _cast(table, pa.types.is_uint64, pa.string()) for name, table in tables.items()}


def _cast(table: pa.Table, is_wanted: Any, to: pa.DataType) -> pa.Table:
    return table.cast(pa.schema([one.with_type(to) if is_wanted(one.type) else one for one in table.schema]))
