"""The routes that read, on the demo: equal to the commands, and blind to other teams."""

import io
import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qsl

import openpyxl
import pytest
import tomlkit
import typer
from openapi_spec_validator import validate

from app.cli.main import cli
from app.reports.declaration import Report
from tests.api.calling import bearer, client_of
from tests.support.cli import Goodspend
from tests.support.demo import copy_of_demo

REPORTS = typer.main.get_command(cli).commands["report"].commands
CLOSED, OPEN = "2026-11", "2026-12"
DEPARTMENTS = {"customer-support": "Helpdesk", "search": "Discovery", "knowledge": "Discovery"}


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    home = copy_of_demo(tmp_path_factory, tmp_path_factory.mktemp("routes") / "home")
    settings = tomlkit.parse(home.settings_file.read_text())
    for team, department in DEPARTMENTS.items():
        settings["teams"][team]["department"] = department
    home.settings_file.write_text(tomlkit.dumps(settings))
    Goodspend(home)("close", CLOSED)
    with client_of(home, needs_token=True) as client:
        client.headers.update(bearer(home, "admin"))
        yield home, client


def calls():
    """Each route that a team's token may call, with its command."""
    yield from ((f"reports/{name}", f"report {name}", "") for name in REPORTS if name not in ("findings", "idle-nodes"))
    yield "reports/ledger", "report ledger", "by=team,service&by=workload,owner,department"
    yield "reports/outcomes", "report outcomes", "basis=working&by=week"
    yield "reports/tasks", "report tasks", "dearest=3"
    yield "reports/warm-hold", "report warm-hold", "by=hour"
    yield from (("reports/prewarms", "report prewarms", f"by={by}") for by in ("payer", "miss"))
    yield from (("reports/outcomes", "report outcomes", f"by={by}") for by in ("result", "uncovered"))
    yield "alerts", "alerts", ""
    yield "alerts", "alerts", f"from={OPEN}-20&to={OPEN}-21&ongoing=true"
    yield "budgets", "month budgets", ""
    yield "changes", "plan changes", ""
    yield f"chargeback/{OPEN}/change", f"month change {OPEN}", "detail=true"
    for month in (CLOSED, OPEN):
        yield from ((f"chargeback/{month}", f"chargeback {month}", one) for one in ("", "detail=true", "by=department"))


ADMIN_CALLS = [
    ("reports/findings", "report findings", "all=true"),
    ("reports/idle-nodes", "report idle-nodes", ""),
    ("recommendations", "plan recommend", ""),
    ("savings", "plan savings", ""),
    ("compare/doc-extraction", "plan compare doc-extraction", "days=5"),
    (f"chargeback/{OPEN}/why", f"month why {OPEN}", f"team=sales&day={OPEN}-03"),
    ("reports/ledger", "report ledger", f"from={OPEN}-01&to={OPEN}-09&team=legal&team=Search&by=day,team"),
    ("reports/ledger", "report ledger", "service=none"),
]


def flags_for(query):
    return [f"--{name}" if value == "true" else f"--{name}={value}" for name, value in parse_qsl(query)]


def test_each_route_gives_what_the_command_prints(demo):
    home, client = demo
    for path, command, query in (*calls(), *ADMIN_CALLS):
        for form in ("json", "csv"):
            answer = client.get(f"/api/v1/{path}?{query}&format={form}")
            printed = Goodspend(home)(*command.split(), *flags_for(query), "--format", form)
            assert answer.status_code == 200, answer.text
            served, expected = (re.split(r"(\d+\.\d+)", text) for text in (answer.text, printed.out))
            assert served[::2] == expected[::2], (path, query)
            # A sum of doubles on several threads varies in its last digits, from one run of the command to the next.
            assert [*map(float, served[1::2])] == pytest.approx([*map(float, expected[1::2])], rel=1e-12), (path, query)
            assert (
                "\n".join(json.loads(answer.headers.get("Goodspend-Notes", "[]"))).splitlines()
                == printed.err.splitlines()
            )
            assert form in answer.headers["content-type"]
    assert client.get("/api/v1/reports/ledger", headers={"Accept": "text/csv, */*"}).text.startswith("family,state,")


def test_two_requests_at_one_moment_keep_their_own_arguments(client, monkeypatch):
    both_parsed, parse = threading.Barrier(2, timeout=30), Report.parse

    def parse_then_wait(report, given):
        arguments = parse(report, given)
        both_parsed.wait()
        return arguments

    monkeypatch.setattr(Report, "parse", parse_then_wait)
    with ThreadPoolExecutor(2) as pool:
        answers = pool.map(client.get, [f"/api/v1/reports/ledger?by=team&team={team}" for team in ("care", "growth")])
    assert [[(row["team"], row["cost"]) for row in one.json()] for one in answers] == [
        [("care", 7.2)],
        [("growth", 3.6)],
    ]


def test_a_statement_comes_in_every_format(demo, tmp_path):
    home, client = demo
    for form in ("xlsx", "html", "journal", "focus"):
        Goodspend(home)("chargeback", CLOSED, "--format", form, "-o", tmp_path / form)
        assert client.get(f"/api/v1/chargeback/{CLOSED}?format={form}").content == (tmp_path / form).read_bytes()


def test_the_description_is_valid_and_has_every_report_and_flag(demo):
    described = demo[1].get("/api/v1/openapi.json").json()
    validate(described)

    def parameters(path):
        return {one["name"] for one in described["paths"][f"/api/v1/{path}"]["get"]["parameters"]}

    for name, command in REPORTS.items():
        assert parameters(f"reports/{name}") == {flag.opts[0].removeprefix("--") for flag in command.params}
    assert parameters("chargeback/{month}") == {"month", "format", "team", "department", "by", "detail", "statement"}


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("reports/ledger?teams=support", 400, "no parameter 'teams'"),
        ("reports/ledger?by=colour", 422, "choose from day"),
        ("reports/ledger?from=2026-11-31", 422, "'2026-11-31' does not match"),
        ("reports/ledger?from=0", 422, "'0' does not match"),
        ("reports/ledger?from=2026-11-09&to=2026-11-01", 422, "is before"),
        ("reports/ledger?format=table", 422, "'csv' or 'json'"),
        ("reports/tasks?dearest=0", 422, "dearest"),
        ("chargeback/2026-11/why", 422, "team: Field required"),
        ("chargeback/2026-11?format=focus&by=department", 422, "format: journal and focus always list every team"),
        ("reports/warm_hold", 404, "GET /api/v1/reports/warm-hold"),
        ("loads/outcomes", 405, "POST /api/v1/loads/{kind}"),
        ("chargeback/November", 422, "is not a month"),
        ("chargeback/--help", 422, "is not a month"),
        ("chargeback/2026-11?output=statement.csv", 400, "no parameter 'output'"),
        ("chargeback/2026-11?to-sql=sqlite://", 400, "no parameter 'to-sql'"),
    ],
)
def test_a_bad_request_is_told_the_cause(demo, path, status, cause):
    answer = demo[1].get(f"/api/v1/{path}")
    assert answer.status_code == status and cause in answer.json()["detail"]


def test_every_route_needs_a_token_under_sign_in(demo):
    client = demo[1]
    for path, methods in client.get("/api/v1/openapi.json").json()["paths"].items():
        for method in methods:
            for header in ("", "Bearer gsp_0"):
                address = path.format(month="2026-11", kind="holds", service="chat")
                answer = client.request(method, address, headers={"Authorization": header})
                assert (answer.status_code, answer.headers["WWW-Authenticate"]) == (401, "Bearer"), path


@pytest.mark.parametrize("team", ["customer-support", "search"])
def test_no_route_shows_a_team_anothers_data(demo, team):
    home, client = demo
    theirs = bearer(home, team, team.upper(), can_write=False)
    by_name = "/api/v1/reports/ledger?by=team,service,workload,owner,department"
    lines = client.get(by_name).json()
    own = [row for row in lines if row["team"].lower() == team]
    assert own and client.get(by_name, headers=theirs).json() == own

    def names(rows):
        return {cell for row in rows for cell in row.values() if isinstance(cell, str)}

    others = {name for name in names(lines) - names(own) if not any(name in one for one in names(own))}
    leak = re.compile(rf"(?<![\w-])({'|'.join(map(re.escape, others))})(?![\w-])")

    def seen(address, headers):
        answer = client.get(address, headers=headers)
        assert answer.status_code == 200, (address, answer.text)
        return set(leak.findall(answer.text + answer.headers.get("Goodspend-Notes", "")))

    addresses = [*(f"/api/v1/{path}?{query}" for path, _, query in calls()), "/metrics"]
    addresses.append(f"/api/v1/chargeback/{OPEN}/why?team={team}")
    assert {address: found for address in addresses if (found := seen(address, theirs))} == {}
    if team == "search":  # an admin's answers do hold those names, so a leak would show
        nameless = {f"/api/v1/reports/{name}?" for name in ("ledger", "models", "customers")}
        assert {one for one in addresses[:-1] if not seen(one, {})} == nameless

    for month in (CLOSED, OPEN):
        answer = client.get(f"/api/v1/chargeback/{month}", headers=theirs)
        [row] = answer.json()
        assert f"{month}: {row['total']:,.2f} USD" in answer.headers["Goodspend-Notes"]  # not the company's total
        assert row in client.get(f"/api/v1/chargeback/{month}").json()
        departments = client.get(f"/api/v1/chargeback/{month}?by=department", headers=theirs).json()
        assert [one["total"] for one in departments] == [row["total"]]
        assert not seen(f"/api/v1/chargeback/{month}?format=html", theirs)
        workbook = client.get(f"/api/v1/chargeback/{month}?format=xlsx", headers=theirs).content
        assert not leak.findall(str([list(sheet.values) for sheet in openpyxl.load_workbook(io.BytesIO(workbook))]))


def test_asking_for_another_teams_data_is_refused(demo):
    home, client = demo
    theirs = bearer(home, "refused", "search")
    paths = [*(f"reports/{name}" for name in REPORTS if name != "idle-nodes"), "alerts"]
    without_team = {f"reports/{name}" for name in ("review-sample", "timeline", "customers")}
    addresses = [f"{path}?service=support-agent" for path in paths]
    addresses += [f"{path}?team=search&team=legal" for path in paths if path not in without_team]
    queries = ("team=legal", "department=Helpdesk", "department=discovery", "format=journal", "format=focus")
    for address in (*addresses, "reports/idle-nodes", *(f"chargeback/{CLOSED}?{query}" for query in queries)):
        assert client.get(f"/api/v1/{address}", headers=theirs).status_code == 403, address
    for path, _, query in (*ADMIN_CALLS[:5], (f"chargeback/{OPEN}/change", "", "team=legal")):
        assert client.get(f"/api/v1/{path}?{query}", headers=theirs).status_code == 403, path
    assert client.get("/api/v1/reports/ledger?team=Search", headers=theirs).json()
