"""From the priced bill to the invoices, the statements and the cost per outcome."""

import json
from datetime import date
from decimal import Decimal

import pytest
from pytest import approx

from models.core.errors import Refused
from models.core.filters import Filters
from models.core.home import Home
from models.operations.current import open_snapshot
from models.reports.outcomes import bases_on_offer
from models.reports.outcomes.spend import makeup
from models.statements.bridge import bridge_from_json
from models.statements.change import drivers
from models.statements.statement import Line
from tests.support.build import HOUR, NOON, at, configure, costs, idle, load, pod, request
from tests.support.cli import Goodspend
from tests.support.pages import open_page, words

NOV, OCTOBER = "2026-11", at(days=-10)
STEPS = ("opencost", "shared_gpus", "rates", "currency", "ledger", "adjustment", "rounding", "charged")


def labels(team, service="other"):
    return f'{{"team": "{team}", "service": "{service}"}}'


@pytest.fixture(scope="module")
def company(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("home"))
    configure(home, '[clusters.JP]\ncurrency = "JPY"\n[workloads."owned/ml/book"]\ngpu_share = 0.25\n')
    node = {"window_start": NOON, "window_end": NOON + HOUR, "cluster": "owned", "node": "node-1"}
    load(
        home,
        exchange_rates=[{"month": NOV, "currency": "JPY", "rate": 0.0065}],
        allocations=[
            pod("llm-0", 7.5, gpus=3, labels=labels("support", "triage")),
            pod("train-0", 2.5, labels=labels("research")),
            pod("llm-0", 600, cluster="jp", labels=labels("tokyo")),
            *(pod(f"book-{n}", 4, cluster="owned", labels=labels("students", "books")) for n in range(2)),
            idle(0, cluster="owned"),
            pod("llm-0", 1, window=OCTOBER, labels=labels("support", "triage")),
        ],
        assets=[node | {"gpu_count": 1, "gpu_hours": 1, "gpu_cost": 4}],
        rates=[{"starts": date(2026, 1, 1), "cluster": "owned", "gpu_hourly": 3}],
        invoices=[
            *({"month": NOV, "cluster": "prod", "item": "GPU nodes", "amount": amount} for amount in (5, 3)),
            {"month": NOV, "cluster": "jp", "amount": 700, "currency": "JPY"},
        ],
        outcomes=[
            {"service": name, "finished_at": at(30), "verdict": "pass", "count": 10} for name in ("triage", "books")
        ],
    )
    return Goodspend(home)


def test_the_bridge_has_every_step_and_adds_up(company):
    found = {row["cluster"]: [row[step] for step in STEPS] for row in company.json("month", "invoices", NOV)}
    assert found == {
        "jp": [600, 0, 0, -596.1, 3.9, 0.65, 0, 4.55],
        "owned": [8, -4, -1, 0, 3, 0, 0, 3],
        "prod": [10, 0, 0, 0, 10, -2, 0, 8],
    }
    totals = {row["team"]: row["total"] for row in company.json("chargeback", NOV)}
    assert totals == {"support": 6, "research": 2, "tokyo": 4.55, "students": 3}
    assert "out_of_balance" not in [row["code"] for row in company.json("check")]


def test_a_bridge_that_was_stored_without_steps_reads_as_it_was():
    money = {"ledger": "1.00", "adjustment": "0.00", "rounding": "0.00", "charged": "1.00"}
    [row] = bridge_from_json(json.dumps([{"cluster": "prod", **money, "invoiced": None, "items": {}}]))
    assert row == {"cluster": "prod", "invoiced": None, "items": {}} | {key: Decimal(one) for key, one in money.items()}


def test_the_invoiced_basis_carries_each_lines_part_of_the_adjustment(company):
    def by_service(*flags):
        return {row["service"]: row for row in company.json("report", "outcomes", *flags)}

    invoiced, snapshot = by_service("--basis", "invoiced"), open_snapshot(company.home)
    assert (by_service()["triage"]["cost_per_verified"], invoiced["triage"]["cost_per_verified"]) == approx((0.75, 0.6))
    assert "no invoice" in invoiced["books"]["caveat"] and "no invoice" not in (invoiced["triage"]["caveat"] or "")
    [part] = makeup(snapshot.for_teams(frozenset({"support"})), Filters(services=("triage",)), "invoiced")
    assert part["cost"] == approx(6)
    assert "invoiced" in bases_on_offer(snapshot)
    assert "invoiced" not in bases_on_offer(snapshot, Filters(last_day=OCTOBER.date()))


def test_the_month_end_page_shows_the_steps_and_the_gap(company):
    page = open_page(company.home, "month_end", month=NOV)
    assert "+ Shared GPUs" in [column for table in page.dataframe for column in table.value.columns]
    assert "The invoices of prod for 2026-11 come to 8.00 USD, and its ledger to 10.00" in words(page)


def test_a_closed_month_takes_rates_as_corrections_and_never_in_another_currency(home, goodspend, tmp_path):
    def corrections():
        return {row["team"]: row["correction"] for row in goodspend.json("chargeback", "2026-12")}

    load(home, allocations=[pod(cost=4), pod(cost=4, window=at(days=30)), pod(cost=4, cluster="lab")])
    (invoice := tmp_path / "invoice.csv").write_text("month,cluster,amount\n2026-11,Lab,4000\n2026-11,labs,1")
    said = goodspend("load", "invoices", invoice).err
    assert "come to 4,000.00 USD, and its ledger to 4.00" in said and "labs has an invoice" in said
    assert "come to 4,000.00 USD" in goodspend("close", NOV, "--force").err
    closed = goodspend("chargeback", NOV, "--format", "csv").out

    [rate] = load(home, rates=[{"starts": date(2026, 11, 1), "ends": date(2026, 11, 30), "gpu_hourly": 2.5}])
    assert corrections() == {"ml": -1.5}
    goodspend("undo", rate.id)
    assert corrections() == {"ml": 0}

    configure(home, 'currency = "JPY"\noriginal_currency = "JPY"')
    with pytest.raises(Refused, match="2026-11 was closed in USD"):
        load(home, allocations=[pod(cost=100, window=at(hours=1))])
    assert corrections() == {"ml": 0}
    assert "currency_changed" in [row["code"] for row in goodspend.json("check")]
    assert goodspend("chargeback", NOV, "--format", "csv").out == closed


def test_a_rate_reaches_a_compacted_month(home, goodspend):
    served = request(at(days=-40), at(15, days=-40), team="search")
    load(home, allocations=[pod(cost=4, window=at(days=-40))], requests=[served])
    goodspend("compact", "--keep-days", 0)
    load(home, rates=[{"starts": date(2026, 1, 1), "gpu_hourly": 2}])
    assert costs(home, "team", "state") == {("search", "serving"): 0.5, ("search", "standby"): 1.5}


def test_rupiah_fit_in_every_sum(home, goodspend):
    configure(home, 'currency = "IDR"')
    day = [pod(cost=60_000_000, window=at(hours=n - 12)) for n in range(24)]
    load(
        home,
        allocations=[*day, idle(5_000_000_000)],
        invoices=[{"month": NOV, "cluster": "prod", "amount": 7_000_000_000_000}],
    )
    assert costs(home, "state") == {"unmeasured": 1_440_000_000, "idle": 5_000_000_000}
    assert goodspend.json("chargeback", NOV)[0]["total"] == 7_000_000_000_000
    goodspend("close", NOV, "--force")
    goodspend("check")


def test_a_cluster_currency_without_an_exchange_rate_is_never_ignored(home, goodspend):
    load(home, allocations=[pod(cost=600)])
    configure(home, '[clusters.prod]\ncurrency = "JPY"')
    assert "JPY has no exchange rate into USD for 2026-11" in goodspend("report", "ledger", code=1).err
    with pytest.raises(Refused, match="JPY would have no exchange rate into USD for 2026-10"):
        load(home, allocations=[pod(window=OCTOBER)], exchange_rates=[{"month": NOV, "currency": "JPY", "rate": 0.01}])
    load(home, exchange_rates=[{"month": "2026-01", "currency": "JPY", "rate": 0.01}])
    assert costs(home, "team") == {"ml": 6}
    assert "unknown_cluster" not in [row["code"] for row in goodspend.json("check")]
    configure(home, '[clusters.prood]\ncurrency = "JPY"')
    assert "unknown_cluster" in [row["code"] for row in goodspend.json("check")]


def test_a_price_rise_is_rate_though_each_run_has_a_new_name():
    def run(name, hours, amount):
        place = ("prod", "train", f"prod/{name}", "active")
        return Line("a", "a", None, None, "working", *place, None, None, Decimal(hours), Decimal(amount))

    before = [run("ml/run-1", 10, 20), run("ml/run-2", 30, 60)]
    after = [run("ml/run-3", 50, 150), run("ci-7/run-4", 1, 3), run("ml/small", 10, 5)]
    cards = {line.workload: "L4" if "small" in line.workload else "H100" for line in [*before, *after]}
    found = drivers(before, after, cards, {}, {})
    assert {row["workload"]: row["amount"] for row in found if row["cause"] == "rate"} == {
        "prod/ml/run-3": 50,
        "prod/ci-7/run-4": 1,
    }
    assert sum(row["amount"] for row in found if row["cause"] == "volume") == (51 - 40) * 2 + 5
