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
from tests.support.build import at, load, pod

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

    admin.visit("plan_schedule").page.get_by_text("Add a job").click()
    assert "first is added" in admin.type("Name", "first").type("GPUs", "0,5").press("Add it").words
    if not admin.box("Name").is_visible():
        admin.page.get_by_text("Add a job").click()
    assert admin.box("Name").input_value() == ""
    admin.type("Name", "second")
    assert admin.enter("GPUs to finish earliest on", "0,6").box("Name").input_value() == "second"
    assert "Removed first" in admin.press("Remove").words
