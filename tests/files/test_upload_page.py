"""The Data page's upload."""

import shutil

import pytest

from models.core.home import Home
from models.operations.current import open_snapshot
from models.reports.loads import loads
from models.reports.outcomes import outcomes
from tests.support.browser import Tab, browser, served
from tests.support.build import at, load, pod
from tests.support.pages import figures, open_page, plain, words

TICKETS = b"""Ticket;Closed;Rating;Email
1;02/11/2026 12:10;Good;a@example.com
2;02/11/2026 12:20;Good;b@example.com
3;02/11/2026 12:30;Bad;c@example.com
4;soon;Good;d@example.com
"""


@pytest.fixture(scope="module")
def billed(tmp_path_factory):
    """The service `support` cost $3.60, and one of its two tasks is verified."""
    home = Home(tmp_path_factory.mktemp("billed"))
    tasks = [{"task_id": "2", "verdict": "fail"}, {"task_id": "9", "verdict": "pass"}]
    graded = [task | {"service": "support", "finished_at": at(5)} for task in tasks]
    load(home, allocations=[pod("support-0", 3.6)], outcomes=graded)
    return home


@pytest.fixture
def home(billed, tmp_path):
    return Home(shutil.copytree(billed.path, tmp_path / "home"))


def labelled(widgets, start):
    return next(widget for widget in widgets if plain(widget.label).lstrip("*").startswith(start))


def upload(page, content):
    page.file_uploader[0].set_value(("tickets.csv", content, "text/csv")).run()
    assert not page.exception, page.exception[0].stack_trace
    return page


def test_a_helpdesk_export_is_fitted_previewed_and_loaded(home):
    page = upload(open_page(home, "data"), TICKETS)
    suggested = [labelled(page.selectbox, ours).value for ours in ("Task ID", "Finished at", "Verdict")]
    assert suggested == ["Ticket", "Closed", "Rating"]
    labelled(page.text_input, "Service for every row").set_value("suport").run()
    assert "New rows" not in figures(page)
    labelled(page.radio, "Row 2: finished_at '02/11/2026 12:10'").set_value("day-first").run()
    labelled(page.selectbox, "Good (3 rows)").set_value("pass")
    labelled(page.selectbox, "Bad (1 row)").set_value("fail").run()
    labelled(page.selectbox, "suport has no cost. Did you mean support?").set_value("support").run()

    assert [figures(page)[f"{which} rows"] for which in ("New", "Replaced", "Bad")] == ["2", "1", "1"]
    assert "| support | 1 | 3 | $3.60 | $1.20 |" in words(page)
    assert "Zero in every row: " in words(page).replace("\\", "")
    assert labelled(page.button, "Confirm").disabled
    assert len(loads(open_snapshot(home))) == 2

    labelled(page.checkbox, "Skip the bad rows").check().run()
    labelled(page.text_input, "Save this mapping").set_value("helpdesk")
    labelled(page.button, "Confirm").click().run()
    assert "2 rows added, 1 replaced. Bad rows skipped: 1." in words(page)
    assert outcomes(open_snapshot(home))[0]["cost_per_verified"] == pytest.approx(1.2)

    page = upload(open_page(home, "data"), TICKETS)
    labelled(page.selectbox, "Saved mapping").set_value("helpdesk").run()
    assert "already load 3" in words(page)


def test_counts_can_be_added_after_an_encoding_is_chosen_and_spam_left_out(home):
    load(home, outcomes=[{"service": "support", "finished_at": at(5), "verdict": "pass", "count": n} for n in (2, 3)])
    rows = [f"support,2026-11-02T12:10:00Z,{verdict},東京" for verdict in ("pass", "pass", "spam")]
    content = "\n".join(["service,finished_at,verdict,task_type", *rows, "support,2025-11-02,fail,"])
    page = upload(open_page(home, "data"), content.encode("shift_jis"))
    labelled(page.selectbox, "Text encoding").set_value("cp932").run()
    labelled(page.selectbox, "spam (1 row)").set_value("leave out").run()
    assert "Row 5 (2025-11-02) is over 7 days" in plain(page.warning[-1].value)
    choice = labelled(page.radio, "Tasks without IDs")
    assert choice.options[0] == "Replace them: 5 stored tasks go" and choice.value is None
    choice.set_value(True).run()
    labelled(page.button, "Confirm").click().run()
    assert "3 rows added, 0 replaced" in words(page)
    assert outcomes(open_snapshot(home))[0]["verified"] == 1 + 5 + 2


def test_a_broken_file_is_a_message(home):
    page = upload(open_page(home, "data"), b'[{"service": ')
    assert "tickets.csv, line 1: not valid JSON" in plain(page.error[0].value)


def test_in_chromium_an_upload_moves_the_figure(home, tmp_path):
    file = tmp_path / "graded.csv"
    rows = ["support,2,2026-11-02T12:20:00Z,pass", "support,3,![](http://x.invalid/a),pass"]
    file.write_text("\n".join(["service,task_id,finished_at,verdict", *rows, ""]))
    with browser() as chromium, served(home) as url:
        tab = Tab(chromium, url).open("outcomes")
        assert "Cost per verified outcome $3.60" in " ".join(tab.text.split())
        tab.go_to("Data").page.locator("input[type=file]").set_input_files(file)
        tab.page.get_by_text("Skip the bad rows").click()
        assert "$1.80" in tab.settle().text
        assert tab.download("Download the bad rows").splitlines()[1].startswith(b"3,finished_at")
        tab.page.get_by_role("button", name="Confirm and load").click()
        tab.page.get_by_text("0 rows added, 1 replaced").wait_for()
        assert "Cost per verified outcome $1.80" in " ".join(tab.settle().go_to("Outcomes").text.split())
        assert not tab.errors and not tab.outside_requests
