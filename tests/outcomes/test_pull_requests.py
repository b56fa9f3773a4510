"""Synthetic exports in the shapes that GitHub and GitLab write."""

import json

import pytest

from tests.outcomes.helpers import assert_has, by, outcome
from tests.support.build import at, call, load, pod, request

OPENED, ENDED = "2026-11-02T12:05:00Z", "2026-11-02T12:40:00Z"
REQUESTS = [("fix-a", "merged"), ("fix-b", "closed"), ("fix-c", "open"), ("fix-d", "closed"), ("fix-d", "merged")]
REQUESTS += [("by-a-person", "merged")]


def gh(number, branch, state):
    return {
        "number": number,
        "url": f"https://github.example/acme/app/pull/{number}",
        "headRefName": branch,
        "state": state.upper(),
        "createdAt": OPENED,
        "mergedAt": ENDED if state == "merged" else None,
        "closedAt": None if state == "open" else ENDED,
    }


def github_api(number, branch, state):
    return {
        "url": f"https://api.github.example/repos/acme/app/pulls/{number}",
        "number": number,
        "state": "open" if state == "open" else "closed",
        "head": {"ref": branch, "sha": "0" * 40},
        "base": {"ref": "main"},
        "created_at": OPENED,
        "updated_at": ENDED,
        "merged_at": ENDED if state == "merged" else None,
        "closed_at": None if state == "open" else ENDED,
    }


def gitlab_api(number, branch, state):
    return {
        "iid": number,
        "web_url": f"https://gitlab.example/acme/app/-/merge_requests/{number}",
        "source_branch": branch,
        "state": "opened" if state == "open" else state,
        "created_at": OPENED,
        "updated_at": ENDED,
        "merged_at": ENDED if state == "merged" else None,
        "closed_at": ENDED if state == "closed" else None,
    }


def gitlab_csv():
    lines = [
        f"{n},https://gitlab.example/acme/app/-/merge_requests/{n},{state.replace('open', 'opened')},{branch},"
        "2026-11-02 12:05:00,2026-11-02 12:40:00"
        for n, (branch, state) in enumerate(REQUESTS, 1)
    ]
    return "\n".join(["MR IID,URL,State,Source Branch,Created At (UTC),Updated At (UTC)", *lines])


def export(shape):
    return json.dumps([shape(number, *one) for number, one in enumerate(REQUESTS, 1)])


@pytest.mark.parametrize("text", [*map(export, (gh, github_api, gitlab_api)), gitlab_csv()], ids=range(4))
def test_an_export_loads_with_no_flags_and_finds_the_agent_by_its_branches(text, home, goodspend, tmp_path):
    (file := tmp_path / "export").write_text(text)
    goodspend("load", "outcomes", file)
    calls = [request(at(n), at(n + 1), "coder-0", task_id=f"fix-{name}") for n, name in enumerate("abcd")]
    load(home, allocations=[pod("coder-0", 30)], requests=calls)
    rows = by(goodspend.json("report", "outcomes"))
    assert_has(rows["coder"], verified=2, failed=1, pending=1, cost_per_verified=15)
    assert_has(rows["repo:acme/app"], tasks=1, cost_per_verified=None)


def test_closed_requests_that_may_be_merged_are_refused(goodspend, tmp_path):
    row = github_api(1, "fix-a", "merged")
    del row["merged_at"]
    (file := tmp_path / "pulls.json").write_text(json.dumps([row]))
    assert "`merged_at`" in goodspend("load", "outcomes", file, code=1).err


def test_a_merge_after_the_last_hosted_call_still_counts(home, goodspend):
    calls = [call(at(days=day), "big", service="llm", task_id=f"fix-{day}", cost=6.0) for day in (0, 1)]
    load(home, requests=calls, outcomes=[outcome(f"fix-{day}", "pass", at(days=day + 1, hours=3)) for day in (0, 1)])
    assert_has(goodspend.json("report", "outcomes")[0], verified=2, cost_per_verified=6)


@pytest.mark.parametrize("older", [gh, github_api])
def test_an_older_export_does_not_reopen_a_merged_request(older, goodspend, tmp_path):
    (newer := tmp_path / "01-jan.json").write_text(json.dumps([gh(1, "fix", "merged")]))
    still_open = older(1, "fix", "open")
    (old := tmp_path / "31-dec.json").write_text(json.dumps([still_open]).replace(ENDED, OPENED))
    goodspend("load", "outcomes", newer, old)
    assert_has(goodspend.json("report", "outcomes")[0], verified=1, pending=0)
