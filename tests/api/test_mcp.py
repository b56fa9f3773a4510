"""The MCP server, through the official client and a running `goodspend serve`."""

import json
from contextlib import asynccontextmanager

import anyio
import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from app.api.mcp import MAX_ROWS, MAX_ROWS_LENGTH
from app.reports import REPORTS
from models.core.home import Home
from models.operations.api import tokens
from tests.api.calling import bearer, client_of
from tests.support.browser import served
from tests.support.build import load, pod

MONTH, PODS = "2026-11", 250


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Each pod costs 3.60: 250 are care's, and one is growth's."""
    home = Home(tmp_path_factory.mktemp("mcp"))
    owners = {f"chat-{number}": "care" for number in range(PODS)} | {"ads-0": "growth"}
    load(home, allocations=[pod(name, labels=json.dumps({"team": team})) for name, team in owners.items()])
    with served(home) as url:
        yield home, url


@asynccontextmanager
async def connected(url, headers, mode="auto"):
    http = httpx2.AsyncClient(headers=headers, timeout=120, trust_env=False)
    async with http, Client(streamable_http_client(f"{url}/mcp", http_client=http), mode=mode) as client:
        yield client


def call(server, headers, *calls):
    async def run():
        async with connected(server[1], headers) as client:
            return [await client.call_tool(name, arguments) for name, arguments in calls]

    return anyio.run(run)


def tools(server, headers, mode="auto"):
    async def run():
        async with connected(server[1], headers, mode) as client:
            return {tool.name: tool for tool in (await client.list_tools()).tools}

    return anyio.run(run)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_each_report_with_a_route_is_a_read_only_tool(server, mode):
    listed = tools(server, {}, mode)
    assert set(listed) == {name for name, report in REPORTS.items() if report.route}
    assert all(tool.description and tool.annotations.read_only_hint for tool in listed.values())
    assert listed["chargeback"].input_schema["required"] == ["month"]
    assert {"from", "to", "team", "by"} <= listed["ledger"].input_schema["properties"].keys()


def test_each_tool_gives_its_routes_rows(server):
    needed = {"month": MONTH, "team": "growth", "service": "chat"}
    asked = [
        (name, {key: needed[key] for key in tool.input_schema.get("required", [])})
        for name, tool in tools(server, {}).items()
    ]
    with client_of(server[0]) as client:
        for (name, arguments), answer in zip(asked, call(server, {}, *asked), strict=True):
            route = REPORTS[name].route
            query = {key: value for key, value in arguments.items() if f"{{{key}}}" not in route}
            expected = client.get(f"/api/v1{route.format(**needed)}", params=query)
            assert answer.is_error == expected.is_error == (name in ("bill_change", "compare")), name
            if not answer.is_error:
                assert answer.structured_content["rows"] == expected.json(), name
                assert json.loads(answer.content[0].text) == answer.structured_content


def test_a_team_sees_only_its_own_and_a_revoked_token_nothing(server):
    theirs = bearer(server[0], "assistant", "growth", can_write=False)
    [everyone] = call(server, {}, ("chargeback", {"month": MONTH}))
    own, *refused = call(
        server,
        theirs,
        ("chargeback", {"month": MONTH}),
        ("chargeback", {"month": MONTH, "team": "care"}),
        ("ledger", {"team": ["care"]}),
        ("explain_bill", {"month": MONTH, "team": "care"}),
        ("findings", {}),
    )
    assert {row["team"]: row["total"] for row in everyone.structured_content["rows"]} == {"care": 900, "growth": 3.6}
    assert [(row["team"], row["total"]) for row in own.structured_content["rows"]] == [("growth", 3.6)]
    assert own.structured_content["notes"][0].startswith(f"{MONTH}: 3.60 USD. Provisional")
    assert [(one.is_error, "token" in one.content[0].text) for one in refused] == [(True, True)] * 4
    assert set(tools(server, {})) - set(tools(server, theirs)) == {
        name for name, report in REPORTS.items() if report.admin_only and report.route
    }
    tokens.revoke(server[0], "assistant")
    assert httpx2.post(f"{server[1]}/mcp", json={}, headers=theirs, trust_env=False).status_code == 401


def test_under_sign_in_it_needs_a_token(server):
    with client_of(server[0], needs_token=True) as client:
        answer = client.post("/mcp", json={"jsonrpc": "2.0", "id": 1, "method": "tools/list"})
    assert (answer.status_code, answer.headers["WWW-Authenticate"]) == (401, "Bearer")


def test_a_long_answer_comes_in_bounded_pages(server):
    narrow, wide = ["pod"], ["pod", "hour", "cluster", "node", "namespace", "workload", "team", "state", "rule"]
    for by in (narrow, wide):
        pages = [{"next_offset": 0}]
        while "next_offset" in pages[-1]:
            [answer] = call(server, {}, ("ledger", {"by": by, "offset": pages[-1]["next_offset"]}))
            pages.append(page := answer.structured_content)
            assert page["total_rows"] == PODS + 1 and len(json.dumps(page["rows"])) <= MAX_ROWS_LENGTH
        assert (len(pages[1]["rows"]) == MAX_ROWS) == (by is narrow)
        pods = [row["pod"] for page in pages[1:] for row in page["rows"]]
        assert len(pods) == len(set(pods)) == PODS + 1


def test_a_bad_call_is_told_the_cause(server):
    causes = {
        "is not a month": ("chargeback", {"month": "November"}),
        "month: Field required": ("chargeback", {}),
        "output: Extra inputs": ("chargeback", {"month": MONTH, "output": "bill.csv"}),
        "to: 2026-11-01 is before": ("ledger", {"from": "2026-11-09", "to": "2026-11-01"}),
        "dearest: Input should be greater": ("tasks", {"dearest": 0}),
        "List them with the tool outcomes": ("compare", {"service": "chat", "other": "ads"}),
        "There is no tool 'close'": ("close", {"month": MONTH}),
    }
    for cause, answer in zip(causes, call(server, {}, *causes.values()), strict=True):
        assert answer.is_error and cause in answer.content[0].text, answer.content
