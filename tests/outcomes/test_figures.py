import pytest

from models.core.settings.accounting import Service
from models.reports.outcomes.figures import caveats, figures, is_settled
from models.reports.outcomes.intervals import wilson
from models.reports.outcomes.tally import Tally
from tests.outcomes.helpers import assert_has


def row(verified=0, late=0, failed=0, pending=0, service=None, **other):
    known = {"cost": 2.0, "has_lines": True, "days_covered": 1} | other
    tally = Tally(verified + late + failed + pending, verified, late, failed, pending, **known)
    return figures(tally, service or Service())


@pytest.mark.parametrize(("successes", "tries"), [(8, 10), (1, 3), (325, 500), (45, 50)])
def test_the_ends_of_the_interval_are_196_standard_errors_from_the_share(successes, tries):
    for end in wilson(successes, tries):
        assert abs(successes / tries - end) / (end * (1 - end) / tries) ** 0.5 == pytest.approx(1.96, abs=1e-3)


def test_the_interval_at_the_extremes():
    assert wilson(0, 0) is None
    assert wilson(0, 10) == (0, pytest.approx(3.8415 / 13.8415, abs=1e-4))
    assert wilson(10, 10) == (pytest.approx(10 / 13.8415, abs=1e-4), 1)


def test_a_declared_sample_is_extrapolated_and_labelled():
    found = row(45, 0, 5, 950, Service(sampled=True))
    assert_has(found, cost_per_verified=2 / 900, estimated_verified=900, estimated=True, graded_share=0.05)
    assert (round(found["cost_per_verified_low"], 5), round(found["cost_per_verified_high"], 5)) == (
        0.00209,
        0.00254,
    )
    assert caveats(found) == ["Estimated from a random sample of 50 of its 1,000 tasks."]


def test_without_the_declaration_pending_tasks_only_give_bounds():
    assert_has(
        row(45, 0, 5, 950),
        cost_per_verified=None,
        estimated=False,
        cost_per_verified_best=2 / 995,
        cost_per_verified_worst=2 / 45,
    )


@pytest.mark.parametrize(
    ("counts", "settings", "meets"),
    [
        ((98, 0, 2), {"min_pass_rate": 0.98}, True),
        ((97, 0, 3), {"min_pass_rate": 0.98}, False),
        ((90, 10, 0), {"min_pass_rate": 0.98}, False),
        ((90, 10, 0), {"min_pass_rate": 0.98, "min_on_time_rate": 0.9}, True),
        ((90, 10, 900), {"min_on_time_rate": 0.9}, True),
        ((0, 0, 30), {"min_pass_rate": 0.5}, False),
        ((29, 0, 0, 500), {"min_pass_rate": 0.5}, None),
        ((3, 0, 0), {"min_pass_rate": 0.5, "min_graded": 3}, True),
        ((0, 0, 0, 5), {"min_pass_rate": 0.5, "min_graded": 0}, None),
        ((100, 0, 0), {}, None),
    ],
)
def test_the_requirement(counts, settings, meets):
    assert row(*counts, service=Service(**settings))["meets_requirement"] is meets


@pytest.mark.parametrize(
    ("facts", "reason"),
    [
        ({"failed": 3}, "No graded task passed"),
        ({"pending": 3}, "No task has been graded"),
        ({"late": 3}, "was late"),
        ({"pending": 3, "needs_min_score": 3}, "min_score"),
        ({"pending": 3, "needs_timing": 3}, "latency_ms"),
        ({"verified": 3, "cost": None, "has_lines": False}, "No cost is booked"),
        ({"verified": 3, "cost": None}, "this basis"),
        ({"verified": 3, "cost": 0.0}, "zero or negative"),
        ({"verified": 3, "is_partial": True}, "Other teams pay"),
        ({"verified": 3, "service": Service(sampled=True)}, "marked as sampled"),
        ({"tasks_left_out": 3, "unbilled_tasks": 3}, "outside the billed windows"),
        ({"days_covered": 0}, "No outcomes cover"),
    ],
)
def test_an_empty_figure_says_why(facts, reason):
    found = row(**facts)
    assert reason in found["why"]
    assert_has(found, cost_per_verified=None, cost_per_1000_verified=None, cost_per_verified_low=None)


def test_a_figure_with_many_pending_tasks_is_not_compared_unless_extrapolated():
    assert is_settled(row(98, pending=2))
    assert not is_settled(row(97, pending=3))
    assert is_settled(row(5, pending=95, service=Service(sampled=True)))


def test_review_is_priced_beside_the_cost_and_only_with_a_rate():
    priced = row(10, service=Service(review_hourly_rate=40), review_minutes=90)
    assert_has(priced, review_cost=60, review_cost_per_verified=6, cost=2, cost_per_verified=0.2)
    assert_has(row(10, review_minutes=90), review_minutes=90, review_cost=None)
