"""Request logs in Parquet, read in place by Spark."""

from datetime import datetime
from typing import Any

from pyspark.errors import AnalysisException
from pyspark.sql import functions

from models.core import sql
from models.core.errors import Refused
from models.core.kinds import KINDS, Column
from models.operations.spark.dialect import for_spark

_TYPES = {"number": "double", "integer": "bigint", "money": "decimal(18, 9)"}
_FAULTS = {
    "blank": "have no request_id, start or end",
    "nameless": "name no pod, workload or model",
    "backwards": "end before they start",
    "no_gpus": "ask for no GPUs",
    "unknown_handling": "have a handled_as other than health_check, cache_hit, rejected and untimed",
    "repeated": "repeat a request_id at the same time (records are not merged on Spark)",
}


def open_logs(spark: Any, path: str, timezone: str, with_tasks: bool) -> Any:
    """The logs with the columns of `requests`, typed, and each record's days. Columns that they lack are null."""
    try:
        raw = spark.read.parquet(path)
    except AnalysisException as error:
        raise Refused(f"{path}: {str(error).splitlines()[0]} Give a Parquet file, folder or pattern.") from None
    types, columns = dict((raw if with_tasks else raw.drop("task_id")).dtypes), KINDS["requests"].columns
    for column in columns:
        is_typed = column.type != "time" or types.get(column.name, "").startswith("timestamp")
        if column.required and not (column.name in types and is_typed):
            wanted = "a timestamp column" if column.type == "time" else "a column"
            raise Refused(f"{path} needs {wanted} named {column.name}. Its columns are {', '.join(types)}.")
    logs = raw.select([_typed(column, types.get(column.name), timezone).alias(column.name) for column in columns])
    first, last = (functions.to_date(functions.from_utc_timestamp(name, timezone)) for name in ("start", "end"))
    return logs.withColumns({"first_day": first, "last_day": last, "is_sampled": functions.lit(False)})


def check_between(spark: Any, logs: Any, path: str, start: datetime, end: datetime, request_days: int) -> None:
    """Makes the view `logs` of the records between two times, and refuses any that cannot be swept."""
    logs.where(f"coalesce(start <= '{end}' and end >= '{start}', true)").createOrReplaceTempView("logs")
    for fault, records in spark.sql(for_spark(sql.text("operations/spark/faults"))).first().asDict().items():
        if records:
            raise Refused(f"{path}: {records:,} records {_FAULTS[fault]}. Fix them, and sweep again.")
    if records := spark.table("logs").where(f"end > start + interval {request_days} days").count():
        raise Refused(
            f"{path}: {records:,} records last over {request_days} days. Fix them, or raise [limits] request_days."
        )


def _typed(column: Column, stored_as: str | None, timezone: str) -> Any:
    value = functions.col(column.name) if stored_as else functions.lit(None)
    if column.type == "time":
        is_zoneless = stored_as == "timestamp_ntz"
        return functions.to_utc_timestamp(value.cast("timestamp"), timezone) if is_zoneless else value
    if column.type == "text":
        return functions.nullif(functions.trim(value.cast("string")), functions.lit(""))
    return value.cast(_TYPES[column.type])
