"""The forms of Plan keep and read what was typed, and what they add can be edited or taken back."""

from datetime import datetime
from urllib.parse import quote

import pytest

from models.core.filters import EVERYTHING
from models.core.home import Home
from models.operations import deciding
from models.operations.current import open_snapshot
from models.operations.writer import open_writer
from models.planning.decisions import Advice, decisions
from models.planning.schedule import jobs
from models.reports.changes import changes
from tests.planning.conftest import on
from tests.settings.conftest import site, visit  # noqa: F401
from tests.support.build import HOUR, configure, idle, load, pod

# ruff: noqa: F811


@pytest.fixture(scope="module")
def resized(tmp_path_factory):
    """In Berlin. After a week `llm` went from 4 GPUs to 3, at $1 an hour, as was accepted. `web` has no outcomes."""
    home = Home(tmp_path_factory.mktemp("resized"))
    configure(home, 'timezone = "Europe/Berlin"')
    days = [({"window": on(day, -1), "length": 24 * HOUR}, 4 if day < 7 else 3) for day in range(14)]
    bill = [row for day, gpus in days for row in (pod(cost=24 * gpus, gpus=gpus, **day), idle(24, **day))]
    graded = [{"service": "llm", "finished_at": on(day, 12), "verdict": "pass", "count": 100} for day in range(14)]
    load(home, allocations=[*bill, pod("web-0", 1, gpus=0, **days[0][0])], outcomes=graded)
    about = {"claims": {("prod/ml/llm", None)}, "services": ["llm"], "clusters": ["prod"], "team": "ml"}
    advice = Advice(id="resize", action="Resize llm", planner="capacity", monthly_saving=730, **about)
    with open_writer(home) as writer, writer.transaction():
        deciding.record_acceptance(writer, advice, on(7, -1), "Agreed")
    return home


def test_a_planner_reads_a_decimal_comma_and_keeps_bad_text(visit, cluster):
    def hosted_cost(price):
        admin.enter(label, price).page.wait_for_url(f"**={quote(price)}")
        return float(admin.sees("Hosted, a month").figures["Hosted, a month"].strip("$"))

    admin, label = visit(cluster.home).open("plan_throughput?workload=prod/ml/tight"), "A million input tokens, USD"
    admin.enter("A million output tokens, USD", "0")
    assert hosted_cost("$6") == pytest.approx(10 * hosted_cost("0,6"), rel=0.01)
    assert admin.box(label).input_value() == "0.6"
    assert admin.enter(label, "lots").sees("It is not used").box(label).input_value() == "lots"


def test_accepting_with_a_day_alone_logs_that_day(visit, cluster):
    admin = visit(cluster.home).open("plan").press("Decide").type_day("When the change is made", "2026-11-10")
    admin.press("Accept").sees("Accepted for 10 Nov 2026")
    assert [one.made_at for one in decisions(open_snapshot(admin.home))] == [datetime(2026, 11, 10)]


def test_a_measured_saving_is_reopened_after_a_warning_and_can_be_restored(visit, resized):
    admin = visit(resized).open("plan").press("Reopen…")
    admin.sees("This removes the change logged for 9 Nov 2026, and the $730 that was measured")
    assert "Left the bill" not in admin.press("Remove and reopen").sees("Was accepted for 9 Nov 2026").words
    assert not changes(open_snapshot(admin.home))

    assert "Restore" not in admin.open("plan").press("Restore").sees("Left the bill $730").words
    assert changes(open_snapshot(admin.home)) == changes(open_snapshot(resized))


def test_a_logged_change_is_selected_and_can_be_edited_and_removed(visit, resized):
    def logged():
        return [(one["time"], one["what"], one["to"]) for one in changes(open_snapshot(admin.home))[:-1]]

    def selected():
        return admin.page.get_by_role("combobox", name="Change", exact=True).input_value()

    admin = visit(resized).open("plan_compare?compare=Two+services").unfold("Log or edit a change")
    admin.press("Log it").sees("Fill in Service, What changed.").choose("Service", "llm").type("What changed", "=1+1")
    admin.type_day("When", "2026-11-05").press("Log it").sees("The change is logged, and compared above")
    assert logged() == [(datetime(2026, 11, 4, 23), "=1+1", None)]
    assert (selected(), admin.box("What changed").input_value()) == ("5 Nov 2026 · llm · =1+1", "")

    admin.choose("Edit or remove a change", selected()).type("When: time", "13:00").type("To", "3")
    admin.press("Save changes").sees("The change is logged")
    assert logged() == [(datetime(2026, 11, 5, 12), "=1+1", "3")] and selected() == "5 Nov 2026 · llm · =1+1: 3"

    admin.choose("Edit or remove a change", selected()).choose("Service", "web")
    admin.press("Save changes").sees("web has no outcomes to compare")
    admin.choose("Edit or remove a change", "5 Nov 2026 · web · =1+1: 3").press("Remove").sees("Removed 5 Nov 2026")
    assert not logged() and not admin.errors


def test_a_job_is_shown_whatever_the_filters_and_can_be_edited_and_removed(visit, resized):
    def stored():
        found = jobs(open_snapshot(admin.home), EVERYTHING)
        return [(job["job_id"], job["gpus"], job["earliest_start"], job["deadline"]) for job in found]

    admin = visit(resized).open("plan_schedule?team=ml").unfold("Add or edit a job")
    admin.press("Add it").sees("Fill in Name.").type("Name", "first").type("GPUs", "0,5")
    admin.type_day("Ready at", "2025-03-03").type("Ready at: time", "")
    admin.type_day("Due at", "2025-03-03").type("Due at: time", "9:30").press("Add it").sees("first is added")
    times = datetime(2025, 3, 2, 23), datetime(2025, 3, 3, 8, 30)
    assert stored() == [("first", 0.5, *times)] and admin.sees("Past jobs (1)").figures["Peak GPUs"] == "0.5 → 0.5"

    # The banner goes at the next run, and what was typed meanwhile stays.
    assert admin.box("Name").input_value() == ""
    admin.box("Name").press_sequentially("second")
    assert admin.enter("GPUs to finish earliest on", "0,6").box("Name").input_value() == "second"

    admin.choose("Edit or remove a job", "first, ready 2025-03-03 00:00").type("Name", "renamed")
    admin.press("Save changes").sees("renamed is saved")
    assert stored() == [("renamed", 0.5, *times)]
    admin.choose("Edit or remove a job", "renamed, ready 2025-03-03 00:00").press("Remove").sees("Removed renamed")
    assert not stored()
