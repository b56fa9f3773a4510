"""What format 2 kept in place of requests, by compaction or from Spark, still gives the same figures."""

from datetime import date
from pathlib import Path

import pytest

from models.core.home import Home
from models.operations import writer
from models.operations.current import open_snapshot
from tests.support.build import at, batch, configure, costs, load
from tests.support.tables import contents
from tests.warehouse import autumn_fleet

LINE = ("day", "workload", "pod", "team", "service", "state", "evidence", "rule", "hold_id", "follows")
SUMMARIES = ("task_requests", "prewarms", "serving_daily", "serving_latencies", "api_daily")
EDITS = '[teams.crimson]\naliases = ["red"]\n[policy]\nstandby = "platform"'


def test_a_home_compacted_and_swept_in_format_2_equals_one_that_kept_its_requests(home, goodspend, tmp_path):
    whole = Home(tmp_path / "whole")
    configure(whole, autumn_fleet.LATER)
    autumn_fleet.load_fleet(whole)
    writer.load(whole, [batch("requests", autumn_fleet.requests(0), covers_from=at(), covers_to=at(hours=1))])

    goodspend("restore", Path(__file__).parent / "formats" / "2-compacted.zip")

    assert costs(home, *LINE) == pytest.approx(costs(whole, *LINE))
    assert contents(home, SUMMARIES) == contents(whole, SUMMARIES)
    # Format 2 kept October's serving cost without the router's 6.
    served = open_snapshot(home).select("select cost from serving_costs where workload = 'prod/ml/big' order by day")
    assert [row["cost"] for row in served] == [2 * 24, 2 * 24 + 6]

    # This prices October again as it was closed: by time, and not by tokens as the settings now say.
    load(home, recharges=[{"starts": date(2026, 1, 1), "team": "nobody", "to_team": "lab"}])
    assert not any(row["correction"] for row in goodspend.json("chargeback", "2026-11"))

    for one in (home, whole):
        configure(one, autumn_fleet.LATER + EDITS)
        load(one, rates=[{"starts": date(2026, 1, 1), "gpu_hourly": 6.0}])
    assert costs(home, *LINE) == pytest.approx(costs(whole, *LINE))
    assert contents(home, ["task_requests"]) == contents(whole, ["task_requests"])
