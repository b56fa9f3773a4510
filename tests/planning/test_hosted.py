"""A self-hosted service against one that only calls an API, on one synthetic hour."""

import shutil

import pytest

from models.core.home import Home
from tests.support.build import at, call, configure, idle, load, pod, request
from tests.support.cli import Goodspend
from tests.support.pages import figures, open_page, words

ELSEWHERE = '[policy]\nidle = "platform"\nstandby = "owner"\n'
HOSTED = "openai/mini (bought)"


def graded(service, passed, failed, task_type="triage"):
    row = {"service": service, "finished_at": at(30), "task_type": task_type}
    return [row | {"verdict": "pass", "count": passed}, row | {"verdict": "fail", "count": failed}]


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    """Own: 1 serving, 3 standby and half of 4 idle, for 1,000 verified. Bought: 4 of calls, for 800 verified."""
    goodspend = Goodspend(Home(tmp_path_factory.mktemp("both")))
    tokens = {"input_tokens": 1_500_000, "output_tokens": 500_000}
    load(
        goodspend.home,
        allocations=[pod(cost=4), pod("other-0", 4), idle(4)],
        requests=[
            request(at(0), at(15), service="own", **tokens),
            call(at(), "mini", service="bought", team="ml", cost=4.0, **tokens),
            call(at(), "embed", service="finder", team="ml", cost=0.5, input_tokens=5_000_000),
        ],
        outcomes=[*graded("own", 1000, 0), *graded("bought", 800, 200), *graded("finder", 90, 10, "search")],
    )
    return goodspend


@pytest.fixture
def own(both, home):
    shutil.copytree(both.home.path, home.path)
    return Goodspend(home)


def offers(goodspend, *options):
    return {row["hosted"]: row for row in goodspend.json("plan", "self-host", *options)}


def compared(goodspend, *options):
    return {row["name"]: row for row in goodspend.json("plan", "compare", "own", "bought", *options)}


@pytest.mark.parametrize("settings", ["", ELSEWHERE])
def test_self_hosting_carries_its_idle_and_standby_whoever_pays(own, settings):
    configure(own.home, settings)
    row = offers(own)[HOSTED]
    names = ("cost_per_verified", "hosted_cost_per_verified", "hosted_pass_rate", "monthly_cost", "hosted_monthly_cost")
    assert [row[name] for name in names] == pytest.approx([0.006, 0.005, 0.8, 6 * 730, 5 * 730])
    assert [row["monthly_idle_cost"], row["monthly_warm_hold_cost"]] == pytest.approx([2 * 730, 3 * 730])
    assert row["break_even_monthly_tokens"] == pytest.approx(2e6 * 730 * 6 / 5)
    assert (row["compared_by"], row["self_hosting_is_cheaper"]) == ("verified outcomes", False)
    sides = compared(own)
    assert [sides[name]["cost_per_1000_verified"] for name in ("own", "bought")] == pytest.approx([6, 5])
    assert sides["bought"]["wins"]


def test_an_api_that_does_other_tasks_is_compared_by_price_only(both):
    row = offers(both)["openai/embed"]
    assert (row["compared_by"], row["hosted_per_million_tokens"]) == ("measured price", pytest.approx(0.1))
    assert "100% input tokens, and this workload has 75%" in row["note"]
    [given] = offers(both, "--input-price", 2, "--output-price", 4).values()
    assert (given["cost_per_million_tokens"], given["hosted_per_million_tokens"]) == pytest.approx((3, 2.5))


def test_a_narrow_basis_says_what_it_leaves_out(both):
    assert "an API's price includes" in both("plan", "compare", "own", "bought", "--basis", "working").err


def test_an_api_that_fails_its_requirement_or_lacks_prices_is_never_the_cheaper(own):
    configure(own.home, "[services.bought]\nmin_pass_rate = 0.9")
    assert offers(own)[HOSTED]["self_hosting_is_cheaper"] is None
    configure(own.home, "")
    load(own.home, requests=[call(at(), "mini", service="bought", team="ml")])
    assert offers(own)[HOSTED]["self_hosting_is_cheaper"] is None
    assert not any(row["wins"] for row in compared(own).values())


def test_the_page_starts_from_the_measured_alternative(both):
    page = open_page(both.home, "plan_throughput")
    assert (figures(page)["Self-hosted, a month"], figures(page)["Hosted, a month"]) == ("$4,380", "$3,650")
    assert "bought wins" in words(page)


@pytest.mark.parametrize(
    "outcomes",
    [graded("bought", 800, 200, None), [*graded("bought", 40, 10), *graded("bought", 760, 190, "poems")]],
    ids=["no type", "few of the same type"],
)
def test_services_are_paired_only_where_their_tasks_are_known_to_be_alike(own, outcomes):
    load(own.home, outcomes=outcomes)
    found = offers(own)
    assert {row["compared_by"] for row in found.values()} == {"measured price"}
    assert ("If own and bought do the same" in (found["openai/mini"]["note"] or "")) == (
        outcomes[0]["task_type"] is None
    )


@pytest.mark.parametrize("settings", ["", ELSEWHERE])
def test_as_invoiced_each_side_carries_its_own_providers_gap(own, settings):
    configure(own.home, settings)
    november = {"month": "2026-11"}
    invoices = [november | {"cluster": "prod", "amount": 6.0}, november | {"cluster": "api:openai", "amount": 4.725}]
    load(own.home, invoices=invoices)
    # The cluster cost half of its ledger of 12, and the API 5% more than its 4.5.
    sides = compared(own, "--basis", "invoiced")
    assert [sides[name]["cost_per_1000_verified"] for name in ("own", "bought")] == pytest.approx([3, 5.25])
    assert sides["own"]["wins"]
    assert ["far from the ledger" in (sides[name]["caveat"] or "") for name in ("own", "bought")] == [True, False]
