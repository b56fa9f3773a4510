"""A real Spark, with two executor processes on loopback, against DuckDB's answer."""

import os
import shutil
import sys
from datetime import date
from decimal import Decimal

import pyarrow.parquet as parquet
import pytest

from models.core.errors import Refused
from models.core.filters import EVERYTHING
from models.core.home import Home
from models.operations import writer
from models.operations.current import open_snapshot
from models.reports.findings import findings
from models.reports.serving import serving
from tests.builder.test_spark_results import LOADED_BY_10
from tests.ledger.worlds import SETTINGS, random_world
from tests.spark import fleet
from tests.support.build import HOUR, at, batch, configure, costs, hold, load, pod, request
from tests.support.cli import Goodspend
from tests.support.tables import contents
from tests.telemetry.test_metrics_evidence import scraped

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


def load_both_ways(folder, sweep, settings, requests, **other):
    here, there = Home(folder / "here"), Home(folder / "there")
    for home in (here, there):
        configure(home, settings)
    load(here, **other)
    shutil.copytree(here.path, there.path, dirs_exist_ok=True)
    writer.load(here, [batch("requests", requests, covers_from=at(hours=10), covers_to=at(hours=14))])
    sweep(there, saved(requests, folder / "logs.parquet"))
    return here, there


def assert_same_ledger(here, there):
    found, expected = costs(there, *LINE), costs(here, *LINE)
    for line in sorted(found.keys() | expected.keys(), key=lambda line: (line[1] is None, str(line))):
        assert found.get(line, 0) == pytest.approx(expected.get(line, 0), abs=1e-8), line


@pytest.fixture(scope="module")
def homes(tmp_path_factory, sweep):
    return load_both_ways(tmp_path_factory.mktemp("fleet"), sweep, fleet.SETTINGS, **fleet.inputs())


def test_a_fleet_with_prices_has_the_same_ledger(homes):
    assert_same_ledger(*homes)

    there = homes[1]
    assert any(lead and state == "serving" for lead, state in costs(there, "follows", "state"))
    assert {("api:openai", "funder"), ("api:external", "red"), ("prod", "funder")} <= {*costs(there, "cluster", "team")}
    assert costs(there, "workload")["prod/ml/sliced"] == pytest.approx(4 * 0.25 * 2.5)


@pytest.mark.parametrize("report", ["serving", "outcomes", "warm-hold", "prewarms"])
def test_its_reports_are_the_same(homes, report):
    expected, found = (Goodspend(home).json("report", report) for home in homes)
    assert expected
    assert found == [pytest.approx(row, abs=1e-6) for row in expected]


def test_its_latencies_tasks_and_findings_are_the_same(homes):
    here, there = map(open_snapshot, homes)
    assert any(row["p95_ttft_ms"] and row["on_target_share"] for row in serving(there, EVERYTHING))
    expected, found = (one.select("select * from task_requests order by all") for one in (here, there))
    assert {"prod", "f0", "api:openai"} <= {row["cluster"] for row in found}
    for wanted, row in zip(expected, found, strict=True):
        assert row == wanted | {"cost": pytest.approx(wanted["cost"], abs=Decimal("1e-8"))}
    expected, found = (sorted((row["code"], row["message"]) for row in findings(one)) for one in (here, there))
    assert found == expected
    assert any("unheard-of" in message for _, message in found)


def test_a_later_target_or_share_of_a_card_is_not_guessed_at(homes, home):
    shutil.copytree(homes[1].path, home.path)
    configure(home, fleet.SETTINGS.replace("0.25", "0.5").replace("ttft_ms = 500", "ttft_ms = 497"))
    snapshot = open_snapshot(home)
    assert [row["workload"] for row in snapshot.select("select distinct workload from stale_sweeps")] == [
        "prod/ml/sliced"
    ]
    shutil.copytree(homes[0].path, exact := home.path.with_name("exact"))
    shutil.copy(home.settings_file, exact)
    truth = {row["workload"]: row["on_target_share"] for row in serving(open_snapshot(Home(exact)), EVERYTHING)}
    judged = [row for row in serving(snapshot, EVERYTHING) if row["on_target_at_least"] is not None]
    assert any(row["on_target_share"] is None for row in judged)
    assert all(row["on_target_at_least"] <= truth[row["workload"]] <= row["on_target_at_most"] for row in judged)


def test_spark_gives_the_ledger_that_duckdb_gives(tmp_path, sweep):
    world = random_world(3, clusters=10)
    # A sweep covers only billed windows, so each workload gets a replica that is billed throughout.
    windows = {(row["cluster"], row["window_start"], row["window_end"]) for row in world.allocations}
    world.allocations += [
        pod(f"{cluster}{workload}-9", cluster=cluster, window=start, length=end - start)
        for cluster, start, end in windows
        for workload in "ab"
    ]
    for number, one in enumerate(world.requests):
        one |= {"input_tokens": number, "output_tokens": 2 * number}

    here, there = load_both_ways(tmp_path, sweep, SETTINGS, **vars(world))

    assert_same_ledger(here, there)
    assert {"serving", "session_hold", "prewarm_hit", "prewarm_miss"} <= costs(there, "state").keys()
    assert contents(there, ["serving_windows"]) == contents(here, ["serving_windows"])

    # A hold that arrives later was not swept, so its workload's hour is no longer called busy or idle.
    busy = next(key for key in costs(there, *LINE) if key[2] == "serving")
    [late] = load(there, holds=[hold("load", busy[0], busy[0] + HOUR / 12, busy[1])])
    assert busy not in costs(there, *LINE)
    assert "stale_sweep" in {finding["code"] for finding in findings(open_snapshot(there))}
    writer.undo(there, late.id)
    assert busy in costs(there, *LINE)


def test_a_load_in_later_samples_outdates_the_shares_and_other_samples_do_not(home, tmp_path, sweep):
    load(home, allocations=[pod()])
    sweep(home, saved([request(at(20), at(50))], tmp_path / "logs.parquet"))
    [late] = load(home, metrics=LOADED_BY_10)
    assert costs(home, "state") == pytest.approx({"cold_start": 0.6, "unmeasured": 3})
    sweep(home, tmp_path / "logs.parquet")
    load(home, metrics=scraped("llm-0", 0))
    assert costs(home, "state") == pytest.approx({"cold_start": 0.6, "serving": 1.8, "standby": 1.2})
    writer.undo(home, late.id)
    assert open_snapshot(home).select("select workload from stale_sweeps") == [{"workload": "prod/ml/llm"}]


def test_records_that_would_count_twice_are_refused(home, tmp_path, sweep):
    twice = [request(at(0), at(5), request_id="x"), request(at(1), at(4), request_id="x")]
    with pytest.raises(Refused, match="1 records repeat a request_id"):
        sweep(home, saved(twice, tmp_path / "logs.parquet"))
