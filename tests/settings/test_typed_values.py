"""A form keeps and reads what was typed."""

from datetime import date, datetime
from decimal import Decimal

import pytest
from streamlit.testing.v1 import AppTest

from app.dashboard import kit
from app.dashboard.kit.fields import ANOTHER, MomentInput, NumberInput
from models.core.errors import Refused
from models.core.home import Home
from models.core.settings.sources import Endpoint
from models.operations.current import open_snapshot
from models.reports.recharges import recharges
from tests.support.build import configure, load, pod
from tests.support.pages import open_page, words


@pytest.fixture(scope="module")
def billed(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("typed"))
    load(home, allocations=[pod()], invoices=[{"month": "2026-11", "cluster": "prod", "amount": 11.0}])
    return home


def named(widgets, label):
    return next(one for one in widgets if one.label == label)


@pytest.mark.parametrize(("text", "meant"), [("0,6", "0.6"), ("-$1,000.05", "-1000.05"), ("1.085", "1.085")])
def test_a_rate_is_read_as_meant(text, meant):
    assert NumberInput("Rate", text, currency="USD", is_rate=True).exact() == Decimal(meant)


@pytest.mark.parametrize(
    ("text", "is_rate", "told"),
    [("1.085", False, "1085 or"), ("1,085", True, "1085 or"), ("€5", True, "in USD"), ("1e999", True, "too large")],
)
def test_a_doubtful_number_is_refused(text, is_rate, told):
    with pytest.raises(Refused, match=told):
        NumberInput("Amount", text, currency="USD", is_rate=is_rate).exact()


def test_a_day_without_a_time_is_that_day():
    day, today = date(2026, 11, 2), date(2026, 11, 9)
    assert MomentInput(day, "").value(today) == datetime(2026, 11, 2)
    assert MomentInput(day, "9:30").value(today) == datetime(2026, 11, 2, 9, 30)
    assert MomentInput(None, "14:00").value(today) == datetime(2026, 11, 9, 14)
    assert MomentInput(None, "").value(today) is None
    with pytest.raises(Refused, match="like 14:30"):
        MomentInput(day, "noon").value(today)


def test_an_emoji_shortcode_stays_text():
    assert kit.prose("opencost:eu: failed") == kit.escape("opencost:eu: failed") == r"opencost\:eu\: failed"


def test_a_planner_reads_a_decimal_comma_and_keeps_bad_text():
    def script():
        import streamlit as st

        from app.dashboard import kit

        st.text(kit.url.enter("Worth", "worth", 5, 0, 100))

    page = AppTest.from_function(script, default_timeout=90).run()
    assert page.text_input[0].set_value("0,6").run().text[0].value == "0.6"
    assert page.text_input[0].set_value("lots").run().text[0].value == "5.0"
    assert page.text_input[0].value == "lots" and "It is not used" in words(page)


def test_an_unnamed_item_is_replaced_only_after_the_warning(billed):
    page = open_page(billed, "month_end", month="2026-11")
    named(page.text_input, "Amount").set_value("-$1,000.05")
    named(page.button, "Save item").click().run()
    assert "prod is already 11.00 USD" in words(page) and not page.success
    assert "Saved prod: -1,000.05 USD" in words(named(page.button, "Replace item").click().run())


def test_saving_one_card_keeps_the_text_of_another(billed):
    page = open_page(billed, "policies")
    named(page.text_input, "Company code").set_value("DE01")
    page.radio("setting 0 policy standby idle").set_value("even")
    page.button("setting 0 policy standby review").click().run()
    assert "Saved: Policies" in words(page.button("review save").click().run())
    assert named(page.text_input, "Company code").value == "DE01"


def test_a_split_is_one_form_and_a_mistyped_service_is_questioned(billed):
    page = open_page(billed, "recharges")
    for number, (team, share) in {"": ("red", "60"), " 2": ("blue", "50")}.items():
        page.selectbox(f"setting 0 recharge to{number}").set_value(ANOTHER).run()
        page.text_input(f"setting 0 recharge to{number} typed").set_value(team)
        page.text_input(f"setting 0 recharge share{number}").set_value(share).run()
    page.selectbox("setting 0 recharge service").set_value(ANOTHER).run()
    page.text_input("setting 0 recharge service typed").set_value("lllm")
    assert "add up to 110%" in words(named(page.button, "Review re-charge").click().run())
    page.text_input("setting 0 recharge share 2").set_value("40")
    assert "Did you mean llm?" in words(named(page.button, "Review re-charge").click().run())
    page.button("review save").click().run()
    assert {row["to_team"]: row["share"] for row in recharges(open_snapshot(billed))} == {"red": 0.6, "blue": 0.4}


def test_an_error_uses_the_label_of_the_field(billed):
    page = open_page(billed, "channels")
    page.text_input("settings channel").set_value("finops").run()
    named(page.checkbox, "Also the weekly digest").check()
    assert "Fill in Address." in words(named(page.button, "Review").click().run())


def test_a_host_that_cannot_be_encoded_is_a_wrong_address():
    with pytest.raises(ValueError, match="give an address"):
        Endpoint(url="http://a..b")


def test_a_yes_or_no_column_is_not_suggested_as_a_time(goodspend, tmp_path):
    file = tmp_path / "tickets.csv"
    file.write_text("Ticket,Resolved,Date\n1,yes,2026-11-02\n2,No,2026-11-03\n")
    said = goodspend("load", "outcomes", file, code=1).err
    assert "finished_at=Date" in said and "verdict=Resolved" in said


def test_a_saved_mapping_is_replaced_only_after_the_warning(home):
    configure(home, '[imports.helpdesk]\nkind = "jobs"')
    page = open_page(home, "data")
    rows = b"service,task_id,finished_at,verdict\nllm,1,2026-11-02T12:00:00Z,pass\n"
    page.file_uploader[0].set_value(("tasks.csv", rows, "text/csv")).run()
    named(page.text_input, "Save this mapping as").set_value("helpdesk")
    assert "replaces the saved mapping helpdesk" in words(named(page.button, "Confirm and load").click().run())
    assert home.settings().imports["helpdesk"].kind == "jobs"
