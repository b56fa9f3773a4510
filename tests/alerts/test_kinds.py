"""Each kind of alert, and each thing that must raise none, from a ledger that was really built."""

from dataclasses import replace
from urllib.parse import parse_qsl

import pytest

from models.alerts import update
from models.alerts.report import alerts, find, mark_on
from models.alerts.stored import incidents_in
from models.core.errors import Refused
from models.core.filters import Filters
from models.operations import audit, writer
from models.operations.current import open_snapshot
from models.operations.marks import mark
from models.operations.shared import shared_snapshot
from models.statements.budgets import budgets
from tests.alerts.company import DAY, DAYS, ODD_NAME, SETTINGS, date_of, midnight, running
from tests.support.build import HOUR, batch, call, configure, hold, load, pod, request
from tests.support.cli import Goodspend
from tests.support.pages import open_page


@pytest.fixture(scope="module")
def found(loaded):
    return alerts(open_snapshot(loaded))


def of(found, service):
    [alert] = [row for row in found if row["service"] == service]
    return alert


def test_each_incident_is_one_alert_and_nothing_else_is(found):
    """Not the gap in a gateway's log, pending verdicts, a small sum or the unfinished last day."""
    assert {(row["day"], row["kind"], row["team"], row["service"]) for row in found} == {
        (date_of(33), "spend_jump", "ads", ODD_NAME),
        (date_of(33), "over_budget", "care", None),
        (date_of(32), "unit_cost_jump", "care", "agent"),
        (date_of(30), "prewarm_waste", "sales", "guess"),
        (date_of(28), "idle_gpus", "lab", "pilot"),
        (date_of(26), "spend_jump", "lab", "weekly"),
        (date_of(25), "requirement_missed", "lab", "grader"),
        (date_of(20), "source_stale", None, None),
        (date_of(17), "source_stale", None, None),
    }
    assert len(found) == 9 and [row["day"] for row in found] == sorted((row["day"] for row in found), reverse=True)


def test_a_unit_cost_jump_names_its_cause(found):
    alert = of(found, "agent")
    assert alert["message"] == (
        "agent: $3.00 per verified outcome on Friday 4 Dec, up from $2.00. "
        "All of the rise is standby: a third replica since Friday. About $3,000 a month."
    )
    assert (alert["cause"], alert["also"], alert["last_day"]) == ("warm hold", ["spend_jump"], date_of(34))
    assert alert["amount"] == pytest.approx(100)
    assert alert["link"] == f"https://goodspend.example.com/alerts?alert={alert['id']}"


def test_the_other_causes_and_amounts(found):
    price, quality, guesses, pilot = (of(found, name) for name in (ODD_NAME, "grader", "guess", "pilot"))
    assert price["cause"] == "rate" and "costs $3.33, up from $1.67" in price["message"]
    assert quality["also"] == ["unit_cost_jump"] and "100 of 200, where 95.0% did before" in quality["message"]
    assert "8 of its 10 pre-warms missed, where 10% usually do" in guesses["message"]
    assert [one["amount"] for one in (price, quality, guesses, pilot)] == pytest.approx([40, 60, 70, 48 * 0.999])
    stopped, gap = found[-2:]
    assert "the bill of old" in stopped["message"] and stopped["amount"] is None
    assert "edge lacks Thursday 19 Nov to Saturday 21 Nov" in gap["message"] and gap["last_day"] == date_of(34)


def test_a_budget_is_crossed_by_the_forecast_of_that_night(found):
    [alert] = [row for row in found if row["kind"] == "over_budget"]
    # Three days at 200 and two at 300, then 26 days at the last week's mean. The night before gave 6,686.
    assert alert["amount"] == pytest.approx(1200 + 26 * 1600 / 7 - 7000)


def test_the_evidence_adds_up_to_the_rise(loaded, found):
    shown = find(open_snapshot(loaded), of(found, "agent")["id"]).lead
    assert [(part.state, part.usual, part.now) for part in shown.explanation.parts][:2] == [
        ("standby", 100, 200),
        ("serving", 100, 100),
    ]
    assert [*shown.series.values.values()][-4:] == [2, 3, 3, 3]


def test_a_member_sees_their_own_alerts_as_an_admin_does_and_no_others(loaded, found):
    for team in ("care", "lab", "sales", "ads", "platform"):
        theirs = open_snapshot(replace(loaded, teams=frozenset({team})))
        assert alerts(theirs) == [row for row in found if row["team"] == team]
    with pytest.raises(Refused, match="no alert"):
        find(theirs, of(found, "agent")["id"])
    with pytest.raises(Refused, match="Only an admin"):
        mark(replace(loaded, teams=frozenset({"care"})), of(found, "agent")["id"], "muted")


def test_a_period_picks_alerts_and_does_not_change_them(loaded, found):
    rows = Goodspend(loaded).json("alerts", "--from", date_of(28), "--to", date_of(32))
    assert [row["message"] for row in rows] == [row["message"] for row in found[2:5]]
    assert list(rows[0])[:6] == ["day", "kind", "team", "service", "amount", "message"]
    assert alerts(open_snapshot(loaded), Filters(teams=(" LAB",), services=("Pilot",))) == [of(found, "pilot")]


def test_the_page_lists_what_the_command_does_with_ongoing_alerts(loaded, found):
    first, last = date_of(31), date_of(32)
    lasted = [row for row in found if row["day"] <= last and row["last_day"] >= first]
    assert {row["day"] < first for row in lasted} == {True, False}
    rows = Goodspend(loaded).json("alerts", "--from", first, "--to", last, "--ongoing")
    assert [row["id"] for row in rows] == [row["id"] for row in lasted]
    page = open_page(loaded, "alerts", period="Custom", days=[str(first), str(last)])
    links = [one.proto.query_string for one in page.get("page_link") if "Evidence" in one.label]
    assert [dict(parse_qsl(link))["alert"] for link in links] == [row["id"] for row in lasted]


def test_the_least_amount_and_the_sensitivity(own_copy, goodspend):
    configure(own_copy, "[alerts]\nmin_amount = 3")
    assert "tiny" in {row["service"] for row in goodspend.json("alerts")}
    configure(own_copy, '[alerts]\nsensitivity = "low"\nmin_amount = 50')
    assert {row["service"] for row in goodspend.json("alerts")} == {None, "weekly", "guess"}


def test_an_empty_home_and_a_bad_id(goodspend):
    assert goodspend.json("alerts") == []
    assert "not an alert's id" in goodspend("alerts", "mute", "yesterday", code=1).err


def test_marks_last_through_a_rebuild_and_a_restore(own_copy, goodspend, found, tmp_path):
    def marked():
        return {
            (row["service"], row["day"]): row["status"] for row in goodspend.json("alerts") if row["status"] != "open"
        }

    goodspend("alerts", "acknowledge", of(found, "agent")["id"], "--note", "it's 100% planned")
    goodspend("alerts", "mute", of(found, "weekly")["id"])
    goodspend("backup", tmp_path / "kept.zip")
    goodspend("alerts", "reopen", of(found, "agent")["id"])
    assert marked() == {("weekly", "2026-11-28"): "muted"}

    goodspend("restore", tmp_path / "kept.zip")
    snapshot = open_snapshot(own_copy)
    assert mark_on(snapshot, find(snapshot, of(found, "agent")["id"]))["note"] == "it's 100% planned"
    # Late rows move the acknowledged alert to the day before, and the muted service jumps again.
    own = {"namespace": "more"}
    load(
        own_copy,
        allocations=[running("agent", "care", 31, 100, replica=2, **own), running("weekly", "lab", 34, 900, **own)],
    )
    assert marked() == {
        ("agent", "2026-12-03"): "acknowledged",
        ("weekly", "2026-11-28"): "muted",
        ("weekly", "2026-12-06"): "muted",
    }
    goodspend("alerts", "mute", of(found, "weekly")["id"], "--until", "2026-12-01")
    assert ("weekly", "2026-12-06") not in marked()


def test_hosted_calls_jump_but_neither_their_gap_nor_their_first_day_does(home):
    def calls(days, service, cost):
        rows = [
            request(midnight(day), midnight(day) + DAY / 99, None, model="big", provider=service, cost=cost(day))
            | {"team": "care", "service": "agent"}
            for day in days
        ]
        return batch("requests", rows, source=service, covers_from=midnight(days[0]), covers_to=midnight(days[-1] + 1))

    configure(home, SETTINGS.replace("7000", "11000"))
    loads = [batch("allocations", [running("agent", "care", day, 100) for day in range(DAYS)])]
    loads += [
        calls(range(8, 12), "acme", lambda _: 150.0),
        calls(range(20, DAYS), "acme", lambda day: 150.0 + 400 * (day > 31)),
    ]
    writer.load(home, loads)
    snapshot = open_snapshot(home)
    budget, jump = sorted(alerts(snapshot), key=lambda row: row["kind"])
    assert (jump["day"], jump["cause"], jump["amount"]) == (date_of(32), "hosted API", pytest.approx(400))
    # The last night's forecast is the Budgets page's.
    [page] = budgets(snapshot, "2026-12")
    *_, latest = find(snapshot, budget["id"]).lead.series.values.values()
    assert latest == pytest.approx(float(page["forecast"]), abs=0.01)
    configure(home, SETTINGS + '[policy]\nhosted_api = "show"')
    assert [row["kind"] for row in alerts(open_snapshot(home))] == ["spend_jump"]


def test_a_home_with_hosted_calls_and_no_bill(home):
    calls = [call(midnight(day), "big", "acme", cost=300.0 if day >= 15 else 100.0, team="care") for day in range(17)]
    writer.load(home, [batch("requests", calls, covers_from=midnight(0), covers_to=midnight(16) + DAY / 2)])
    [alert] = alerts(open_snapshot(home))
    assert (alert["day"], alert["last_day"], alert["amount"]) == (date_of(15), date_of(15), 200)


def test_a_new_hour_changes_no_alert_but_a_late_bill_does(own_copy, found, monkeypatch):
    def publish(hour):
        start = midnight(DAYS) + hour * HOUR
        guess = hold("prewarm", start, start + HOUR / 2, "agent-9", result="expired")
        load(own_copy, allocations=[pod("agent-9", 1, window=start)], holds=[guess])

    publish(1)
    assert alerts(shared_snapshot(own_copy)) == found
    redone, real = [], update._recompute
    monkeypatch.setattr(
        update, "_recompute", lambda snapshot, day, *rest: redone.append(day) or real(snapshot, day, *rest)
    )

    publish(2)
    assert alerts(shared_snapshot(own_copy)) == found and not redone
    assert {row["team"] for row in alerts(shared_snapshot(own_copy, frozenset({"ads"})))} <= {"ads", None}

    load(own_copy, allocations=[running("split", "lab", 34, 900, cluster="edge")])
    [late] = [row for row in alerts(shared_snapshot(own_copy)) if row["service"] == "split"]
    assert (late["kind"], late["day"], late["amount"]) == ("spend_jump", date_of(34), pytest.approx(750))
    assert redone == [date_of(34)]

    updated = alerts(shared_snapshot(own_copy))
    audit.rebuild(own_copy)
    assert alerts(shared_snapshot(own_copy)) == updated


def test_a_member_sees_nothing_of_another_teams_pods_log_or_cost(home):
    """`care` owns the service and pays a quarter of it. `sales` pays the rest, and its cost doubles on day 21."""
    configure(home, '[services.agent]\nteam = "care"\nmin_pass_rate = 0.9')
    replicas = [(day, replica) for day in range(23) for replica in range(1 + (day >= 21))]
    tasks = [(day, task, "fail" if day >= 21 and task % 2 else "pass") for day in range(23) for task in range(100)]
    load(
        home,
        allocations=[running("agent", "care", day, 400, replica=replica) for day, replica in replicas],
        recharges=[{"starts": date_of(0), "team": "care", "to_team": "sales", "share": 0.75}],
        changes=[{"time": midnight(21), "service": "agent", "what": "secret launch"}],
        outcomes=[
            {"service": "agent", "task_id": f"{day}-{task}", "finished_at": midnight(day) + HOUR, "verdict": verdict}
            for day, task, verdict in tasks
        ],
    )

    def seen_by(*teams):
        snapshot = open_snapshot(replace(home, teams=frozenset(teams) or None))
        return {
            (signal.kind, signal.subject.team): (signal.amount, signal.explanation.message)
            for incident in incidents_in(snapshot)
            for signal in incident.signals
        }

    admin, care, sales = seen_by(), seen_by("care"), seen_by("sales")
    assert seen_by("care", "sales").keys() == admin.keys() >= {("unit_cost_jump", "care")}
    assert care.keys() == {("spend_jump", "care"), ("requirement_missed", "care")}
    assert (admin["requirement_missed", "care"][0], care["requirement_missed", "care"][0]) == (800, None)
    assert care["spend_jump", "care"] == admin["spend_jump", "care"]
    [(key, (amount, message))] = sales.items()
    assert (key, amount) == (("spend_jump", "sales"), 300)
    for private in ("second replica", "secret launch"):
        assert private in admin[key][1] and private not in message


def test_a_fault_in_the_alerts_does_not_refuse_a_load(own_copy, found, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(update, "detect", lambda *_: 1 / 0)
        [late] = load(own_copy, allocations=[running("split", "lab", 34, 900, cluster="edge")])
    with pytest.raises(Refused, match="Alerts could not be computed"):
        alerts(open_snapshot(own_copy))
    writer.undo(own_copy, late.id)
    assert alerts(open_snapshot(own_copy)) == found
