"""A real Spark, with two executor processes on loopback, against DuckDB's answer."""

import os
import shutil
import sys
from datetime import date

import pyarrow.parquet as parquet
import pytest

from models.core.errors import Refused
from models.core.home import Home
from models.operations import writer
from models.operations.current import open_snapshot
from models.reports.findings import findings
from tests.fleets.worlds import random_fleet
from tests.ledger.worlds import SETTINGS, random_world
from tests.support.build import HOUR, at, batch, configure, costs, hold, load, pod, request
from tests.support.tables import contents

pyspark = pytest.importorskip("pyspark", reason="needs the spark extra")
pytestmark = [pytest.mark.outside, pytest.mark.skipif(not shutil.which("java"), reason="needs Java")]
LINE = ("window_start", "pod", "state", "evidence", "team", "service")
DAYS = date(2026, 11, 2), date(2026, 11, 3)


@pytest.fixture(scope="module")
def sweep():
    from models.operations.spark import sweep

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_HOME", os.path.dirname(pyspark.__file__))  # noqa: PTH120
        patch.setenv("SPARK_SCALA_VERSION", "2.13")
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        quiet = "--conf spark.ui.enabled=false --conf spark.sql.shuffle.partitions=4"
        patch.setenv("PYSPARK_SUBMIT_ARGS", f"{quiet} pyspark-shell")
        spark = sweep.session("local-cluster[2,1,1024]")
    yield lambda home, file: sweep.sweep(home, spark, str(file), *DAYS)
    executors = spark.sparkContext._jsc.sc().getExecutorMemoryStatus().size() - 1
    spark.stop()
    assert executors == 2


def saved(rows, file):
    parquet.write_table(batch("requests", rows).rows, file)
    return file


def assert_same_on_spark(tmp_path, sweep, world, here, there, **other):
    for home in (here, there):
        configure(home, SETTINGS)
        load(home, allocations=world.allocations, holds=world.holds, **other)
    writer.load(here, [batch("requests", world.requests, covers_from=at(hours=10), covers_to=at(hours=14))])

    sweep(there, saved(world.requests, tmp_path / "logs.parquet"))

    found, expected = costs(there, *LINE), costs(here, *LINE)
    for line in sorted(found.keys() | expected.keys(), key=lambda line: (line[1] is None, str(line))):
        assert found.get(line, 0) == pytest.approx(expected.get(line, 0), abs=1e-8), line


def test_spark_follows_replicas_as_duckdb_does(tmp_path, sweep):
    fleet, here, there = random_fleet(1, clusters=4), Home(tmp_path / "here"), Home(tmp_path / "there")

    assert_same_on_spark(tmp_path, sweep, fleet.world, here, there, metrics=fleet.metrics)

    assert any(lead and state == "serving" for lead, state in costs(there, "follows", "state"))


def test_spark_gives_the_ledger_that_duckdb_gives(tmp_path, sweep):
    world, here, there = random_world(3, clusters=10), Home(tmp_path / "here"), Home(tmp_path / "there")
    # A sweep covers only billed windows, so each workload gets a replica that is billed throughout.
    windows = {(row["cluster"], row["window_start"], row["window_end"]) for row in world.allocations}
    world.allocations += [
        pod(f"{cluster}{workload}-9", cluster=cluster, window=start, length=end - start)
        for cluster, start, end in windows
        for workload in "ab"
    ]
    for number, one in enumerate(world.requests):
        one |= {"input_tokens": number, "output_tokens": 2 * number}

    assert_same_on_spark(tmp_path, sweep, world, here, there)

    assert {"serving", "session_hold", "prewarm_hit", "prewarm_miss"} <= costs(there, "state").keys()
    assert contents(there, ["serving_windows"]) == contents(here, ["serving_windows"])

    # A hold that arrives later was not swept, so its workload's hour is no longer called busy or idle.
    busy = next(key for key in costs(there, *LINE) if key[2] == "serving")
    [late] = load(there, holds=[hold("load", busy[0], busy[0] + HOUR / 12, busy[1])])
    assert busy not in costs(there, *LINE)
    assert "stale_sweep" in {finding["code"] for finding in findings(open_snapshot(there))}
    writer.undo(there, late.id)
    assert busy in costs(there, *LINE)


def test_records_that_would_count_twice_are_refused(home, tmp_path, sweep):
    twice = [request(at(0), at(5), request_id="x"), request(at(1), at(4), request_id="x")]
    with pytest.raises(Refused, match="1 records repeat a request_id"):
        sweep(home, saved(twice, tmp_path / "logs.parquet"))
