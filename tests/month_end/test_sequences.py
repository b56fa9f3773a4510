"""Random loads, undos, edits, closes and reopenings, against a model of the books in plain fractions."""

import random
from collections import Counter
from decimal import Decimal
from fractions import Fraction

import pytest

from app.exports.formats import export
from models.operations import closing, writer
from models.operations.current import open_snapshot
from models.statements.reading import statement_of
from tests.month_end.company import team
from tests.support.build import at, configure, idle, load, pod

WINDOWS = {"2026-09": at(days=-50), "2026-10": at(days=-20), "2026-11": at()}
MONTHS = [*WINDOWS, "2026-12"]


class Books:
    def __init__(self, home, chance):
        self.home, self.chance = home, chance
        self.loads, self.policy, self.closed = {}, "proportional", {}

    def bill(self):
        month = self.chance.choice(list(WINDOWS))
        costs = {name: Fraction(self.chance.randint(-3000, 9000), 1000) for name in ("a", "b", "c", "idle")}
        rows = [pod(f"{name}-0", costs[name], labels=team(name), window=WINDOWS[month]) for name in "abc"]
        [receipt] = load(self.home, allocations=[*rows, idle(costs["idle"], window=WINDOWS[month])])
        self.loads[receipt.id] = ("bill", month, costs)

    def invoice(self):
        month, amount = self.chance.choice(list(WINDOWS)), Fraction(self.chance.randint(-900, 3000), 100)
        [receipt] = load(self.home, invoices=[{"month": month, "cluster": "prod", "amount": float(amount)}])
        self.loads[receipt.id] = ("invoice", month, amount)

    def undo(self):
        if self.loads:
            load_id = self.chance.choice(list(self.loads))
            writer.undo(self.home, load_id)
            del self.loads[load_id]

    def edit(self):
        self.policy = self.chance.choice([one for one in ("proportional", "even", "platform") if one != self.policy])
        configure(self.home, f'[policy]\nidle = "{self.policy}"')

    def close_or_reopen(self):
        month = self.chance.choice(list(WINDOWS))
        if self.closed.pop(month, None):
            closing.reopen(self.home, month)
        else:
            statement = closing.close(self.home, month, force=True)
            self.closed[month] = (self.policy, export(statement, "csv", detail=True))

    def worth(self, month):
        facts = {kind: value for kind, of, value in self.loads.values() if of == month}
        policy = self.closed[month][0] if month in self.closed else self.policy
        costs = dict(facts.get("bill", {"idle": 0}))

        def share(amount, how):
            weights = {name: 1 if how == "even" else cost for name, cost in costs.items() if cost > 0}
            weights = weights if weights and how != "platform" else {"platform": 1}
            for name, weight in weights.items():
                costs[name] = costs.get(name, 0) + Fraction(amount) * weight / sum(weights.values())

        share(costs.pop("idle"), policy)
        if "invoice" in facts:
            share(facts["invoice"] - sum(costs.values()), "proportional")
        return costs

    def check(self):
        snapshot, billed = open_snapshot(self.home), {month: Counter() for month in WINDOWS}
        for month in MONTHS:
            statement = statement_of(snapshot, month)
            if month in self.closed:
                assert export(statement, "csv", detail=True) == self.closed[month][1]
            for row in statement.by_team():
                assert sum(row[heading] for heading in statement.terms.headings) == row["total"]
            for line in statement.lines:
                assert line.amount == line.amount.quantize(Decimal("0.01"))
                billed[line.corrects or month][line.team] += Fraction(line.amount)
        for month in WINDOWS:
            worth = self.worth(month)
            assert abs(sum(billed[month].values()) - sum(worth.values())) <= Fraction(1, 200)
            for name in {*worth, *billed[month]}:
                assert abs(billed[month][name] - worth.get(name, 0)) < Fraction(1, 100)


@pytest.mark.parametrize("seed", range(2))
def test_a_month_s_statements_and_corrections_add_up_to_its_current_total(home, seed):
    chance = random.Random(seed)
    books = Books(home, chance)
    steps = [books.bill] * 4 + [books.close_or_reopen] * 5 + [books.invoice, books.undo, books.edit] * 2
    for step in [books.bill, books.close_or_reopen, *chance.sample(steps, len(steps))]:
        step()
        books.check()
