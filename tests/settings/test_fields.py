"""Numbers as people type them."""

from decimal import Decimal

import pytest

from app.dashboard.kit.fields import NumberInput
from models.core.errors import Refused


@pytest.mark.parametrize("text", ["2300.10", "2300,10", "2,300.10", "2.300,10", "2 300,1"])
def test_either_decimal_mark_is_read(text):
    assert NumberInput("Amount", text).exact() == Decimal("2300.1")


@pytest.mark.parametrize(("text", "told"), [("1,250", "1250 or 1.2500"), ("12 a day", "not a"), ("nan", "not a")])
def test_an_ambiguous_number_is_rejected(text, told):
    with pytest.raises(Refused, match=told):
        NumberInput("Amount", text).exact()


def test_a_fraction_in_a_percentage_box_is_rejected():
    with pytest.raises(Refused, match=r"does 0\.95 mean 95% or 0\.95%"):
        NumberInput("Must pass, %", "0.95").share()
    shares = [NumberInput("Must pass, %", *typed).share() for typed in (["95"], ["0.95%"], ["0.5", 0.5], ["0"])]
    assert shares == [Decimal(share) for share in ("0.95", "0.0095", "0.005", "0")]
