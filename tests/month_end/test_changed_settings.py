"""A change of time zone or currency never doubles, drops or relabels money."""

from datetime import date, datetime

import pytest

from models.core.errors import Refused
from models.core.settings.saving import Edit
from models.operations import editing
from tests.month_end.company import DEC, NOV, totals
from tests.support.build import HOUR, at, call, configure, costs, load, pod
from tests.support.pages import open_page

JAN = "2027-01"
EUROS = 'currency = "EUR"\noriginal_currency = "USD"'


def two_days(home):
    """$10 an hour, on the last day of November and the first of December in UTC."""
    load(home, allocations=[pod(cost=10, window=datetime(2026, 11, 30) + n * HOUR) for n in range(48)])


@pytest.mark.parametrize(("zone", "november"), [("Asia/Kolkata", 185), ("America/Denver", 310)])
def test_every_hour_is_on_one_statement_after_the_time_zone_changes(home, goodspend, zone, november):
    def charged():
        return [totals(goodspend, month).get("ml", 0) for month in (NOV, DEC, JAN)]

    two_days(home)
    goodspend("close", NOV, "--force")
    configure(home, f'timezone = "{zone}"')
    assert charged() == [240, 240, 0]
    assert [(row["ledger"], row["rounding"]) for row in goodspend.json("month", "invoices", DEC)] == [(240, 0)]
    assert "24 of 7" in goodspend("close", DEC, code=1).err

    goodspend("close", DEC, "--force")
    configure(home, 'timezone = "Europe/Berlin"')
    load(home, allocations=[pod("late-0", 7, namespace="late", window=datetime(2026, 12, 1, 2))])
    assert charged() == [240, 240, 7]
    assert [row["corrects"] for row in goodspend.json("chargeback", JAN, "--detail")] == [DEC]

    # December's zone now decides, so the hours between the two midnights change months.
    goodspend("reopen", NOV)
    assert charged()[0] == november + 7 * (november > 240) and sum(charged()) == 487


def test_a_pod_is_cut_at_a_closed_boundary_by_its_own_life(home, goodspend):
    configure(home, 'timezone = "Asia/Kolkata"')  # midnight is at 18:30 UTC
    hour = datetime(2026, 11, 30, 18)
    load(home, allocations=[pod(cost=8, window=hour, end=hour.replace(minute=40))])
    goodspend("close", NOV, "--force")
    configure(home, "")
    assert (totals(goodspend, NOV), totals(goodspend, DEC)) == ({"ml": 6}, {"ml": 2})


def test_a_new_currency_is_refused_until_the_stored_money_is_explained(home, goodspend):
    load(home, allocations=[pod(cost=100)])
    configure(home, 'currency = "EUR"')
    for command in (["report", "ledger"], ["rebuild"], ["close", NOV, "--force"]):
        assert 'original_currency = "USD"' in goodspend(*command, code=1).err
    configure(home, 'currency = "EUR"\noriginal_currency = "EUR"')
    assert costs(home, "team") == {"ml": 100}


def test_every_kind_of_stored_money_is_converted_and_new_files_are_not(home, goodspend):
    load(
        home,
        allocations=[pod(cost=100), pod(cost=1, cluster="owned"), pod(cost=30, cluster="paris")],
        rates=[
            {"starts": date(2026, 1, 1), "cluster": "owned", "gpu_hourly": 4},
            {"starts": date(2026, 1, 1), "model": "rated", "input_per_million": 6},
        ],
        requests=[call(at(), "stated", cost=2.0), call(at(), "rated", input_tokens=1_000_000, output_tokens=0)],
        invoices=[{"month": NOV, "cluster": "prod", "item": "old", "amount": 80}],
    )
    configure(home, EUROS + '\n[clusters.paris]\ncurrency = "EUR"')
    assert "USD has no exchange rate into EUR" in goodspend("report", "ledger", code=1).err
    load(home, exchange_rates=[{"month": NOV, "currency": "USD", "rate": 0.5}])
    assert costs(home, "cluster") == {"prod": 50, "owned": 2, "paris": 30, "api:openai": 1 + 3}

    load(
        home,
        requests=[call(at(), "stated", cost=10.0)],
        invoices=[{"month": NOV, "cluster": "prod", "item": "new", "amount": 5}],
    )
    charged = {row["cluster"]: row["charged"] for row in goodspend.json("month", "invoices", NOV)}
    assert charged == {"prod": 40 + 5, "owned": 2, "paris": 30, "api:openai": 14}


def test_the_rate_into_a_new_currency_can_be_entered_before_the_change(home):
    load(home, allocations=[pod(cost=100)])
    change = [Edit(("currency",), None, "EUR"), Edit(("original_currency",), None, "USD")]
    with pytest.raises(Refused, match="USD has no exchange rate into EUR"):
        editing.save(home, editing.propose(home, "Euros", change))
    page = open_page(home, "prices")
    for label, value in (("Other currency", "USD"), ("Into", "EUR")):
        next(one for one in page.selectbox if one.label == label).set_value(value).run()
    next(one for one in page.text_input if one.label == "EUR for one unit").set_value("0.9")
    for label in ("Review exchange rate", "Save"):
        next(one for one in page.button if one.label == label).click().run()
    editing.save(home, editing.propose(home, "Euros", change))
    assert costs(home, "team") == {"ml": 90}
