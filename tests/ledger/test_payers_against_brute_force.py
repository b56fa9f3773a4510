"""Random hosted calls and re-charges over the random worlds, against a count call by call and line by line."""

import os
import random
from datetime import date
from fnmatch import fnmatch
from fractions import Fraction

import pytest

from tests.ledger import brute_force
from tests.ledger.brute_force import Line, Sums
from tests.ledger.test_against_brute_force import assert_same_ledger, configured_policy
from tests.ledger.worlds import MINUTES, TEAMS, minute, random_world
from tests.support.build import call, load

DAYS = [date(2026, 11, day) for day in (1, 2, 3, 4)]
MODELS = ("mini", "large", "large-2", "unknown")
EURO = Fraction(5, 4)
SELECTORS = {
    "team": (*TEAMS, "RED", "unassigned", "*e*"),
    "service": ("search", "chat", "c1*"),
    "namespace": ("ml", "other"),
    "workload": ("c2*", "ml/c3a", "*b", "large*"),
}


def random_rates(chance):
    return [
        {"starts": starts, "model": model, "ends": chance.choice([None, None, starts])}
        | {"currency": chance.choice([None, "EUR"]), "cached_input_per_million": chance.choice([None, 0.25])}
        | {"input_per_million": chance.randint(0, 9), "output_per_million": chance.randint(1, 40)}
        for starts in DAYS
        for model in chance.sample(["mini", "large*", "large", "*i*"], 2)
    ]


def random_calls(chance):
    return [
        call(minute(chance.randrange(MINUTES)), chance.choice(MODELS), chance.choice(["openai", "OpenAI", "bedrock"]))
        | {"team": chance.choice([*TEAMS, None, None]), "service": chance.choice(["search", "chat", None])}
        | {"task_id": chance.choice([None, "t1", "t2"]), "handled_as": chance.choice([*[None] * 8, "health_check"])}
        | {"cost": chance.choice([None, None, chance.randint(-1, 30) / 8]), "currency": chance.choice([None, "EUR"])}
        | {f"{kind}_tokens": chance.choice([None, 0, 300_000, 700_000]) for kind in ("input", "output", "cached_input")}
        for _ in range(300)
    ]


def random_recharges(chance):
    splits = {"first": [{"service": "*a*", "starts": date(2026, 1, 1), "ends": None, "to_team": "new", "share": 0.5}]}
    for _ in range(6):
        chosen = {name: chance.choice(SELECTORS[name]) for name in chance.sample([*SELECTORS], chance.randint(1, 2))}
        starts, shares = chance.choice(DAYS), chance.choice([[None], [0.5], [0.625, 0.375], [0.25, 0.25], [0.0]])
        # Two splits with as many selectors and one start could tie, and which then wins is not a rule.
        splits[len(chosen), starts] = [
            chosen | {"starts": starts, "ends": chance.choice([None, None, starts]), "to_team": team, "share": share}
            for team, share in zip(chance.sample([*TEAMS, "new"], 2), shares, strict=False)
        ]
    return [row for rows in splits.values() for row in rows]


def is_in_force(row, day):
    return row["starts"] <= day <= (row["ends"] or day)


class PayerRules(brute_force.Rules):
    def __init__(self, world, policy, calls, rates, recharges):
        super().__init__(world, policy)
        self.calls, self.rates, self.recharges = calls, rates, recharges

    def settle(self, lines):
        for one in self.calls:
            payer = (brute_force.team_of(one, "unassigned"), one["service"] or "unassigned")
            payer = ("platform", "platform") if one["handled_as"] else payer
            line = Line(one["start"].date(), f"api:{one['provider'].lower()}", one["model"], "api", *payer)
            lines.add(line, self.cost(one), 0)
        moved = Sums()
        for line, amounts in lines.items():
            left = Fraction(1)
            for row in self.split_of(line):
                share = Fraction(1 if row["share"] is None else row["share"])
                moved.add(line._replace(team=row["to_team"]), *(amount * share for amount in amounts))
                left -= share
            moved.add(line, *(amount * left for amount in amounts))
        return moved

    def cost(self, one):
        if one["cost"] is not None:
            return Fraction(one["cost"]) * (EURO if one["currency"] else 1)
        rates = [
            row for row in self.rates if is_in_force(row, one["start"].date()) and fnmatch(one["model"], row["model"])
        ]
        if not rates:
            return 0
        rate = max(rates, key=lambda row: (row["starts"], len(row["model"].replace("*", "")), "*" not in row["model"]))
        read = one["input_tokens"] or 0
        cached = 0 if one["input_tokens"] is None else one["cached_input_tokens"] or 0
        read += cached if cached > read else 0  # they were given beside the input
        millions = (
            (read - cached) * rate["input_per_million"]
            + cached * Fraction(rate["cached_input_per_million"] or rate["input_per_million"])
            + (one["output_tokens"] or 0) * rate["output_per_million"]
        )
        return millions / 10**6 * (EURO if rate["currency"] else 1)

    def split_of(self, line):
        parts = line.workload.split("/")
        names = {
            "team": [line.team],
            "service": [line.service],
            "namespace": parts[1:2],
            "workload": ["/".join(parts[first:]) for first in range(len(parts))],
        }

        def rank(row):
            return len(row.keys() & SELECTORS), row["starts"]

        fitting = [
            row
            for row in self.recharges
            if is_in_force(row, line.day)
            and all(any(fnmatch(name, row[key].lower()) for name in names[key]) for key in row.keys() & SELECTORS)
        ]
        return [row for row in fitting if rank(row) == max(map(rank, fitting))]


@pytest.mark.parametrize("seed", range(int(os.environ.get("GOODSPEND_SEEDS", 3))))
def test_calls_and_recharges_equal_a_count_line_by_line(home, seed):
    chance, policy, world = random.Random(seed), configured_policy(home, seed), random_world(seed, clusters=12)
    calls, rates, recharges = random_calls(chance), random_rates(chance), random_recharges(chance)

    load(home, **vars(world), exchange_rates=[{"month": "2026-11", "currency": "EUR", "rate": float(EURO)}])
    load(home, requests=calls, rates=rates, recharges=recharges)

    expected = brute_force.ledger(world, policy, PayerRules(world, policy, calls, rates, recharges))
    unmoved = brute_force.ledger(world, policy, PayerRules(world, policy, calls, rates, []))
    assert any(expected.get(line) != amounts for line, amounts in unmoved.items())
    assert_same_ledger(home, expected)
