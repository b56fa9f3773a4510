"""`report serving`. Every pod costs 3.60 an hour."""

import math
import random
from datetime import date

import pytest
from pytest import approx

from models.core.filters import Filters
from models.core.home import Home
from models.operations.current import open_snapshot
from models.reports.serving import serving, serving_with_total
from models.reports.serving.latency import percentile
from tests.support.build import at, configure, load, pod, request
from tests.support.cli import Goodspend
from tests.support.pages import figures, open_page, words
from tests.telemetry.test_metrics_evidence import FINISHED, GENERATED, HOUR, scraped

PROMPT, TTFT = "vllm:prompt_tokens_total", "vllm:time_to_first_token_seconds_bucket"
SKEWED = [random.Random(n).lognormvariate(5, 1) * (1 + 9 * (n % 10 == 0)) for n in range(3000)]


def engine(name, prompt, generated, minutes=HOUR):
    return (
        scraped(name, lambda m: m % 4 == 0, minutes)
        + scraped(name, prompt, minutes, PROMPT)
        + scraped(name, generated, minutes, GENERATED)
    )


def twenty(name, **other):
    """A minute each, with first tokens after 100, 200 ... 2,000 ms."""
    tokens = {"input_tokens": 40_000, "output_tokens": 10_000}
    return [
        request(at(n * 3), at(n * 3 + 1), name, ttft_ms=100.0 * (n + 1), queue_ms=float(n), **tokens | other)
        for n in range(20)
    ]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("home"))
    configure(
        home,
        """
        services = { records = { ttft_ms = 500 }, buckets = { ttft_ms = 200 } }
        profiles.mine = { input_tokens = ["my_in"], output_tokens = ["my_out"] }
        """,
    )
    names = "records both reset born part buckets alias bare queue days".split()  # noqa: SIM905
    cumulative = {0.1: 50, 0.25: 90, 0.5: 100, math.inf: 100}
    load(
        home,
        allocations=[
            *(pod(f"{name}-0") for name in names),
            pod("queue-1", start=at(30)),
            pod("part-0", window=at(hours=1)),
            pod("days-0", window=at(days=1)),
        ],
        requests=[
            *twenty("records-0", team="search"),
            *twenty("both-0"),
            request(at(1), at(2), "bare-0"),
            *(
                request(at(1, days=n % 10 == 0), at(2, days=n % 10 == 0), "days-0", ttft_ms=ms)
                for n, ms in enumerate(SKEWED)
            ),
        ],
        metrics=[
            *engine("both-0", lambda m: 5e6 + m * 15_000, lambda m: 1e6 + m * 5_000),
            *engine("reset-0", lambda m: 1000 + m * 10 if m <= 30 else (m - 30) * 10, 0),
            *scraped("reset-0", lambda m: 7 + m, metric=FINISHED),
            *engine("born-0", lambda m: 400 + m * 10, 0, range(10, 61)),
            *scraped(
                "born-0",
                (at(1) - at().replace(1970, 1, 1, 0)).total_seconds(),
                [10],
                "process_start_time_seconds",
            ),
            *engine("part-0", lambda m: m * 10_000, 0, range(30, 61)),
            *engine("alias-0", lambda m: m * 100, 0),
            *scraped("alias-0", lambda m: m * 7, metric="my_in"),
            *scraped("alias-0", lambda m: m * 5, metric="my_out"),
            *(
                row
                for le, count in cumulative.items()
                for row in scraped("buckets-0", lambda m, count=count: 3 + count * (m > 0), [0, 60], TTFT, le=le)
            ),
            *scraped("queue-0", lambda m: 8 * (m < 15), range(60), "vllm:num_requests_waiting"),
            *scraped("queue-1", 2, range(30, 60), "vllm:num_requests_waiting"),
        ],
    )
    return home


@pytest.fixture(scope="module")
def rows(built):
    return {row["workload"].split("/")[-1]: row for row in Goodspend(built).json("report", "serving")}


def some(row, **expected):
    assert {name: row[name] for name in expected} == approx(expected)


def test_records_give_what_a_person_would_work_out(rows):
    some(rows["records"], requests=20, input_tokens=800_000, output_tokens=200_000, cost_per_million_tokens=3.6)
    busy = (20 * 60 - sum(range(20)) / 1000) / 3600  # less the time in the queue
    some(rows["records"], working_cost_per_million_tokens=3.6 * busy, busy_share=busy, busy_share_margin=0)
    some(rows["records"], p50_ttft_ms=1000, p95_ttft_ms=1900, p95_queue_ms=18, on_target_share=0.25)


def test_the_engines_tokens_are_never_added_to_the_records(rows):
    some(rows["both"], requests=20, input_tokens=900_000, output_tokens=300_000, unrecorded_tokens=200_000)
    some(rows["both"], cost_per_million_tokens=3.0)


def test_a_counter_that_drops_was_reset(rows):
    some(rows["reset"], input_tokens=600, requests=60)


def test_a_first_value_counts_only_if_the_engine_just_started(rows):
    some(rows["born"], input_tokens=1000, cost_per_million_tokens=3600)
    some(rows["part"], input_tokens=300_000)


def test_only_time_with_known_tokens_is_priced(rows):
    some(
        rows["part"],
        cost=3.6,
        priced_cost=1.8,
        cost_per_million_tokens=6,
        working_cost_per_million_tokens=None,
    )
    some(rows["bare"], requests=1, input_tokens=None, cost_per_million_tokens=None, p95_ttft_ms=None)


def test_a_users_profile_comes_first_and_two_names_are_not_added(rows):
    some(rows["alias"], input_tokens=420, output_tokens=300)


def test_buckets_give_estimates_with_their_bounds(rows):
    some(rows["buckets"], p50_ttft_ms=100, p95_ttft_ms=375, p95_ttft_ms_at_most=500, p95_queue_ms=None)
    some(rows["buckets"], on_target_share=None, on_target_at_least=0.5, on_target_at_most=0.9)


def test_a_sampled_busy_share_has_a_margin(rows):
    assert rows["reset"]["busy_share"] == approx(0.25)
    assert rows["reset"]["busy_share_margin"] == approx(1.96 * math.sqrt(0.25 * 0.75 / 60), rel=0.02)


def test_queue_depth_and_replicas(built, rows):
    some(rows["queue"], mean_queue_depth=2 + 1, peak_queue_depth=8)
    [window] = open_snapshot(built).select("from serving_windows where workload = 'prod/ml/queue'")
    assert window["replicas"] == 1.5


def test_a_periods_percentile_is_of_all_its_requests(built, rows):
    assert rows["days"]["p95_ttft_ms"] == approx(sorted(SKEWED)[2849], rel=0.02)
    [row] = serving(open_snapshot(built), Filters(first_day=date(2026, 11, 3)))
    assert row["p95_ttft_ms"] == approx(sorted(SKEWED[::10])[284], rel=0.02)


def test_a_team_filter_picks_workloads_and_totals_divide_sums(built):
    snapshot = open_snapshot(built)
    assert [row["workload"] for row in serving(snapshot, Filters(teams=("Search",)))] == ["prod/ml/records"]
    _, total = serving_with_total(snapshot, Filters(services=("records", "both")))
    some(total, requests=40, cost_per_million_tokens=7.2 / 2.2)


def test_an_owner_sees_the_whole_price_and_a_mere_user_sees_nothing(built):
    snapshot = open_snapshot(built)
    assert serving(snapshot.for_teams(frozenset({"search"}))) == []
    seen = {row["workload"]: row for row in serving(snapshot.for_teams(frozenset({"ml"})))}
    some(seen["prod/ml/records"], cost=3.6, cost_per_million_tokens=3.6)


def test_the_table_says_which_latencies_are_estimates(built):
    assert "p95_ttft_ms is at most 500" in Goodspend(built)("report", "serving").err


def test_an_empty_home_says_what_to_do(goodspend):
    assert "Prometheus" in goodspend("report", "serving").err
    assert goodspend.json("report", "serving") == []


def test_a_percentile_beyond_the_last_bucket_is_unknown():
    assert percentile(95, [], [(0, 300, 90), (300, math.inf, 10)]).value is None


def test_records_and_buckets_merge():
    recorded, buckets = [(50, 50, 40), (900, 900, 10)], [(100, 200, 50)]
    assert percentile(50, recorded, buckets).value == approx(120)
    assert percentile(95, recorded, buckets).value == 900
    assert percentile(30, recorded, buckets).value == 50


def test_a_csv_of_metrics_takes_buckets(home, goodspend, tmp_path):
    counts = {"0.1": 10, "0.5": 20, "+Inf": 20}
    lines = [f"{at(m)},llm-0,{TTFT},{count * m // 60},{le}" for le, count in counts.items() for m in (0, 60)]
    (file := tmp_path / "metrics.csv").write_text("\n".join(["time,pod,name,value,le", *lines]))
    load(home, allocations=[pod()])
    goodspend("load", "metrics", file)
    [row] = goodspend.json("report", "serving")
    assert row["p95_ttft_ms"] == approx(460)


def test_the_page_shows_the_reports_figures_and_bucket_bounds(built):
    page = open_page(built, "serving", service="records")
    assert figures(page) == {
        "Per million tokens": "$3.60",
        "Per million, working": "$1.20",
        "Requests": "20",
        "Busy time": "33%",
        "Within target": "25%",
    }
    assert "no measure of spare capacity" in words(page)
    page = open_page(built, "serving", service="buckets")
    assert figures(page)["Per million tokens"] == "Not measured"
    assert "| ≤ 100 ms | ≤ 500 ms |" in words(page) and "50% to 90%" in words(page)


def test_the_page_says_what_to_send_when_there_is_only_a_bill(home):
    load(home, allocations=[pod()])
    page = open_page(home, "serving")
    assert "not measured" in words(page) and not figures(page)
