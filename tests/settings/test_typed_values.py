"""How typed numbers, times and addresses are read."""

from datetime import date, datetime
from decimal import Decimal

import pytest

from app.dashboard.kit.fields import MomentInput, NumberInput
from models.core.errors import Refused
from models.core.settings.sources import Endpoint


@pytest.mark.parametrize(("text", "meant"), [("0,6", "0.6"), ("-$1,000.05", "-1000.05"), ("1.085", "1.085")])
def test_a_rate_is_read_as_meant(text, meant):
    assert NumberInput("Rate", text, currency="USD", is_rate=True).exact() == Decimal(meant)


@pytest.mark.parametrize(
    ("text", "is_rate", "told"),
    [
        ("1.085", False, "1085 or"),
        ("1,085", True, "1085 or"),
        ("€5", True, "in USD"),
        ("1e999", True, "too large"),
        ("5%", False, "not a number"),
    ],
)
def test_a_doubtful_number_is_refused(text, is_rate, told):
    with pytest.raises(Refused, match=told):
        NumberInput("Amount", text, currency="USD", is_rate=is_rate).exact()


def test_a_day_without_a_time_is_that_day():
    day, today = date(2026, 11, 2), date(2026, 11, 9)
    assert MomentInput("When", day, "").value(today) == datetime(2026, 11, 2)
    assert MomentInput("When", day, "9:30").value(today) == datetime(2026, 11, 2, 9, 30)
    assert MomentInput("When", None, "14:00").value(today) == datetime(2026, 11, 9, 14)
    assert MomentInput("When", None, "").value(today) is None
    with pytest.raises(Refused, match=r"When: noon .* like 14:30"):
        MomentInput("When", day, "noon").value(today)


def test_a_host_that_cannot_be_encoded_is_a_wrong_address():
    with pytest.raises(ValueError, match="give an address"):
        Endpoint(url="http://a..b")


def test_a_yes_or_no_column_is_not_suggested_as_a_time(goodspend, tmp_path):
    file = tmp_path / "tickets.csv"
    file.write_text("Ticket,Resolved,Date\n1,yes,2026-11-02\n2,No,2026-11-03\n")
    said = goodspend("load", "outcomes", file, code=1).err
    assert "finished_at=Date" in said and "verdict=Resolved" in said
