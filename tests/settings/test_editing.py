"""A change of settings, from its preview to taking it back."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from models.core.errors import Refused
from models.core.home import Home
from models.core.settings.saving import Edit, EditConflict
from models.operations import closing, editing
from models.operations.current import open_snapshot
from models.reports.loose_ends import unmatched_models, unowned
from models.reports.setting_changes import setting_changes
from tests.support.build import at, configure, costs, idle, load, pod, request

FILE = "# Ask finance first.\n[teams.research]\nmonthly_budget = 100\n"
OWN_THE_LAB = Edit(("owners", "namespaces", "research-lab"), None, "research")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """In October and in November: ml's pods cost 6 and 1, a pod of nobody's 3, and 5 is idle."""
    home = Home(tmp_path_factory.mktemp("editing"))
    configure(home, FILE)
    bill = [
        row
        for window in (at(days=-7), at())
        for row in (
            pod("vllm-llama-0", 6, window=window),
            pod("stray-0", 1, window=window, labels=None),
            pod("notebook-0", 3, window=window, labels=None, namespace="research-lab"),
            idle(5, window=window),
        )
    ]
    asked = [request(at(n), at(n + 1), None, model=model) for n, model in enumerate(["Llama-3-70B"] * 2 + ["gpt-5"])]
    load(home, allocations=bill, requests=asked)
    closing.close(home, "2026-10", force=True)
    return home


@pytest.fixture
def home(built, tmp_path):
    return Home(shutil.copytree(built.path, tmp_path / "home"), actor="ana@example.com")


def budget(before, after):
    return [Edit(("teams", "research", "monthly_budget"), before, after)]


def test_loose_ends_come_with_suggestions(built):
    snapshot = open_snapshot(built)
    owners = [(row["namespace"], row["cost"], row["suggestion"]) for row in unowned(snapshot)]
    assert owners == [("research-lab", 6, "research"), ("ml", 2, "ml")]
    assert [tuple(row.values()) for row in unmatched_models(snapshot)] == [
        ("Llama-3-70B", 2, "prod/ml/vllm-llama"),
        ("gpt-5", 1, "external"),
    ]


def test_a_change_is_previewed_saved_recorded_and_reverted(home):
    mapped = Edit(("models", "Llama-3-70B"), None, "prod/ml/vllm-llama")
    proposal = editing.propose(home, "Owners", [OWN_THE_LAB, mapped])
    seen = editing.preview(home, proposal)
    moves, _, before, after = seen.consequences
    # 3 and its three tenths of the idle 5. October is closed under its own settings.
    assert [tuple(row.values()) for row in moves.teams] == [("research", 0, 4.5, 4.5), ("research-lab", 4.5, 0, -4.5)]
    assert (moves.months, moves.closed_months, before, after) == (["2026-11"], [], (8, 3), (2, 1))
    assert home.settings_file.read_text() == FILE and "research" not in costs(home, "team")

    editing.save(home, proposal, seen)
    assert costs(home, "team") == pytest.approx({"ml": 21, "research": 9})
    [change] = setting_changes(open_snapshot(home))
    assert (change["changed_by"], change["title"]) == ("ana@example.com", "Owners")

    editing.save(home, editing.propose_revert(home, change))
    assert home.settings_file.read_text().strip() == FILE.strip()
    assert costs(home, "team") == pytest.approx({"ml": 21, "research-lab": 9})
    assert [row["taken_back_by"] for row in setting_changes(open_snapshot(home))] == [None, 2]


def test_one_of_two_concurrent_saves_gets_a_conflict(home):
    def save(proposal):
        try:
            editing.save(home, proposal)
        except EditConflict:
            return None
        return proposal.edits[0].after

    proposals = [editing.propose(home, "Budget", budget(100, amount)) for amount in (200, 300)]
    with ThreadPoolExecutor(2) as pool:
        [saved] = filter(None, pool.map(save, proposals))
    assert home.settings().teams["research"].monthly_budget == saved
    [first] = setting_changes(open_snapshot(home))
    editing.save(home, editing.propose(home, "Budget", budget(saved, 400)))
    with pytest.raises(Refused, match="Revert the later change first"):
        editing.propose_revert(home, first)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (budget(100, -1)[0], "greater than or equal to 0"),
        (Edit(("teams", "ml", "aliases"), None, ["Research"]), "names both"),
        (Edit(("opencost",), None, {"url": "http://ana:hunter2@127.0.0.1"}), "enter it in its own field"),
        (Edit(("notify", "chat"), None, {"url_env": "slack://a/b/c"}), "not the secret itself"),
        (Edit(("clusters", "prod", "currency"), None, "EUR"), "exchange rate"),
    ],
)
def test_what_is_invalid_or_cannot_be_built_is_not_written(home, edit, cause):
    with pytest.raises(Refused, match=cause):
        editing.save(home, editing.propose(home, "Wrong", [edit]))
    assert home.settings_file.read_text() == FILE and not setting_changes(open_snapshot(home))


def test_a_password_that_the_file_holds_is_not_recorded(home):
    source = {"url": "http://ana:hunter2@127.0.0.1", "headers": {"X-Key": "hunter3"}}
    configure(home, '[opencost]\nurl = "http://ana:hunter2@127.0.0.1"\nheaders = { X-Key = "hunter3" }\n')
    editing.save(home, editing.propose(home, "Source", [Edit(("opencost",), source, source | {"cluster": "eu"})]))
    [change] = setting_changes(open_snapshot(home))
    assert "eu" in change["edits"] and "hunter" not in change["edits"]
    with pytest.raises(Refused, match="password"):
        editing.propose_revert(home, change)


def test_a_read_only_file_gets_the_lines_to_paste(home):
    home.settings_file.chmod(0o444)
    with pytest.raises(Refused, match="Replace line 3 with:\nmonthly_budget = 200"):
        editing.save(home, editing.propose(home, "Budget", budget(100, 200)))
    assert home.settings_file.read_text() == FILE


def test_a_member_can_change_nothing(built):
    member, proposal = replace(built, teams=frozenset({"research"})), editing.propose(built, "More", budget(100, 200))
    for attempt in (editing.preview, editing.save, lambda home, one: editing.propose(home, "More", one.edits)):
        with pytest.raises(Refused, match="Only an admin"):
            attempt(member, proposal)
