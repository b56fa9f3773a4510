"""What a team's member can read and change, whatever a page asks for."""

from dataclasses import replace

import pytest

from models.core.errors import Refused
from models.ledger.steps import published_tables
from models.operations import writer
from models.operations.current import open_snapshot
from models.operations.shared import shared_snapshot
from models.statements.reading import statement_of
from tests.access.company import TEAMS, leaks
from tests.support.build import at, batch, configure, hold, load, pod, request

CARE = frozenset({"care"})


def member(home):
    return replace(home, actor="cara@example.com", teams=CARE)


def outcomes(*services):
    return batch("outcomes", [{"service": name, "finished_at": at(hours=-2), "verdict": "pass"} for name in services])


@pytest.mark.parametrize("table", [*published_tables(), "team_settings"])
def test_no_table_holds_another_teams_rows(loaded, table):
    assert not leaks(shared_snapshot(loaded, CARE).select(f"from {table}"))


def test_what_everyone_sees_holds_no_amounts(loaded):
    for table in (name for name, step in published_tables().items() if step.visible == "all"):
        types = [row["column_type"] for row in shared_snapshot(loaded).select(f"describe {table}")]
        assert not [one for one in types if one.startswith(("DECIMAL", "DOUBLE"))], table


def test_a_member_sees_all_of_their_own_lines(loaded):
    everyone = shared_snapshot(loaded).select("from ledger order by all")
    own = shared_snapshot(loaded, CARE).select("from ledger order by all")
    assert leaks(everyone) and own and own == [line for line in everyone if line["team"] == "care"]


def test_no_teams_means_no_rows(loaded):
    assert shared_snapshot(loaded, frozenset()).select("from ledger") == []


def test_a_workload_is_visible_to_its_owner_and_not_its_users(loaded):
    def workloads(team):
        return {row["workload"] for row in shared_snapshot(loaded, frozenset({team})).select("from pods")}

    assert workloads("care") == {"sample/care/chat-agent"}
    assert workloads("growth") == set()


def test_a_service_is_a_teams_if_it_alone_runs_it_or_the_settings_say_so(home):
    def services(team):
        return shared_snapshot(home, frozenset({team})).own_services()

    policy = '[policy]\nprewarm_miss = "platform"\n'
    configure(home, policy)
    load(
        home,
        allocations=[pod()],
        requests=[
            request(at(0), at(5), team="red", service="api"),
            request(at(5), at(9), team="blue", service="api"),
        ],
        holds=[hold("prewarm", at(20), at(30), team="red", service="guess", result="expired")],
    )
    assert [services(team) for team in ("red", "blue", "platform")] == [{"guess"}, set(), set()]
    configure(home, policy + '[services.API]\nteam = "Blue"')
    assert services("blue") == {"api"}


def test_a_member_uploads_outcomes_of_their_services_under_their_name(company):
    configure(company, TEAMS + '[services.chat-agent]\naliases = ["bot"]')
    _, preview = writer.dry_run(member(company), [outcomes("Bot")], built=True)
    assert not leaks(preview.select("from ledger")) and not leaks(open_snapshot(member(company)).select("from ledger"))
    [receipt] = writer.load(member(company), [outcomes("Bot", "reply-drafts")])
    [row] = open_snapshot(company).select(f"from loads where id = {receipt.id}")
    assert "cara@example.com" in row.values()


@pytest.mark.parametrize(
    "change",
    [
        lambda home: writer.load(home, [outcomes("chat-agent"), outcomes("chat-agent", "code-helper")]),
        lambda home: writer.load(home, [outcomes("never-heard-of")]),
        lambda home: writer.load(home, [batch("allocations", [pod()])]),
        lambda home: writer.dry_run(home, [outcomes("code-helper")], built=True),
        lambda home: writer.undo(home, 1),
        lambda home: writer.open_writer(home).__enter__(),
    ],
    ids=["another's outcomes", "a new service", "another kind", "a preview", "undo", "any other write"],
)
def test_a_member_cannot_make_other_changes(company, change):
    version = open_snapshot(company).manifest.version
    with pytest.raises(Refused, match="admin"):
        change(member(company))
    assert open_snapshot(company).manifest.version == version


def test_a_closed_statement_shows_a_member_their_row_and_no_invoice(company, goodspend):
    goodspend("close", "2026-11", "--force")
    whole, own = (statement_of(shared_snapshot(company, teams), "2026-11") for teams in (None, CARE))
    assert own.lines and own.lines == [line for line in whole.lines if line.team == "care"]
    assert whole.bridge and not own.bridge
    assert not [table for table in published_tables() if leaks(shared_snapshot(company, CARE).select(f"from {table}"))]


def test_snapshots_are_shared_until_something_changes(company):
    first, own = shared_snapshot(company), shared_snapshot(company, CARE)
    assert shared_snapshot(company) is first and shared_snapshot(company, CARE) is own
    assert own.identity != first.identity
    writer.load(company, [outcomes("chat-agent")])
    second = shared_snapshot(company)
    assert second.identity != first.identity and shared_snapshot(company, CARE) is not own
    configure(company, 'currency = "EUR"\noriginal_currency = "EUR"' + TEAMS)
    assert shared_snapshot(company).settings.currency == "EUR"
