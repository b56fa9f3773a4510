import tomllib

import pytest

from models.core.settings import Settings
from models.ledger.recipes import recipes, sections_read, tokens
from models.ledger.steps import read_step


@pytest.mark.parametrize(
    ("edit", "first_rebuilt"),
    [
        ('timezone = "Europe/Berlin"', "bill"),
        ('owners.overhead_namespaces = ["ml"]', "bill"),
        ('models.llama = "prod/ml/*"', "listening"),
        ('services.chat.team = "search"', "ledger"),
        ("services.chat.ttft_ms = 200", "usage"),
        ("services.chat.min_score = 0.5", "outcomes"),
        ("services.chat.min_pass_rate = 0.9", None),
        ("teams.search.monthly_budget = 100", None),
        ("warehouse.lock_wait_s = 1", None),
    ],
)
def test_an_edit_rebuilds_from_the_first_stage_that_reads_it(edit, first_rebuilt):
    before, after = recipes(Settings()), recipes(Settings.model_validate(tomllib.loads(edit)))
    stages = list(before)
    expected = stages[stages.index(first_rebuilt) :] if first_rebuilt else []
    assert [stage for stage in stages if before[stage] != after[stage]] == expected


@pytest.mark.parametrize(
    "edit",
    [
        'owners.team_labels = ["squad"]',
        'owners.namespaces.ml = "search"',
        'teams.search.aliases = ["find"]',
        'services.chat.aliases = ["talk"]',
        'clusters.eu.currency = "EUR"',
    ],
)
def test_an_edit_of_owners_or_prices_keeps_the_usage(edit):
    before, after = recipes(Settings()), recipes(Settings.model_validate(tomllib.loads(edit)))
    assert [stage for stage in before if before[stage] == after[stage]] == ["listening", "coverage", "usage"]


def test_a_policy_repeats_nothing_but_who_pays():
    before, after = recipes(Settings()), recipes(Settings.model_validate({"policy": {"idle": "platform"}}))
    assert [stage for stage in before if before[stage] != after[stage]] == ["charges", "catalog"]


def test_a_statement_stores_every_section_that_a_stage_reads_and_no_address():
    edits = 'clusters.eu.currency = "EUR"\npolicy.idle = "even"\nopencost.url = "http://opencost.example"'
    assert sections_read(Settings.model_validate(tomllib.loads(edits))) == {"clusters", "policy"}


def test_comments_and_layout_are_no_part_of_a_recipe():
    assert tokens("-- It's one.\nselect  '--a b',x -- why\nfrom t") == tokens("select '--a b', x from t")
    assert tokens("select '--a b'") != tokens("select '--a  b'")


def test_a_header_is_read_whatever_spaces_surround_it():
    step = read_step("bill", "ledger/bill/010_x", "-- view \n--  publish: by day, visible by team \nfrom y")
    assert (step.table, step.grain, step.visible, step.is_view) == ("x", "day", "team", True)


@pytest.mark.parametrize(
    "header",
    [
        "publish: by week, visible by team",
        "publish: by day",
        "publish: by day, visible by teams",
        "publish by day, visible by team",
        "publsh: by day, visible by team",
        "publish: whole, visible to all\n-- publish: by day, visible by team",
        "View",
        "reused by: flink",
    ],
)
def test_a_malformed_header_is_an_error_that_names_its_file(header):
    with pytest.raises(ValueError, match=r"ledger/bill/010_x\.sql"):
        read_step("bill", "ledger/bill/010_x", f"-- {header}\nfrom y")
