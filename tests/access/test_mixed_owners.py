"""Workloads and services that several teams own, at once or in turn."""

from datetime import date

from models.operations.current import open_snapshot
from tests.support.build import at, load, pod

MONDAY, TUESDAY = date(2026, 11, 2), date(2026, 11, 3)


def owned(name, team, day=0):
    return pod(name, window=at(days=day), labels=f'{{"team": "{team}"}}')


def pods_seen(home, *teams):
    rows = open_snapshot(home).for_teams(frozenset(teams)).select("from pods")
    return {(row["day"], row["pod"]) for row in rows}


def test_a_workload_with_two_owners_is_seen_only_by_a_member_of_both(home):
    load(home, allocations=[owned("llm-0", "red"), owned("llm-1", "blue"), owned("own-0", "red")])
    assert pods_seen(home, "red") == {(MONDAY, "own-0")}
    assert pods_seen(home, "blue") == set()
    assert pods_seen(home, "red", "blue") == {(MONDAY, name) for name in ("llm-0", "llm-1", "own-0")}


def test_a_workload_that_changes_owner_is_seen_by_each_on_its_own_days(home):
    load(home, allocations=[owned("llm-0", "red"), owned("llm-0", "blue", day=1)])
    assert pods_seen(home, "red") == {(MONDAY, "llm-0")}
    assert pods_seen(home, "blue") == {(TUESDAY, "llm-0")}


def test_a_recharge_shows_a_workload_only_on_the_days_that_one_team_pays_all_of_it(home):
    # Green takes over red's part. On Monday blue has a part too, and on Tuesday it has none.
    bill = [owned("llm-0", "red"), owned("llm-1", "blue"), owned("llm-0", "red", day=1)]
    recharge = {"team": "red", "to_team": "green", "starts": MONDAY}
    load(home, allocations=bill, recharges=[recharge])
    assert pods_seen(home, "green") == {(TUESDAY, "llm-0")}
    assert pods_seen(home, "blue") == set()
