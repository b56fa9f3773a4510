import csv
import io
from datetime import date

import pytest

from models.core.home import Home
from models.operations.current import open_snapshot
from models.reports import pools
from models.reports.findings import findings
from models.statements.reading import statement_of
from tests.pools.cases import START, TARIFF, pool, totals
from tests.support.build import at, configure, costs, idle, load, pod, request
from tests.support.cli import Goodspend

HEAD = "starts,ends,workload,input_per_million,output_per_million"


@pytest.fixture(scope="module")
def priced(tmp_path_factory):
    goodspend = Goodspend(Home(tmp_path_factory.mktemp("tariff")))
    configure(goodspend.home, '[teams.big]\nmonthly_budget = 10\n[models]\nllama = "prod/ml/llm"')
    load(goodspend.home, **pool(), tariffs=[TARIFF])
    return goodspend


def test_teams_pay_the_price_and_the_ledger_keeps_the_cost(priced):
    assert totals(priced) == {"big": 5, "small": 0.5, "ml": 144.5}
    assert {row["team"]: row["tariff"] for row in priced.json("chargeback", "2026-11")} == {
        "big": -70,
        "small": -74.5,
        "ml": 144.5,
    }
    assert costs(priced.home, "team") == {"big": 75, "small": 75}


def test_a_statement_reads_as_tokens_times_price(priced):
    page = priced("chargeback", "2026-11", "--team", "small", "--format", "html").out
    assert "600,000 input tokens × 0.5 + 100,000 output tokens × 2 a million" in page
    assert "× 0.5 a million: 5.00" in priced("month", "why", "2026-11", "--team", "big").err


def test_the_journal_budgets_and_a_policy_trial_follow_it(priced):
    journal = csv.DictReader(io.StringIO(priced("chargeback", "2026-11", "--format", "journal").out))
    assert {row["team"]: row["debit"] for row in journal} == {
        "big": "5.00",
        "small": "0.50",
        "ml": "144.50",
        "": "0.00",
    }
    assert {row["team"]: row["spent"] for row in priced.json("month", "budgets")} == totals(priced)
    forecasts = open_snapshot(priced.home).select("select team, spent::double as spent from team_forecasts")
    assert {row["team"]: row["spent"] for row in forecasts} == totals(priced)
    tried = {
        row["team"]: (row["today"], row["trial"])
        for row in priced.json("month", "try", "2026-11", "--idle", "platform")
    }
    assert tried == {"big": (5, 5), "small": (0.5, 0.5), "ml": (144.5, 114.5), "platform": (0, 30)}


def test_the_owner_sees_what_was_recovered_and_a_member_only_its_own(priced):
    [owner] = [row for row in priced.json("report", "tariffs") if row["team"] == "ml"]
    assert (owner["recovered"], owner["pool_cost"], owner["gain"]) == (5.5, 150, -144.5)
    assert statement_of(open_snapshot(priced.home).for_teams(frozenset({"big"})), "2026-11").total == 5


def test_the_break_even_price_recovers_the_cost(priced):
    prices = pools.break_even(open_snapshot(priced.home), "prod/ml/llm")
    assert (float(prices.input), float(prices.output)) == pytest.approx((150 / 11, 4 * 150 / 11))


@pytest.mark.parametrize(
    ("kind", "text", "words"),
    [
        ("tariffs", f"{HEAD}\n2026-12-01,2026-12-20,prod/ml/llm,1,1\n2026-12-15,,prod/ml/llm,2,2", "overlap"),
        ("tariffs", f"{HEAD}\n2026-11-01,,llm,1,1", "overlap"),
        ("tariffs", f"{HEAD}\n2026-12-01,,prod/ml/llm,-1,1", "input_per_million"),
        ("tariffs", f"{HEAD}\n2026-12-01,,prod/ml/lmm,1,1", "Did you mean prod/ml/llm"),
        ("tariffs", f"{HEAD},currency\n2026-12-01,,prod/ml/llm,1,1,EUR", "no exchange rate"),
        ("reservations", "starts,team,gpus\n2026-12-01,smal,1", "Did you mean small"),
        ("reservations", "starts,team,gpus,cluster\n2026-12-01,big,1,dev", "no bill has a cluster 'dev'"),
        ("reservations", "starts,team,gpus,cluster\n2026-12-01,big,1,prod\n2026-12-05,big,2,", "overlap"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(priced, tmp_path, kind, text, words):
    before = priced.json("loads")
    (file := tmp_path / f"{kind}.csv").write_text(text + "\n")
    assert words in priced("load", kind, file, code=1).err
    assert priced.json("loads") == before


def test_a_token_rate_for_our_own_model_points_to_tariffs(priced, tmp_path):
    (file := tmp_path / "rates.csv").write_text("starts,model,input_per_million\n2026-11-01,llama,1\n")
    assert "load tariffs" in priced("load", "rates", file).err


def test_a_trial_gives_what_each_split_and_a_tariff_would(goodspend):
    rows = {
        "allocations": [pod(cost=60), idle(30)],
        "requests": [
            request(at(0), at(10), team="rag", input_tokens=3_000_000, output_tokens=0),
            request(at(10), at(40), team="chat", input_tokens=200_000, output_tokens=200_000),
        ],
    }
    load(goodspend.home, **rows)
    expected = [
        {"team": "chat", "seconds": 67.5, "tokens": 22.5, "tariff": 0.6},
        {"team": "ml", "seconds": 0, "tokens": 0, "tariff": 86.4},
        {"team": "rag", "seconds": 22.5, "tokens": 67.5, "tariff": 3},
    ]
    trial = ("month", "try", "2026-11", "--workload", "llm", "--input-per-million", "1", "--output-per-million", "2")
    assert goodspend.json(*trial) == expected
    configure(goodspend.home, '[workloads.llm]\nsplit = "tokens"')
    assert goodspend.json(*trial) == expected
    assert totals(goodspend) == {"chat": 22.5, "rag": 67.5}


def test_a_price_is_all_in_and_traffic_without_counts_stays_at_cost(goodspend):
    load(
        goodspend.home,
        allocations=[pod(cost=60), pod("job-0", 30, labels='{"team": "mixed"}'), idle(45)],
        requests=[
            request(at(0), at(20), team="old", input_tokens=4_000_000, cached_input_tokens=2_000_000, output_tokens=0),
            request(at(20), at(30), team="mixed", input_tokens=2_000_000, output_tokens=0),
            request(at(30), at(40), team="mixed"),
            request(at(40), at(60), team="blind"),
        ],
        tariffs=[TARIFF | {"cached_input_per_million": 0.1}],
        recharges=[
            {"starts": START, "team": "old", "to_team": "new"},
            {"starts": START, "team": "ml", "to_team": "ops"},
        ],
        invoices=[{"month": "2026-11", "cluster": "prod", "amount": 270.0}],
    )
    # Idle adds half to each cost, and the invoice doubles it.
    assert totals(goodspend) == {"new": 1.2, "mixed": 1 + 3 * (10 + 30), "blind": 3 * 20, "ops": 3 * 30 - 2.2}
    assert "30.00 has no token counts" in goodspend("chargeback", "2026-11", "--team", "blind", "--format", "html").out
    found = {row["code"]: row["cost"] for row in findings(open_snapshot(goodspend.home))}
    assert found["tariff_without_tokens"] == pytest.approx(45)


def test_a_tariff_or_a_reservation_that_reaches_a_closed_month_is_a_correction(goodspend):
    load(goodspend.home, **pool())
    goodspend("close", "2026-11", "--force")
    closed = goodspend("chargeback", "2026-11", "--format", "html").out
    [tariff] = load(goodspend.home, tariffs=[TARIFF, TARIFF | {"starts": date(2026, 12, 1), "input_per_million": 9.0}])
    assert totals(goodspend, "2026-12") == {"big": -70, "small": -74.5, "ml": 144.5}
    goodspend("undo", tariff.id)
    load(goodspend.home, reservations=[{"starts": START, "team": "big", "gpus": 1.0}])
    assert totals(goodspend, "2026-12") == {"big": 15, "small": -15}
    assert goodspend("chargeback", "2026-11", "--format", "html").out == closed
