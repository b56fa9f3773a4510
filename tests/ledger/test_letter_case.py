"""Python and SQL compare names by one rule."""

import json

import duckdb

from models.core import sql
from models.core.settings import name_key
from tests.support.build import configure, load, pod


def test_every_letter_has_the_same_key_in_both():
    with duckdb.connect() as con:
        con.execute(sql.text("core/macros"))
        letters = "select chr(code::integer) as letter from range(1, 131072) as t(code) where code // 2048 <> 27"
        pairs = con.execute(f"select letter || 'A' || letter as name, name_key(name) from ({letters})").fetchall()
    # The two know different versions of Unicode, so letters that are new to Python are passed over.
    assert [name for name, key in pairs if name_key(name) != key and (name.isprintable() or name[0].isspace())] == []


def test_such_teams_keep_their_cost_centres_and_are_found(goodspend, home):
    configure(home, '[teams."İstanbul"]\ncost_center = "TR"\n[teams."ΟΔΟΣ"]\ncost_center = "GR"')
    teams = {"a-0": "İstanbul", "b-0": "ΟΔΟΣ"}
    load(home, allocations=[pod(name, 1, labels=json.dumps({"team": team})) for name, team in teams.items()])
    statement = goodspend.json("chargeback", "2026-11")
    assert {row["team"]: row["cost_center"] for row in statement} == {"İstanbul": "TR", "ΟΔΟΣ": "GR"}
    for team in teams.values():
        assert [row["team"] for row in goodspend.json("report", "ledger", "--by", "team", "--team", team)] == [team]
