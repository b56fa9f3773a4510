"""OpenAI's and Anthropic's cost reports, from a stand-in on loopback."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest

from models.operations.current import open_snapshot
from tests.support.build import at, configure, load, request
from tests.support.json_server import json_server

DAY = timedelta(days=1)
FIRST, NO_AMOUNT = datetime(2026, 8, 15, tzinfo=UTC), datetime(2026, 10, 9, tzinfo=UTC)


class Providers:
    """Each day from 15 August costs 1.25 and 0.001 dollars, in two results. A page has a week."""

    def __init__(self):
        self.extra, self.fault = Decimal("0.001"), lambda day: None

    def __call__(self, path, query, headers):
        if path == "/v1/organization/costs" and headers["Authorization"] == "Bearer admin-key":
            start, end = (datetime.fromtimestamp(int(query[one]), UTC) for one in ("start_time", "end_time"))
        elif path == "/v1/organizations/cost_report" and headers["x-api-key"] == "admin-key":
            assert headers["anthropic-version"] and not headers["Authorization"]
            start, end = datetime.fromisoformat(query["starting_at"]), datetime.fromisoformat(query["ending_at"]) - DAY
        else:
            return 401, {"error": {"message": f"Bad key {headers['x-api-key'] or headers['Authorization']}"}}
        days = [start + n * DAY for n in range(int(query.get("page", 0)), (end - start).days)]
        following = str((days[7] - start).days) if days[7:] else None
        data = [self._bucket(day, "start_time" in query) for day in days[:7]]
        return self.fault(days[0]) or (200, {"data": data, "has_more": bool(following), "next_page": following})

    def _bucket(self, day, is_openai):
        dollars = [Decimal("1.25"), self.extra] if day >= FIRST else []
        if is_openai:
            results = [{"amount": {"value": float(one), "currency": "usd"}} for one in dollars]
            results += [{"amount": None}, {"amount": {"value": None, "currency": None}}] * (day == NO_AMOUNT)
            return {"start_time": int(day.timestamp()), "results": results}
        results = [{"amount": str(one * 100), "currency": "USD"} for one in dollars]
        return {"starting_at": f"{day:%Y-%m-%dT%H:%M:%SZ}", "results": results}


@pytest.fixture
def providers(home, clock, monkeypatch):
    monkeypatch.setenv("KEY", "admin-key")
    with json_server(stand_in := Providers()) as url:
        stand_in.table = lambda name, type_: f'[sources.{name}]\ntype = "{type_}"\nurl = "{url}"\ntoken_env = "KEY"\n'
        configure(home, stand_in.table("openai", "openai") + stand_in.table("anthropic", "anthropic"))
        yield stand_in


def invoices(home):
    rows = open_snapshot(home).select("select cluster, month, sum(amount) as amount from invoices group by all")
    return {(row["cluster"], row["month"]): row["amount"] for row in rows}


def of_both(**months):
    return {
        (f"api:{provider}", f"2026-{month[1:]}"): Decimal(amount)
        for provider in ("openai", "anthropic")
        for month, amount in months.items()
    }


def test_finished_months_become_invoices_in_dollars_and_follow_restatements(home, goodspend, providers, clock):
    assert "8.76 USD in the last 7 days" in goodspend("init").out
    assert "2026-10-09: a line of the report has no amount" in goodspend("pull").err
    assert invoices(home) == of_both(m10="38.781")  # 31 days at 1.251, and nothing of November
    assert {row["status"] for row in goodspend.json("pull")} == {"nothing new"}

    assert "2026-07: the report is empty" in goodspend("pull", "--from", "2026-07-20", "--to", "2026-08-20").err
    assert invoices(home) == of_both(m08="21.267", m10="38.781")

    providers.extra = Decimal("0.75")
    clock(datetime(2026, 12, 1, 9))
    goodspend("pull")
    assert invoices(home) == of_both(m08="21.267", m10="62")
    clock(datetime(2026, 12, 2, 9))
    goodspend("pull")
    assert invoices(home) == of_both(m08="21.267", m10="62", m11="60")


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ((500, {"error": "down"}), "answered 500"),
        ((200, {"data": [], "has_more": True, "next_page": None}), "complete cost report"),
        ((200, {"data": [{"results": []}], "has_more": False}), "complete cost report"),
    ],
)
def test_a_month_with_a_bad_page_is_not_stored_but_those_before_it_are(home, goodspend, providers, answer, said):
    providers.fault = lambda day: answer if (day.month, day.day) == (10, 15) else None
    assert goodspend("pull", "--from", "2026-09-01", code=1).err.count(said) == 2
    assert invoices(home) == of_both(m09="37.53")


def test_a_wrong_key_is_reported_and_never_shown(goodspend, providers, monkeypatch):
    monkeypatch.setenv("KEY", "my-secret")
    result = goodspend("pull", code=1)
    assert result.err.count("Check token_env") == 2 and "my-secret" not in result.err + result.out


def test_two_accounts_add_up_once_each_has_its_item(home, goodspend, providers):
    both = providers.table("one", "openai") + providers.table("two", "openai")
    configure(home, both)
    assert "give each its own item" in goodspend("pull", code=1).err
    configure(home, f'{both}item = "research"')
    goodspend("pull")
    assert invoices(home) == {("api:openai", "2026-10"): Decimal("77.562")}


def test_an_unknown_type_is_refused_with_those_that_the_registry_has(home, goodspend):
    configure(home, '[sources.gateway]\ntype = "lightllm"')
    assert "anthropic, folder, litellm, openai, sql" in goodspend("pull", code=1).err


def test_spend_that_bypassed_the_gateway_is_the_months_adjustment(home, goodspend, providers):
    call = request(at(days=-10), at(1, days=-10), pod=None, model="large", provider="openai", cost=30, team="search")
    load(home, requests=[call])
    goodspend("pull", "openai")
    [row] = goodspend.json("chargeback", "2026-10")
    assert (row["team"], row["hosted_api"], row["adjustment"], row["total"]) == ("search", 30, 8.78, 38.78)
