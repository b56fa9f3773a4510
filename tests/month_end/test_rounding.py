from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models.statements.rounding import apportion, divide, to_cents
from models.statements.totals import month_totals

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)
amounts = st.integers(-(10**15), 10**15).map(lambda units: Decimal(units).scaleb(-9))


def rounded(**exact):
    parts = {name: Decimal(amount) for name, amount in exact.items()}
    return {name: str(part) for name, part in apportion(to_cents(sum(parts.values())), parts).items()}


@pytest.mark.parametrize(
    ("exact", "cents"), [("0.005", "0.01"), ("0.025", "0.03"), ("-0.005", "-0.01"), ("-0.004", "0.00")]
)
def test_a_half_cent_rounds_away_from_zero(exact, cents):
    assert str(to_cents(Decimal(exact))) == cents


def test_a_tie_goes_to_the_first_name_regardless_of_the_ninth_decimal_place():
    assert rounded(a="33.333333333", b="33.333333333", c="33.333333334") == {
        "a": "33.34",
        "b": "33.33",
        "c": "33.33",
    }


def test_the_sixth_decimal_place_breaks_a_tie():
    assert rounded(a="33.333333", b="33.333333", c="33.333334") == {"a": "33.33", "b": "33.33", "c": "33.34"}


def test_a_zero_part_gets_no_cent():
    assert apportion(Decimal("1.01"), {"a": Decimal(0), "b": Decimal(1)}) == {"a": 0, "b": Decimal("1.01")}


@seeded
@given(st.lists(amounts, min_size=1, max_size=30))
def test_rounded_parts_add_up_and_each_moves_less_than_a_cent(exact):
    parts = apportion(to_cents(sum(exact)), dict(enumerate(exact)))
    assert sum(parts.values()) == to_cents(sum(exact))
    assert all(abs(parts[index] - amount) <= Decimal("0.0100005") for index, amount in enumerate(exact))


@seeded
@given(amounts, st.lists(amounts.map(abs).filter(bool), min_size=1, max_size=12))
def test_division_is_exact_and_proportional(amount, weights):
    parts = divide(amount, dict(enumerate(weights)))
    assert sum(parts.values()) == amount
    for index, weight in enumerate(weights):
        fair = Fraction(amount) * Fraction(weight) / Fraction(sum(weights))
        assert abs(Fraction(parts[index]) - fair) < Fraction(1, 10**9)


@seeded
@given(st.dictionaries(st.tuples(st.sampled_from("pq"), st.sampled_from("abcd")), amounts), amounts)
def test_an_invoiced_cluster_comes_to_its_invoice(costs, invoice):
    totals = month_totals(costs, [{"cluster": "p", "amount": invoice}], "platform")
    uninvoiced = sum(cost for (cluster, _), cost in costs.items() if cluster == "q")
    assert sum(totals.by_team.values()) == to_cents(invoice + uninvoiced)
    assert all(costs.get(key, 0) > 0 or key == ("p", "platform") for key in totals.adjustments)


def test_an_invoice_in_the_billions_is_divided():
    costs = {("p", "a"): Decimal(10**12), ("p", "b"): Decimal(2 * 10**12)}
    totals = month_totals(costs, [{"cluster": "P", "amount": Decimal(6 * 10**12)}], "platform")
    assert totals.by_team == {"a": 2 * 10**12, "b": 4 * 10**12}
