"""Seeded sequences of every operation, held against a fresh home that got only the surviving loads."""

import os
import random
from collections import Counter
from copy import copy
from datetime import date, datetime, timedelta

import pytest

from app.exports.formats import export
from models.core.errors import Refused
from models.core.home import Home
from models.operations import audit, backup, closing, compaction, writer
from models.operations.current import open_snapshot
from models.statements.reading import statement_of
from tests.ledger.worlds import random_world
from tests.support.build import batch, configure
from tests.support.tables import contents

MONTHS = ("2026-10", "2026-11")
SHIFTS = (-5, -2, 1)
"""Days from the random worlds' evening: late in October, across the month's end, and early in November."""
EDITS = (
    '[policy]\nstandby = "owner"\nidle = "platform"\n',
    '[teams.red]\naliases = ["green"]\n',
    '[services.search]\nteam = "blue"\n',
    '[services.chat]\nteam = "red"\naliases = ["c0a"]\n',
    '[owners]\nteam_labels = ["squad"]\n',
)
FIGURES = ("ledger", "claims_daily", "bill_windows", "warm_hours", "coverage", "serving_daily", "invoices")


class Books:
    """A home, and what it should hold."""

    def __init__(self, folder, chance):
        self.folder, self.home, self.chance = folder, Home(folder / "home"), chance
        self.loads, self.closed, self.settings = {}, {}, ""
        self.first_live_day, self.saved = date.min, None

    def load_a_night(self, shift=None):
        world = random_world(self.chance.randrange(1000), clusters=1).moved(shift or self.chance.choice(SHIFTS))
        for row in world.holds:  # a verdict that rests on who pays is fixed by compaction
            row["result"] = row["result"] or "expired"
        for row in world.requests[:3]:
            row |= {"provider": "openai", "model": "big", "cost": self.chance.randint(1, 9) / 4}
        batches = [batch(kind, rows, replace=True) for kind, rows in vars(world).items() if rows]
        if world.allocations[0]["window_start"].date() < self.first_live_day:
            with pytest.raises(Refused, match="compact"):
                writer.load(self.home, batches)
        else:
            self._load(batches)

    def load_a_dated_fact(self):
        starts, amount = date(2026, 11, 1) + timedelta(days=self.chance.choice([-9, -1, 2])), self.chance.randint(1, 9)
        facts = {
            "rates": {"starts": starts, "gpu_hourly": amount / 1},
            "recharges": {"starts": starts, "team": "blue", "to_team": "grey", "share": amount / 10},
            "invoices": {"month": f"{starts:%Y-%m}", "cluster": "c0", "amount": amount * 10.0},
        }
        kind = self.chance.choice(list(facts))
        self._load([batch(kind, [facts[kind]])])

    def undo(self):
        final = {row["id"] for row in open_snapshot(self.home).select("from loads where is_compacted")}
        if undoable := sorted(self.loads.keys() - final):
            del self.loads[writer.undo(self.home, self.chance.choice(undoable)).id]

    def edit(self):
        self.settings = "".join(self.chance.sample(EDITS, k=2))
        configure(self.home, self.settings)

    def close(self):
        if months := [month for month in MONTHS if month not in self.closed]:
            month = self.chance.choice(months)
            self.closed[month] = self.settings, export(closing.close(self.home, month, force=True), "csv", detail=True)

    def reopen(self):
        if self.closed:
            month = self.chance.choice(list(self.closed))
            closing.reopen(self.home, month)
            del self.closed[month]

    def compact(self):
        self.first_live_day = compaction.compact(self.home, 0).first_live_day or self.first_live_day

    def back_up_or_restore(self):
        if self.saved:
            backup.restore(self.home, self.folder / "backup.zip", force=True)
            vars(self).update(self.saved)
        else:
            configure(self.home, self.settings)
            backup.back_up(self.home, self.folder / "backup.zip")
            self.saved = {name: copy(getattr(self, name)) for name in ("loads", "closed", "settings", "first_live_day")}

    def rebuild(self):
        audit.rebuild(self.home)

    def check_closed(self):
        snapshot = open_snapshot(self.home)
        for month, (_, exported) in self.closed.items():
            assert export(statement_of(snapshot, month), "csv", detail=True) == exported

    def check_against(self, fresh):
        configure(fresh, self.settings)
        writer.load(fresh, list(self.loads.values()))
        assert contents(self.home, FIGURES) == contents(fresh, FIGURES)

        billed = {month: Counter() for month in MONTHS}
        for month in (*MONTHS, "2026-12"):
            for line in statement_of(open_snapshot(self.home), month).lines:
                billed[line.corrects or month][_either(line.team)] += line.amount
        for month in MONTHS:
            configure(fresh, self.closed[month][0] if month in self.closed else self.settings)
            for line in statement_of(open_snapshot(fresh), month).lines:
                billed[month][_either(line.team)] -= line.amount
            assert not any(billed[month].values()), month

    def _load(self, batches):
        self.loads |= {receipt.id: one for receipt, one in zip(writer.load(self.home, batches), batches, strict=True)}


def _either(team):
    """An alias makes these two one team, on some statements and not on others."""
    return "red" if team == "green" else team


@pytest.mark.parametrize("seed", range(int(os.environ.get("GOODSPEND_SEEDS", 2))))
def test_any_sequence_ends_as_a_fresh_home_would(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(compaction, "now", lambda: datetime(2026, 11, 20))
    chance = random.Random(seed)
    books = Books(tmp_path, chance)
    for shift in SHIFTS[:2]:
        books.load_a_night(shift)
    twice = [books.load_a_night, books.load_a_dated_fact, books.undo, books.edit, books.close, books.back_up_or_restore]
    steps = [*twice, *twice, books.compact, books.reopen, books.rebuild]
    for done, step in enumerate(chance.sample(steps, len(steps)), 1):
        print(step.__name__)
        step()
        books.check_closed()
        if done in (8, len(steps)):
            books.check_against(Home(tmp_path / f"fresh-{done}"))
