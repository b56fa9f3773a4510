"""Edits to the text of the settings file."""

import copy
import random
import tomllib

import pytest

from models.core.settings.saving import Edit, EditConflict, edited, patches, value_at
from models.core.settings.starter import TEMPLATE

KEPT_BY_HAND = """# Ours.
timezone = "UTC"   # as finance does
policy.idle = "even"

[opencost]
url = "http://a"  # the old cluster

# Who is judged.
[services.chat]
min_pass_rate = 0.9

# Budgets are agreed each quarter.
[teams]
ml = { cost_center = "0100", monthly_budget = 18_000 }

[owners.namespaces]
lab = "research"

# Added later.
[services.search]
deadline_ms = 800
# The end.
"""
CHOICES = [
    (("currency",), "EUR"),
    (("timezone",), "Europe/Berlin"),
    (("policy", "idle"), "platform"),
    (("policy", "standby"), "owner"),
    (("opencost",), [{"url": "http://a"}, {"url": "http://b", "cluster": "b"}]),
    (("opencost",), {"url": "http://c"}),
    (("services", "chat", "min_pass_rate"), 0.5),
    (("services", "chat", "aliases"), ["a", "b"]),
    (("services", "search", "deadline_ms"), 900),
    (("services", 'a."b"\n[c]', "team"), "x"),
    (("teams", "ml", "monthly_budget"), 5),
    (("teams", "ml", "gl_account"), "64"),
    (("teams", "Käse & Co", "cost_center"), "007"),
    (("owners", "fallback"), "unassigned"),
    (("owners", "namespaces", "lab"), "ml"),
    (("owners", "namespaces", "dev"), "ml"),
    (("models", "meta/llama-3.1*"), ["prod/ml/a", "prod/ml/b"]),
    (("sources", "evals"), {"kind": "outcomes", "query": "select 1\n# not a comment"}),
]


def remarks(text):
    return [line for line in text.splitlines() if line.startswith("#")]


def by_hand(text, steps):
    lines = text.splitlines()
    for place, added in steps:
        numbers = [int(word) for word in place.split() if word.isdigit()] or [len(lines) + 1]
        lines[numbers[0] - 1 : numbers[-1] - place.startswith("Add")] = added.splitlines()
    return "\n".join(lines)


@pytest.mark.parametrize("start", [KEPT_BY_HAND, TEMPLATE.read_text(), ""], ids=["by hand", "starter", "none"])
def test_any_run_of_edits_keeps_the_comments_and_the_other_settings(start):
    for seed in range(40):
        dice, text = random.Random(seed), start
        for keys, value in dice.choices(CHOICES, k=8):
            old = tomllib.loads(text)
            wanted = dice.choice([value, value, None])
            before, text = text, edited(text, [Edit(keys, copy.deepcopy(value_at(old, keys)), wanted)])
            new = tomllib.loads(text)
            assert value_at(new, keys) == wanted
            assert all(value_at(new, other) == value_at(old, other) for other, _ in CHOICES if other != keys)
            assert sorted(remarks(text)) == sorted(remarks(start)), (seed, keys, before, text)
            assert tomllib.loads(by_hand(before, patches(before, text))) == new


def test_a_value_keeps_its_comment_and_a_new_key_stays_with_its_table():
    edits = [Edit(("opencost",), {"url": "http://a"}, {"url": "http://b", "cluster": "eu"})]
    new = '[opencost]\nurl = "http://b"  # the old cluster\ncluster = "eu"\n\n# Who is judged.\n'
    assert new in edited(KEPT_BY_HAND, edits)


def test_an_edit_of_a_value_that_has_changed_since_is_refused():
    with pytest.raises(EditConflict, match=r"teams\.ml\.monthly_budget"):
        edited(KEPT_BY_HAND, [Edit(("teams", "ml", "monthly_budget"), 17_000, 20_000)])
