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
    yield from ((f"reports/{name}", "") for name in REPORTS)
    yield "reports/ledger", "by=team,service&by=workload,owner,department"
    yield "reports/outcomes", "basis=working&by=week"
    yield "reports/tasks", "dearest=3"
    yield "alerts", ""
    for month in (CLOSED, OPEN):
        yield from ((f"chargeback/{month}", query) for query in ("", "detail=true", "by=department"))


def command_for(path, query):
    flags = [f"--{name}" if value == "true" else f"--{name}={value}" for name, value in parse_qsl(query)]
    return [*path.replace("reports/", "report/").split("/"), *flags]


def test_each_route_gives_what_the_command_prints(demo):
    home, client = demo
    narrowed = f"from={OPEN}-01&to={OPEN}-09&team=legal&team=Search&by=day,team"
    for path, query in (*calls(), ("reports/ledger", narrowed), ("reports/ledger", "service=none")):
        for form in ("json", "csv"):
            answer = client.get(f"/api/v1/{path}?{query}&format={form}")
            printed = Goodspend(home)(*command_for(path, query), "--format", form)
            assert answer.status_code == 200, answer.text
            served, expected = (re.split(r"(\d+\.\d+)", text) for text in (answer.text, printed.out))
            assert served[::2] == expected[::2], (path, query)
            # A sum of doubles on several threads varies in its last digits, from one run of the command to the next.
            assert [*map(float, served[1::2])] == pytest.approx([*map(float, expected[1::2])], rel=1e-12), (path, query)
            assert json.loads(answer.headers.get("Goodspend-Notes", "[]")) == printed.err.splitlines()
            assert form in answer.headers["content-type"]
    assert client.get("/api/v1/reports/ledger", headers={"Accept": "text/csv, */*"}).text.startswith("family,state,")


def test_two_requests_at_one_moment_keep_their_own_arguments(client, monkeypatch):
    both_parsed, current_context = threading.Barrier(2, timeout=30), typer.main.get_current_context

    def after_both_are_parsed():
        both_parsed.wait()
        return current_context()

    monkeypatch.setattr(typer.main, "get_current_context", after_both_are_parsed)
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
    # A new flag that writes somewhere must be kept from the routes: see _ONLY_AT_THE_MACHINE.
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
                address = path.format(month="2026-11", kind="holds")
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

    addresses = [*(f"/api/v1/{path}?{query}" for path, query in calls()), "/metrics"]
    assert {address: found for address in addresses if (found := seen(address, theirs))} == {}
    if team == "search":  # an admin's answers do hold those names, so a leak would show
        assert [one for one in addresses if not seen(one, {})] == ["/api/v1/reports/ledger?"]  # it names nobody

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
    paths = [*(f"reports/{name}" for name in REPORTS), "alerts"]
    addresses = [f"{path}?{query}" for path in paths for query in ("team=search&team=legal", "service=support-agent")]
    queries = ("team=legal", "department=Helpdesk", "department=discovery", "format=journal", "format=focus")
    for address in (*addresses, *(f"chargeback/{CLOSED}?{query}" for query in queries)):
        assert client.get(f"/api/v1/{address}", headers=theirs).status_code == 403, address
    assert client.get("/api/v1/reports/ledger?team=Search", headers=theirs).json()
