"""The forms of Month end and the upload, as a browser sends them."""

import json
from pathlib import Path

import pytest

from models.core.home import Home
from models.operations import closing
from models.operations.current import open_snapshot
from models.statements.history import statement_history
from models.statements.invoices import invoice_items
from models.statements.reading import statement_of
from tests.support.build import at, configure, load, pod

HELPDESK = Path(__file__).parents[2] / "sample_data" / "helpdesk-export.csv"


@pytest.fixture(scope="module")
def billed(tmp_path_factory):
    """September, which is closed, cost 50. November cost 20 in prod and 10 in lab. Each has one verified task."""
    home = Home(tmp_path_factory.mktemp("forms"))
    old = at(days=-60)
    load(
        home,
        allocations=[pod("chat-0", 50, window=old), pod("chat-0", 20), pod("spare-0", 10, cluster="lab")],
        invoices=[{"month": "2026-11", "cluster": "lab", "item": "cloud bill", "amount": 11.0}],
        outcomes=[
            {"service": "chat", "task_id": str(one), "finished_at": one, "verdict": "pass"} for one in (old, at())
        ],
    )
    closing.close(home, "2026-09", force=True)
    return home


def items(admin, month="2026-11"):
    rows = invoice_items(open_snapshot(admin.home), month)
    return {(row["cluster"], row["item"]): float(row["amount"]) for row in rows}


def test_invoice_items_are_saved_as_typed_and_replaced_or_deleted_only_on_purpose(visit, billed):
    admin = visit(billed).open("month_end?month=2026-11").choose("Cluster", "prod")
    admin.type("Item", "colocation").type("Amount", "2300,10").press("Save item")
    assert admin.box("Item").input_value() == admin.box("Amount").input_value() == ""
    admin.type("Item", "power").type("Amount", "1,250").press("Save item")
    assert "does 1,250 mean 1250 or 1.2500?" in admin.errors[0]
    admin.type("Amount", "1250").press("Save item")
    assert items(admin) == {("lab", "cloud bill"): 11, ("prod", "colocation"): 2300.1, ("prod", "power"): 1250}

    assert "prod, power is already 1,250.00 USD" in admin.type("Item", "Power").type("Amount", "125").words
    admin.press("Replace item").press("Delete an item").press("Delete lab, cloud bill")
    assert items(admin) == {("prod", "colocation"): 2300.1, ("prod", "Power"): 125}
    # With no invoice left, lab is charged its ledger again, not nothing.
    assert float(statement_of(open_snapshot(admin.home), "2026-11").total) == 2300.1 + 125 + 10

    admin.type("Item", "left over").type("Amount", "9").choose("Month", "2026-09")
    assert admin.box("Item").input_value() == admin.box("Amount").input_value() == ""
    assert "prod support 5.00 USD" in admin.type("Item", "support").type("Amount", "5").press("Save item").words


def test_reopening_asks_for_a_reason(visit, billed):
    admin = visit(billed).open("month_end?month=2026-09").press("Reopen…").press("Reopen September")
    assert "Say why it is reopened" in admin.errors[0]
    assert statement_of(open_snapshot(admin.home), "2026-09").closure
    admin.type("Why is it reopened?", "a late invoice").press("Reopen September")
    [record] = statement_history(open_snapshot(admin.home), "2026-09")
    assert record["reopened_because"] == "a late invoice"


def test_an_uploads_preview_is_the_figure_that_the_pages_then_show(visit, billed):
    rows = ["service,task_id,finished_at,verdict", "chat,new,2026-11-02T12:20:00Z,pass", ",lost,2026-11-02,pass"]
    admin = visit(billed).open("data").upload("graded.csv", "\n".join(rows).encode())
    # The last 30 days: 20 over one task, then two. All time would be 70 over three.
    assert "chat 1 2 $20.00 $10.00" in admin.words
    assert "service is empty; fill it in, or give one value for every row" in admin.words
    admin.page.get_by_text("Skip the bad rows").click()
    assert "Cost per verified outcome $10.00" in admin.settle().press("Confirm and load").go_to("Outcomes").words


def test_the_helpdesk_sample_gets_no_wrong_guess(visit):
    admin = visit().open("data").upload(HELPDESK.name, HELPDESK.read_bytes())
    assert "Read as: Outcomes" in admin.words
    assert admin.box("Service for every row").input_value() == ""


def test_a_readers_warning_reaches_the_upload(visit, billed):
    results = [
        {"id": str(n), "success": True, "provider": {"id": "chat"}, "response": {"cached": n == 0}, "testIdx": n}
        for n in range(2)
    ]
    report = {"evalId": "e", "results": {"version": 3, "timestamp": "2026-11-02T12:30:00Z", "results": results}}
    report["results"]["stats"] = {"successes": 2}
    admin = visit(billed).open("data").upload("results.json", json.dumps(report).encode())
    assert "Cached replies cost nothing" in admin.type("Service", "chat").words


def test_text_typed_while_a_banner_shows_stays(visit, billed):
    admin = visit(billed).open("month_end?month=2026-11").choose("Cluster", "prod")
    assert "Saved prod" in admin.type("Item", "power").type("Amount", "5").press("Save item").words
    admin.box("Item").press_sequentially("support")
    admin.box("Amount").press_sequentially("-$1,000.05", delay=100)
    admin.settle()
    assert (admin.box("Item").input_value(), admin.box("Amount").input_value()) == ("support", "-$1,000.05")


def test_text_stays_when_a_card_above_it_is_saved(visit, billed):
    admin = visit(billed).open("month_end?month=2026-11").choose("Cluster", "prod").type("Item", "power")
    admin.page.get_by_text("Close it anyway").click()
    admin.settle().press("Close November").sees("November 2026 is closed")
    admin.type("Amount", "5").press("Save item").sees("Saved prod, power: 5.00 USD")


def test_an_unnamed_item_is_replaced_only_after_a_warning_and_can_be_brought_back(visit, billed):
    admin = visit(billed).open("month_end?month=2026-11").choose("Cluster", "prod")
    admin.type("Amount", "11").press("Save item").sees("Saved prod: 11.00 USD")
    admin.box("Amount").fill("-$1,000.05")
    admin.press("Save item").sees("prod is already 11.00 USD")
    assert items(admin)["prod", None] == 11
    admin.press("Replace item").sees("Saved prod: -1,000.05 USD. The Data page can undo it.")
    assert items(admin)["prod", None] == -1000.05
    admin.go_to("Data").choose("Undo a load", "5: typed in").press("Undo load 5").sees("Undid load 5")
    assert items(admin)["prod", None] == 11


def test_a_saved_mapping_is_replaced_only_after_a_warning_and_can_be_brought_back(visit):
    admin = visit()
    configure(admin.home, '[imports.helpdesk]\nkind = "jobs"')
    admin.open("data").upload("tasks.csv", b"service,task_id,finished_at,verdict\nllm,1,2026-11-02T12:00:00Z,pass\n")
    admin.box("Save this mapping as").fill("helpdesk")
    admin.press("Confirm and load").sees("replaces the saved mapping helpdesk")
    assert admin.home.settings().imports["helpdesk"].kind == "jobs"
    admin.press("Confirm and load").sees("1 row")
    assert admin.home.settings().imports["helpdesk"].kind == "outcomes"
    admin.visit("history").choose("Take a change back", "1: Saved mapping helpdesk").review()
    assert admin.save().home.settings().imports["helpdesk"].kind == "jobs"


def test_a_yes_or_no_column_is_suggested_as_the_verdict_and_a_wrong_encoding_is_named(visit):
    admin = visit().open("data").choose("What the file holds", "Outcomes (graded tasks)")
    file = {
        "name": "t.csv",
        "mimeType": "text/csv",
        "buffer": b"Ticket,Resolved,Date\n1,yes,2026-11-02\n2,No,2026-11-03",
    }
    admin.page.locator("input[type=file]").set_input_files(file)
    boxes = admin.sees("check these suggestions").page.get_by_role
    assert [boxes("combobox", name=name).input_value() for name in ("Finished at", "Verdict")] == ["Date", "Resolved"]

    boxes("combobox", name="Text encoding").fill("klingon")
    admin.page.keyboard.press("Enter")
    admin.page.get_by_test_id("stAlertContentError").wait_for()
    assert "klingon" in admin.errors[0] and "codec" not in admin.errors[0] and "--" not in admin.errors[0]
