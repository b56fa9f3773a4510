"""A team's token may add its own work, and nothing else."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import timedelta

import pytest

from models.core import sql
from models.core.days import now
from models.core.errors import Refused
from models.core.home import Home
from models.operations import writer
from models.operations.api import tokens
from models.operations.api.inbox import queued
from models.operations.api.publishing import publish_waiting
from tests.api.calling import MINUTES, PASSED, SETTINGS, bearer, client_of, tasks
from tests.support.build import at, batch, call, configure, costs, hold, load, pod, request

OUTCOMES, HOLDS, REQUESTS = (f"/api/v1/loads/{kind}" for kind in ("outcomes", "holds", "requests"))
CARE, GROWTH = {"team": "care", "service": "chat"}, {"team": "growth", "service": "ads"}
CALL = {"request_id": "1", "model": "m", "provider": "p", "cost": 1, "service": "chat", **MINUTES}
GUESS = {"hold_id": "1", "kind": "prewarm", "result": "expired", "service": "chat", **MINUTES}


def push(client, address, token, *rows):
    return client.post(address, content=json.dumps(rows, default=str), headers=token)


def statuses(client, address, token, rows):
    return [push(client, address, token, row).status_code for row in rows]


def share_a_model(home, pods=("llm-0",)):
    """ml's model costs 3.6 a pod and hour. An admin's log has care and growth on it for 10 minutes of each hour."""
    bill = [pod(name, window=at(hours=hour)) for name in pods for hour in (0, 1)]
    rows = [request(at(n + m), at(n + m + 10), **team) for n in (0, 60) for m, team in ((20, CARE), (40, GROWTH))]
    load(home, allocations=bill, requests=rows)


def test_it_names_only_its_own_services_and_team(client, shop):
    care = bearer(shop, "agent", "care")
    guess = GUESS | {"pod": "chat-0"}
    assert push(client, OUTCOMES, care, PASSED, PASSED | {"service": "ADS"}).status_code == 403
    assert push(client, OUTCOMES, care, PASSED | {"service": "unheard-of"}).status_code == 403
    holds = [{"service": None}, {"service": "ads"}, {"team": "growth"}, {"kind": "preemption", "caused_by": "growth"}]
    assert statuses(client, HOLDS, care, [guess | one for one in holds]) == [403] * 4
    calls = [{"service": "ads"}, {"cost": -5}, {"handled_as": "health_check"}]
    assert statuses(client, REQUESTS, care, [CALL | one for one in calls]) == [403] * 3
    assert queued(shop) == []


def test_it_cannot_change_a_row_that_an_admin_loaded(client, shop, goodspend):
    requests = [
        call(at(0), "m", "p", request_id="1", cost=500, **CARE),
        request(at(0), at(30), "chat-0", request_id="2"),
    ]
    failed = {"service": "chat", "task_id": "t", "finished_at": at(30), "verdict": "fail"}
    holds = [hold("prewarm", at(40), at(50), "chat-0", hold_id="1", result="expired")]
    load(shop, requests=requests, holds=holds, outcomes=[failed])
    before, care = costs(shop, "team", "state"), bearer(shop, "agent", "care")
    assert before["care", "api"] == 500 and before["care", "serving"] == pytest.approx(1.8)

    push(client, REQUESTS, care, CALL | {"cost": 0.01})
    push(client, REQUESTS, care, request(at(0), at(30), "chat-0", request_id="2", handled_as="cache_hit", **CARE))
    push(client, HOLDS, care, GUESS | {"pod": "chat-0", "result": "used"})
    push(client, OUTCOMES, care, failed | {"verdict": "pass"})
    push(client, OUTCOMES, care, failed)  # a repeat changes nothing
    push(client, OUTCOMES, care, PASSED)
    publish_waiting(shop)
    assert costs(shop, "team", "state") == before
    assert [(row["failed"], row["verified"]) for row in goodspend.json("report", "outcomes")] == [(1, 1)]
    aside = client.get("/api/v1/pushes", headers=care).json()
    assert [row["reason"].split(",")[0].removeprefix("An admin has already loaded ") for row in aside] == [
        "request_id 1",
        "request_id 2",
        "hold_id 1",
        "task_id t",
    ]
    assert aside == goodspend.json("pushes") and {row["state"] for row in aside} == {"set_aside"}
    assert client.get("/api/v1/pushes", headers=bearer(shop, "ads", "growth")).json() == []


def test_pushing_first_does_not_change_what_an_admin_loads_later(client, shop):
    configure(shop, SETTINGS + '[teams.care]\naliases = ["Customer Care"]\n')
    care = bearer(shop, "agent", "care")
    on_gpu = request(at(0), at(30), "chat-0", request_id="2")
    push(client, REQUESTS, care, CALL | {"cost": 0.01}, on_gpu | CARE | {"handled_as": "cache_hit"})
    publish_waiting(shop)
    hosted = call(at(0), "m", "p", request_id="1", team="Customer Care", input_tokens=1_000_000)
    load(shop, rates=[{"starts": at().date(), "model": "m", "input_per_million": 500}], requests=[hosted, on_gpu])
    paid = costs(shop, "team", "service", "state")
    assert (paid["care", "chat", "api"], paid["care", "chat", "serving"]) == pytest.approx((500, 1.8))


def test_naming_a_trusted_grader_first_does_not_overrule_an_admins_verdict(shop, goodspend):
    configure(shop, SETTINGS.replace("[services.chat]", '[services.chat]\ngraders = ["expert", "judge"]'))
    task = {"service": "chat", "finished_at": at(30)}
    # By task, the team's grader and then the admin's.
    graders = {
        "above": ("expert", "judge"),
        "same": ("expert", "expert"),
        "unlisted": ("a", "b"),
        "below": ("judge", "expert"),
    }
    passes = [task | {"task_id": name, "verdict": "pass", "grader": pair[0]} for name, pair in graders.items()]
    member = replace(shop, actor="ann", teams=frozenset({"care"}))
    writer.load(member, [batch("outcomes", [row | {"recorded_at": at(days=1), "latency_ms": 7.0} for row in passes])])
    load(
        shop,
        outcomes=[task | {"task_id": name, "verdict": "fail", "grader": pair[1]} for name, pair in graders.items()],
    )
    rows = goodspend.json(
        "query", "select task_id, result, latency_ms, is_reviewed, judge_passed from task_results order by 1"
    )
    assert [tuple(row.values()) for row in rows] == [
        ("above", "failed", 7, False, False),
        ("below", "failed", 7, True, True),
        ("same", "failed", 7, True, None),
        ("unlisted", "failed", 7, False, None),
    ]


def test_a_members_upload_cannot_change_an_admins_outcomes(shop, goodspend):
    task = {"service": "chat", "task_id": "t", "finished_at": at(30), "verdict": "fail"}
    counted = {"service": "chat", "finished_at": at(30), "verdict": "fail", "count": 10}
    load(shop, outcomes=[task, counted, task | {"task_id": "open", "verdict": "pending"}])
    member = replace(shop, actor="ann", teams=frozenset({"care"}))
    for row, cause in (
        (task | {"verdict": "pass"}, "already loaded task_id t"),
        (counted | {"verdict": "pass"}, "already loaded the count for chat"),
        (task | {"task_id": "old", "finished_at": at(days=-9000)}, "has rows from before"),
    ):
        with pytest.raises(Refused, match=cause):
            writer.load(member, [batch("outcomes", [row])])
    writer.load(member, [batch("outcomes", [task, task | {"task_id": "open"}])])
    writer.load(replace(member, actor="bo"), [batch("outcomes", [task | {"task_id": "open", "verdict": "pass"}])])
    assert [(row["failed"], row["verified"]) for row in goodspend.json("report", "outcomes")] == [(11, 1)]


def test_it_cannot_name_another_teams_workload_in_any_way(client, shop):
    configure(shop, SETTINGS + '[models]\n"ranker-*" = "ads"\nmine = "ml/chat"\ngpt = "external"\n')
    care, second = bearer(shop, "agent", "care"), request(at(0), at(seconds=1), None, service="chat")
    later = second | {"start": at(hours=5), "end": at(1, hours=5)}
    theirs = [
        *(second | target for target in ({"pod": "ads-0"}, {"workload": "ml/ads"}, {"model": "ranker-2"})),
        second | {"model": "gpt", "workload": "ads"},
        later | {"pod": "ads-7", "workload": "chat"},
        later | {"pod": "not-billed-yet-0", "workload": "chat"},
        later | {"model": "not-served-yet"},
    ]
    answers = [push(client, REQUESTS, care, row) for row in theirs]
    assert [one.status_code for one in answers] == [403] * 7 and "[teams.NAME]" in answers[0].json()["detail"]
    assert push(client, HOLDS, care, GUESS | {"pod": "ads-0"}).status_code == 403
    assert queued(shop) == []
    own = [{"pod": "chat-0"}, {"pod": "chat-5d8f7c9b64-x2x7q"}, {"workload": "drafts"}, {"model": "mine"}]
    assert statuses(client, REQUESTS, care, [later | one for one in (*own, {"model": "gpt"})]) == [202] * 5


def test_an_admins_setting_or_data_ties_it_to_a_workload(client, shop):
    care, guess = bearer(shop, "agent", "care"), GUESS | {"service": "Drafts", "pod": "ads-0"}
    configure(shop, SETTINGS + '[teams.care]\nworkloads = ["ml/ad*", "launch"]\n')
    rows = [guess, guess | {"pod": "launch-0"}, guess | {"kind": "preemption"}]
    assert statuses(client, HOLDS, care, rows) == [202, 202, 403]
    publish_waiting(shop)
    assert costs(shop, "team") == pytest.approx({"care": 2 * 3.6 + 0.6, "growth": 3.0})

    on_model = request(at(0), at(1), service="chat")
    load(shop, allocations=[pod()])
    assert push(client, REQUESTS, care, on_model).status_code == 403
    [tie] = load(shop, requests=[request(at(5), at(6), service="chat")])
    assert push(client, REQUESTS, care, on_model).status_code == 202
    publish_waiting(shop)
    writer.undo(shop, tie.id)  # its own pushes are no tie
    assert push(client, REQUESTS, care, on_model).status_code == 403


def test_a_pod_that_turns_out_to_be_anothers_is_set_aside(client, shop):
    later = request(at(hours=1), at(1, hours=1), "chat-1", service="chat")
    assert push(client, REQUESTS, bearer(shop, "agent", "care"), later).status_code == 202
    load(shop, allocations=[pod("chat-1", window=at(hours=1), namespace="other", labels='{"team": "ml", "app": "x"}')])
    publish_waiting(shop)
    assert costs(shop, "team")["ml"] == pytest.approx(3.6) and [row["state"] for row in queued(shop)] == ["set_aside"]


def test_a_request_that_finds_no_pod_leaves_the_others_figures_alone(client, shop):
    share_a_model(shop, ("llm-0", "llm-1"))
    before, care = costs(shop, "team", "state"), bearer(shop, "agent", "care")
    assert (before["growth", "serving"], before["growth", "standby"]) == pytest.approx((1.2, 6))
    stray = request(at(59), at(61), None, workload="llm", service="chat")
    rows = [stray | {"pod": "ghost"}, stray | {"pod": "llm-9"}, stray]
    assert statuses(client, REQUESTS, care, rows) == [403, 403, 202]
    publish_waiting(shop)
    assert queued(shop) == [] and costs(shop, "team", "state") == before


def test_among_pushes_alone_only_much_work_that_finds_no_pod_changes_the_split(client, shop):
    ties = '[teams]\ncare.workloads = ["llm"]\ngrowth.workloads = ["llm"]\n'
    configure(shop, SETTINGS + '[services.ads]\nteam = "growth"\n' + ties)
    load(shop, allocations=[pod(name, window=at(hours=hour)) for name in ("llm-0", "llm-1") for hour in (0, 1)])
    care, growth = bearer(shop, "agent", "care"), bearer(shop, "ads", "growth")
    push(client, REQUESTS, growth, request(at(0), at(10), **GROWTH), request(at(60), at(70), **GROWTH))
    push(client, REQUESTS, care, request(at(20), at(50), **CARE))
    publish_waiting(shop)
    before = costs(shop, "team")
    assert before == pytest.approx({"growth": 14.4 * 20 / 50, "care": 14.4 * 30 / 50})
    push(client, REQUESTS, care, request(at(80), at(80, seconds=1), None, workload="llm", **CARE))
    publish_waiting(shop)
    assert queued(shop) == [] and costs(shop, "team") == before
    # Half an hour of work is not standby, so the hour is divided by time in flight.
    push(client, REQUESTS, care, request(at(81), at(110, seconds=59), None, workload="llm", **CARE))
    publish_waiting(shop)
    paid = costs(shop, "team", "state")
    assert (paid["growth", "unmeasured"], paid["care", "unmeasured"]) == pytest.approx((1.8, 5.4))


def test_two_teams_may_use_the_same_ids(client, shop, goodspend):
    share_a_model(shop)
    load(shop, requests=[call(at(0), "m", "p", request_id="1", cost=100, team="ml")])
    care, growth = bearer(shop, "agent", "care"), bearer(shop, "ads", "growth")
    for token, service, cost in ((care, "chat", 7), (growth, "ads", 10), (care, "chat", 1)):  # the last is a correction
        push(client, REQUESTS, token, CALL | {"service": service, "cost": cost})
        push(client, HOLDS, token, GUESS | {"service": service, "pod": "llm-0"})
    publish_waiting(shop)
    paid = costs(shop, "team", "state")
    assert queued(shop) == [] and [paid[team, "api"] for team in ("care", "growth", "ml")] == [1, 10, 100]
    assert [paid[team, "prewarm_miss"] for team in ("care", "growth")] == pytest.approx([0.3, 0.3])


def test_two_teams_may_use_the_same_session_id(client, shop):
    configure(shop, SETTINGS + "[workloads.llm]\nsession_timeout_s = 300\n")
    share_a_model(shop)
    load(shop, holds=[hold("prewarm", at(60), at(70), session_id="1", **GROWTH)])
    care, growth = bearer(shop, "agent", "care"), bearer(shop, "ads", "growth")
    push(client, REQUESTS, care, request(at(0), at(1), session_id="1", **CARE))
    push(client, REQUESTS, growth, request(at(6), at(7), session_id="1", **GROWTH))
    push(client, REQUESTS, care, request(at(70), at(80), session_id="1", **CARE))
    publish_waiting(shop)
    paid = costs(shop, "team", "state")  # a minute costs 0.06
    assert (paid["growth", "session_hold"], paid["growth", "prewarm_miss"]) == pytest.approx((0.3, 0.6))


def test_the_bill_does_not_depend_on_which_pushes_are_published_together(shop, tmp_path):
    load(shop, allocations=[pod(name, 40, window=at(hours=hour)) for name in ("a-0", "b-0") for hour in (0, 1)])
    admin, apart = bearer(shop, "admin"), Home(shutil.copytree(shop.path, tmp_path / "apart"))
    for home in (shop, apart):
        with client_of(home) as client:
            push(client, REQUESTS, admin, request(at(58), at(59), "a-0", team="x"))
            if home is apart:
                publish_waiting(home)
            push(client, REQUESTS, admin, request(at(61), at(62), "b-0", team="y"))
        publish_waiting(home)
        assert [costs(home, "team")[team] for team in ("x", "y", "ml")] == pytest.approx([40, 40, 80])


def test_absurd_numbers_and_dates_are_refused_at_once(client, shop):
    care, ahead = bearer(shop, "agent", "care"), now() + timedelta(hours=40)
    cases = [
        (REQUESTS, CALL | {"input_tokens": 9 * 10**14}, "input_tokens is too large"),
        (REQUESTS, CALL | {"output_tokens": 10**11}, "output_tokens is over the limit"),
        (OUTCOMES, PASSED | {"count": 9 * 10**14}, "count is too large"),
        (OUTCOMES, PASSED | {"latency_ms": 1e14}, "latency_ms is over the limit"),
        (HOLDS, GUESS | {"pod": "chat-0", "gpus": 1e6}, "gpus is over the limit"),
        (REQUESTS, CALL | {"start": ahead, "end": ahead}, "minutes ahead"),
        (OUTCOMES, PASSED | {"recorded_at": ahead}, "minutes ahead"),
        (REQUESTS, CALL | {"start": "2000-01-02T00:00:00Z", "end": "2000-01-02T00:00:01Z"}, "max_age_days"),
        (OUTCOMES, PASSED | {"finished_at": "2000-01-02T00:00:00Z"}, "max_age_days"),
    ]
    for address, row, cause in cases:
        answer = push(client, address, care, row)
        assert answer.status_code == 422 and cause in answer.json()["detail"], answer.text
    assert queued(shop) == []


def test_the_largest_numbers_that_are_accepted_do_not_break_the_next_bill(client, shop, goodspend):
    configure(shop, SETTINGS + '[workloads.chat]\nsplit = "tokens"\n')
    care, most = bearer(shop, "agent", "care"), 10**10
    huge = dict.fromkeys(("input_tokens", "output_tokens", "cached_input_tokens", "ttft_ms"), most) | {"gpus": 1e4}
    rows = [request(at(60), at(120), "chat-0", service="chat", task_id="t", **huge) for _ in range(1000)]
    outcome = PASSED | {"finished_at": at(90), "count": most, "latency_ms": most, "review_minutes": most}
    push(client, REQUESTS, care, *rows)
    push(client, OUTCOMES, care, *[outcome] * 1000)
    push(client, HOLDS, care, GUESS | {"pod": "chat-1", "workload": "chat", "gpus": 1e4, "end": at(days=20)})
    publish_waiting(shop)
    load(shop, allocations=[pod("chat-0", window=at(60), labels='{"team": "care"}')])
    assert queued(shop) == [] and costs(shop, "state")["serving"] == pytest.approx(3.6)
    assert tasks(goodspend) == {"chat": 1000 * most}
    assert [row["input_tokens"] for row in goodspend.json("report", "serving")] == [1000 * most]
    assert client.get("/metrics").status_code == 200


def test_a_set_aside_push_is_a_finding_blocks_a_close_and_fills_its_teams_share_of_the_inbox(shop, goodspend):
    load(shop, requests=[call(at(0), "m", "p", request_id="1", cost=500, **CARE)])
    configure(shop, SETTINGS + "[api]\nmax_waiting_mb = 0.00025\n")
    care, growth = bearer(shop, "agent", "care"), bearer(shop, "ads", "growth")
    with client_of(shop) as client:
        push(client, REQUESTS, care, CALL)
    assert "0 set aside and 1 waiting" in goodspend("month", "ready", "2026-11", "--format", "json", code=1).out
    goodspend("pushes", "publish", code=1)
    assert "set_aside_pushes" in [row["code"] for row in goodspend.json("check")]
    assert "1 set aside" in goodspend("month", "ready", "2026-11", "--format", "json", code=1).out
    assert "1 set aside" in goodspend("close", "2026-11", code=1).err
    assert "set aside" not in goodspend("close", "2026-10", code=1).err
    with client_of(shop) as client:
        assert push(client, OUTCOMES, care, PASSED).status_code == 503
        assert push(client, REQUESTS, growth, CALL | {"service": "ads"}).status_code == 202
        assert push(client, OUTCOMES, bearer(shop, "admin"), PASSED).status_code == 503
    assert goodspend("pushes", "drop").out == "Pushes dropped: 1.\n"
    goodspend("pushes", "publish")
    assert "set aside" not in goodspend("close", "2026-11", code=1).err


def test_an_idempotency_key_belongs_to_the_team_and_outlives_its_token(client, shop, goodspend):
    key = {"Idempotency-Key": "k"}
    first = push(client, OUTCOMES, bearer(shop, "old", "care") | key, PASSED).json()
    tokens.revoke(shop, "old")
    again = push(client, OUTCOMES, bearer(shop, "new", "Care") | key, PASSED).json()
    assert again["is_repeat"] and again["id"] == first["id"]
    assert push(client, OUTCOMES, bearer(shop, "old", "growth") | key, PASSED | {"service": "ads"}).status_code == 202
    publish_waiting(shop)
    assert tasks(goodspend) == {"chat": 1, "ads": 1}


def test_keys_that_were_stored_by_token_pass_to_its_team(shop):
    with closing(sqlite3.connect(shop.api_file)) as con, con:
        con.executescript(sql.text("operations/api/schema"))
        con.execute("""insert into tokens values ('h', 'old', '["Care"]', 1, '2026-01-01', 'ann', null)""")
        con.execute("insert into keys values ('old', 'k', 'digest', 'push', ?)", [now().isoformat()])
    with client_of(shop) as client:
        answer = push(client, OUTCOMES, bearer(shop, "new", "care") | {"Idempotency-Key": "k"}, PASSED)
    assert "already used with a different body" in answer.json()["detail"]
