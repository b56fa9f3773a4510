"""The planners end to end, on the cluster of conftest.py."""

from datetime import date

import pytest

from models.core.filters import EVERYTHING, Filters
from models.operations import writer
from models.operations.current import open_snapshot
from models.planning.candidates import Recommendation
from models.planning.recommendations import choose, recommendations
from models.reports.changes import changes
from tests.support.build import HOUR, at, batch, pod, request
from tests.support.cli import Goodspend
from tests.support.pages import open_page, words

MONTHS = 8 * 24 / 730


def picked(row, *names):
    return [row[name] for name in names]


def test_schedule_prints_only_its_rows(cluster):
    result = cluster("plan", "schedule", "--gpus", 4, "--format", "csv")
    header, *rows = [line.split(",")[:4] for line in result.out.splitlines()]
    assert header == ["job_id", "start", "end", "gpus"]
    assert [row[2] for row in rows] == ["2026-11-02T13:00:00Z"] * 2 + ["2026-11-02T14:00:00Z"] * 2
    assert "Proven best" in result.err
    assert "eval-4" in cluster("plan", "schedule", "--gpus", 1, code=1).err


def test_schedule_takes_the_coming_or_the_past_jobs(cluster, monkeypatch):
    monkeypatch.setattr("app.reports.savings.now", lambda: at(days=30))
    assert len(cluster.json("plan", "schedule", "--jobs", "past", "--quick")) == 4
    assert "no jobs" in cluster("plan", "schedule", "--jobs", "coming", code=1).err
    assert "--gpus" in cluster("plan", "schedule", "--quick", "--gpus", 4, code=2).err


def test_prewarms_by_requester(cluster):
    wild, lucky = cluster.json("plan", "prewarm")
    # A lucky pre-warm costs 5 cents and a wild one 50; a hit spares 30 s, which are worth 30 cents.
    assert picked(lucky, "hits", "misses", "wait_avoided_s", "is_worth_it") == [24, 8, 720, True]
    assert picked(lucky, "cost_per_hit", "price_per_avoided_s", "break_even_hit_rate") == pytest.approx(
        [1.6 / 24, 1.6 / 720, 0.05 / 0.30]
    )
    assert picked(wild, "cost_per_hit", "break_even_hit_rate", "is_worth_it") == [
        pytest.approx(2),
        None,
        False,
    ]
    [capped] = cluster.json("plan", "prewarm", "--team", "lucky", "--load-seconds", 600, "--to", "2026-11-02")
    assert picked(capped, "wait_avoided_s", "is_thin") == [3 * 180, True]


def test_capacity_compares_the_busiest_minute_with_the_load_test(cluster):
    roomy, tight = cluster.json("plan", "capacity")
    columns = ("sustainable_rate", "peak_rate", "replicas", "headroom", "replicas_needed", "monthly_saving")
    assert picked(roomy, *columns) == pytest.approx([1, 1, 4, 0.75, 3, 730])
    assert picked(tight, *columns) == pytest.approx([0.25, 0.5, 1, -1, 4, -3 * 730])
    assert picked(roomy, "brief_queues", "persistent_queues") == [8, 0]
    assert picked(tight, "brief_queues", "persistent_queues") == [0, 8]
    [lax] = cluster.json("plan", "capacity", "--workload", "roomy", "--ttft-ms", 5000, "--spares", 0)
    assert picked(lax, "sustainable_rate", "replicas_needed") == [2, 1]
    assert "never from GPU activity" in cluster("plan", "capacity", "--workload", "quiet").err


def test_a_resize_reads_2_02_to_1_52_per_thousand(cluster):
    before, after = cluster.json("plan", "compare", "resized", "--basis", "direct")
    assert [round(side["cost_per_1000_verified"], 2) for side in (before, after)] == [2.02, 1.52]
    assert picked(after, "wins", "first_day", "mean_latency_ms") == [True, "2026-11-06", 2000]
    assert "More than one" not in cluster("plan", "compare", "resized").err


def test_two_changes_and_no_difference_are_warned_of(cluster):
    result = cluster("plan", "compare", "medium", "--basis", "direct")
    assert "More than one thing changed" in result.err
    assert "No winner: the difference is within noise" in result.err
    before, after = cluster.json("plan", "compare", "medium", "--at", "2026-11-05T10:00", "--days", 1)
    assert (before["last_day"], after["first_day"]) == ("2026-11-04", "2026-11-06")


def test_the_cheap_service_that_fails_its_requirement_cannot_win(cluster):
    small, large = cluster.json("plan", "compare", "small", "LARGE", "--basis", "direct")
    assert (small["wins"], large["wins"]) == (False, True)
    assert large["price_per_extra_verified"] == pytest.approx(1.5 / 90)


def test_a_side_with_no_days_has_no_figure(cluster):
    result = cluster("plan", "compare", "large", "--at", "2026-11-02")
    assert "No winner: Before has no figure" in result.err


def test_the_change_log_follows_the_filters(cluster, snapshot):
    assert [row["what"] for row in cluster.json("plan", "changes")] == ["prompt", "GPUs", "engine"]
    assert len(changes(snapshot, Filters(date(2026, 11, 6), services=("MEDIUM",)))) == 1
    assert changes(snapshot, Filters(teams=("wild",))) == []


def test_throughput_agrees_with_the_serving_report(cluster):
    [row] = cluster.json("plan", "throughput", "--workload", "tight", "--gain", 27)
    [served] = [one for one in cluster.json("report", "serving") if one["workload"] == row["workload"]]
    assert row["cost"] == pytest.approx(served["cost_per_million_tokens"]) == pytest.approx(192 / 1.44)
    assert row["estimated_cost"] == pytest.approx(row["cost"] / 1.27)


def test_self_hosting_breaks_even_at_the_blended_price(cluster):
    [row] = cluster.json("plan", "self-host", "--workload", "tight")
    # Three tokens in at $1 a million for each out at $5 make $2 a million.
    # Its pod costs $1 an hour, of $12.50 and later $12 for all pods, beside $5 of idle.
    monthly = 730 * (1 + (5 / 12.5 + 5 / 12) / 2)
    assert picked(row, "monthly_cost", "break_even_monthly_tokens", "monthly_tokens") == pytest.approx(
        [monthly, monthly / 2 * 1e6, 1.44e6 / MONTHS]
    )
    assert row["most_monthly_tokens"] == pytest.approx(0.25 * 1000 * 3600 * 730)
    assert picked(row, "self_hosting_is_cheaper", "break_even_is_reachable") == [False, True]


def test_recommendations_have_each_planners_saving(snapshot):
    found = {one.action: one.monthly_saving for one in recommendations(snapshot, EVERYTHING)}
    quiet_saving = 7 * (86_400 - 390 - 15 - 30) / 3600
    assert found == pytest.approx(
        {
            "Stagger 4 jobs: peak 8 → 2 GPUs": 5 * 730,  # six GPUs are freed, but only five were idle
            "Resize roomy: 4 → 3 replicas": 730,
            "Move large's tasks to medium": 730 * (2 - 990 / 985),
            "Release quiet after 15 s without a request": quiet_saving / MONTHS,
            "Stop wild's pre-warms, of which 25% are used": 24 * 0.5 / MONTHS,
            "Add GPUs to tight: 1 → 4 replicas": -3 * 730,
        }
    )


def test_a_model_that_served_nothing_for_a_week_is_to_be_switched_off(home):
    week = [pod(f"{name}-0", 48, window=at(hours=12, days=day), length=24 * HOUR) for day in range(8) for name in "abc"]
    first, late = at(hours=13), at(hours=13, days=6)
    requests = [request(start, start + HOUR, name) for start, name in ((first, "a-0"), (first, "b-0"), (late, "b-0"))]
    covered = batch("requests", requests, covers_from=at(hours=12), covers_to=at(hours=12, days=8))
    writer.load(home, [batch("allocations", week), covered])

    # b served a request in its last week, and nothing is known of c.
    [advice] = recommendations(open_snapshot(home), EVERYTHING)
    assert advice.action == "Switch off a, which served nothing for 7 days"
    assert advice.monthly_saving == pytest.approx(2 * 730)
    assert "| It served nothing. | 1 | $336.00 | $1,460.00 |" in words(open_page(home, "idle", service="a"))
    [row] = Goodspend(home).json("plan", "unused")
    assert (row["cost"], row["monthly_saving"]) == pytest.approx((2 * 24 * 7, 2 * 730))


def test_nothing_is_recommended_on_two_days_or_to_a_member(cluster, snapshot):
    assert "at least 3 days" in cluster("plan", "recommend", "--to", "2026-11-03").err
    assert recommendations(snapshot.for_teams(frozenset({"ml"})), EVERYTHING) == []


def test_no_money_is_counted_twice():
    def candidate(action, saving, *claims):
        return Recommendation(action, saving, "", "", frozenset(claims))

    found = [
        candidate("release a", 90, ("a", None)),
        candidate("resize a", 100, ("a", None)),
        candidate("stop x on a", 80, ("a", "x")),
        candidate("stop x on b", 70, ("b", "x")),
        candidate("stop y on b", 60, ("b", "y")),
        candidate("release c", 500, ("c", None)),
        candidate("add to c", -10, ("c", None)),
    ]
    assert [one.action for one in choose(found)] == ["resize a", "stop x on b", "stop y on b", "add to c"]


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["compare", "large"], 1, "No change is logged"),
        (["compare", "large", "nobody"], 1, "No outcomes are loaded for nobody"),
        (["compare", "large", "Large"], 1, "the same service"),
        (["compare", "large", "--at", "0001-01-01"], 1, "out of range"),
        (["compare", "large", "small", "--at", "2026-11-03"], 2, "--at"),
        (["throughput"], 2, "--gain"),
        (["throughput", "--gain", "-100"], 1, "above -100%"),
        (["throughput", "--target-utilization", "120"], 1, "at most 100%"),
        (["self-host", "--input-price", "1"], 2, "both"),
        (["capacity", "--burst", "inf"], 1, "burst allowance"),
    ],
)
def test_refusals(cluster, arguments, code, message):
    assert message in cluster("plan", *arguments, code=code).err


def test_an_empty_home_says_what_to_load(goodspend):
    for command in ("recommend", "prewarm", "capacity", "changes"):
        assert goodspend.json("plan", command) == []
    assert "load jobs" in goodspend("plan", "schedule", code=1).err
    assert goodspend.json("plan", "self-host", "--input-price", 1, "--output-price", 2) == []
    [row] = goodspend.json("plan", "throughput", "--utilization", 60, "--target-utilization", 85)
    assert round(row["cheaper_by"], 3) == 0.294
