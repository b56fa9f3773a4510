"""The planners' rules, without a warehouse."""

import pytest

from models.core.kinds import KINDS
from models.core.settings.accounting import Service
from models.planning import prewarm
from models.planning.capacity import loadtests
from models.planning.capacity.loadtests import Targets
from models.planning.capacity.one_setup import replicas_needed, size
from models.planning.compare.verdict import Side, compare
from models.planning.self_hosting import break_even
from models.planning.throughput import cheaper_by
from models.reports.outcomes.figures import figures
from models.reports.outcomes.tally import Tally


def test_a_gain_in_throughput_is_a_smaller_fall_in_cost():
    assert round(cheaper_by(0.27), 3) == 0.213
    assert round(cheaper_by(utilization=0.6, target=0.85), 3) == 0.294
    assert cheaper_by(1, 0.4, 0.8) == 0.75
    assert break_even(1000, 0) is None


def test_at_the_break_even_hit_rate_prewarms_earn_what_they_cost():
    rate = prewarm.break_even_hit_rate(hit_cost=0.1, miss_cost=0.5, hit_worth=0.9)
    assert rate * 0.9 == pytest.approx(rate * 0.1 + (1 - rate) * 0.5)


def test_prewarms_without_a_load_time_or_a_price_are_not_judged():
    part = {"hits": 5, "misses": 5, "hit_cost": 1, "miss_cost": 4, "hit_unbilled": 0, "miss_unbilled": 1}
    part |= {"unpriced": 0, "load_seconds": 60, "wait_avoided_s": 300, "team": "t", "workload": "w"}
    row = prewarm.judge([part], 3600, {})
    assert (row["cost_per_hit"], row["price_per_avoided_s"], row["is_worth_it"]) == (1, 6 / 300, True)
    for lack in ({"load_seconds": None}, {"unpriced": 1}):
        row = prewarm.judge([part | lack], 3600, {})
        assert (row["price_per_avoided_s"], row["break_even_hit_rate"], row["is_worth_it"]) == (
            None,
            None,
            None,
        )


def run(rate, **other):
    row = dict.fromkeys(column.name for column in KINDS["loadtests"].columns)
    row |= {"request_rate": rate, "throughput": rate, "load_id": 1, "replicas": 1, "ttft_ms": 100, "tpot_ms": 20}
    return row | {"input_tokens": 1000, "output_tokens": 100, "hardware": "1 x H100"} | other


TARGETS = Targets(ttft_ms=500, tpot_ms=50, min_pass_rate=0.9)


@pytest.mark.parametrize(
    "fault",
    [
        {"throughput": 18.9},
        {"ttft_ms": 501},
        {"ttft_ms": None},
        {"tpot_ms": 51},
        {"pass_rate": 0.89},
        {"pass_rate": 89},
        {"completed": 98, "failed": 2},
        {"request_rate": None},
    ],
)
def test_a_rate_is_sustainable_only_if_it_meets_everything(fault):
    assert loadtests.sustainable([run(10), run(20, throughput=19)], TARGETS)["request_rate"] == 20
    assert loadtests.sustainable([run(10), run(20) | fault], TARGETS)["request_rate"] == 10


def test_runs_of_other_setups_are_never_pooled():
    runs = [
        run(1),
        run(2, input_tokens=1040),
        run(3, input_tokens=4000),
        run(4, hardware="L4"),
        run(1, ttft_ms=7),
    ]
    found = loadtests.ramps(runs)
    assert [[one["request_rate"] for one in ramp] for ramp in found] == [[1, 2], [3], [4]]
    assert found[0][0]["ttft_ms"] == 7


def test_replicas_cover_the_burst_and_a_failure():
    assert replicas_needed(10, 4, 0.2, 1) == 4
    assert replicas_needed(10.1, 4, 0.2, 1) == 5
    assert replicas_needed(0, 4, 0.2, 0) == 1


def sized(test=None, targets=TARGETS, fleet=None, **day):
    day = {"peak_rate": 10, "requests": 100, "input_tokens": 100_000, "output_tokens": 10_000} | day
    days = [{"is_by_minute": True, "brief_queues": 0, "persistent_queues": 0} | day] * 7
    workload = {"workload": "w", "services": [], "gpu_model": "NVIDIA-H100-80GB-HBM3"}
    fleet = fleet or {"most": 6, "mean": 6, "hourly_cost": 2}
    return size([test or run(8, replicas=2)], targets, workload, days, fleet, 0.2, 1)


def test_a_saving_is_from_the_mean_replicas_and_the_rate_per_replica():
    assert sized().row["monthly_saving"] == 2 * 2 * 730
    assert sized(fleet={"most": 6, "mean": 3, "hourly_cost": 2}).row["monthly_saving"] == 0


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"test": run(4, hardware="L40S")}, "tested on L40S"),
        ({"input_tokens": 300_000}, "3,000 input tokens"),
        ({"targets": Targets()}, "no latency target"),
        ({"is_by_minute": False}, "hourly means"),
        ({"test": run(4, ttft_ms=900)}, "No tested rate"),
    ],
)
def test_no_saving_is_given_on_evidence_that_does_not_fit(change, reason):
    result = sized(**change)
    assert result.row["monthly_saving"] is None
    assert reason in " ".join(result.blockers + result.doubts)


def side(name, cost, verified, tasks=1000, mix=None, daily=()):
    tally = Tally(tasks, verified, failed=tasks - verified, cost=cost, days_covered=1, has_lines=True)
    days = [{"cost": one, "cost_per_verified": one * len(daily) / verified} for one in daily]
    return Side(name, figures(tally, Service(min_pass_rate=0.8)), mix or {None: tasks}, days)


def test_a_clear_difference_wins_with_no_warning():
    result = compare(side("a", 2, 990), side("b", 1.5, 990))
    assert (result.verdict, result.warnings) == ("b wins: a verified outcome costs 25.0% less.", [])
    assert result.price_per_extra_verified is None


@pytest.mark.parametrize(
    ("other", "winner", "words"),
    [
        (side("b", 1.99, 990), None, "within noise"),
        (side("b", 1.5, 990, daily=(0.1, 0.2, 1.2)), None, "within noise"),
        (side("b", 2, 1980, 2000), "b", "The load differs"),
        (side("b", 1, 990, mix={"easy": 900, None: 100}), "b", "The task mix differs: 90%"),
        (side("b", 0.001, 10, 10), None, "under 30 graded"),
        (side("b", 0.1, 0), "a", "b fails its requirement"),
    ],
)
def test_an_unfair_comparison_gets_a_warning(other, winner, words):
    result = compare(side("a", 2, 990), other)
    assert result.winner == winner
    assert words in " ".join([result.verdict, *result.warnings])


def test_neither_wins_if_both_fail():
    assert compare(side("a", 2, 500), side("b", 1, 600)).winner is None
