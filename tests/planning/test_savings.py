"""Each cluster tells one story of a change made after the first week. A GPU costs $1 an hour, so $730 a month."""

import shutil
from collections import defaultdict
from dataclasses import replace
from itertools import product

import pytest

from models.core.errors import Refused
from models.core.filters import EVERYTHING, Filters
from models.core.home import Home
from models.operations import deciding
from models.operations.current import open_snapshot
from models.operations.writer import open_writer
from models.planning.decisions import Advice
from models.planning.recommendations import recommendations
from models.planning.savings import savings, total_in_words
from models.reports.changes import changes
from tests.planning.conftest import on
from tests.support.build import HOUR, batch, hold, idle, pod, request
from tests.support.cli import Goodspend
from tests.support.pages import open_page, words

DAYS = range(14)
# The workload's GPUs, the idle GPUs and another workload's, before and after.
STORIES = {
    "banked": ((4, 1, 1), (3, 1, 1)),
    "idled": ((4, 1, 1), (3, 2, 1)),
    "half": ((4, 1, 1), (2, 2, 1)),
    "taken": ((4, 1, 1), (3, 1, 2)),
    "unmade": ((4, 1, 1), (4, 0, 1)),
    "repriced": ((4, 1, 1), (3, 1, 1)),
    "gappy": ((4, 1, 1), (3, 1, 1)),
    "worse": ((4, 1, 1), (3, 1, 1)),
    "late": ((4, 1, 1), (4, 1, 1)),
    "blind": ((4, None, 1), (3, None, 1)),
    "twice": ((4, 1, 1), (2, 1, 1)),
    "assets": ((4, 1, 1), (3, 1, 1)),
    "switched": ((1, 1, 1), (0, 1, 1)),
}


def bill():
    for name, story in STORIES.items():
        for day in DAYS:
            own, unused, other = story[day >= 7]
            price = 0.5 if name == "repriced" and day >= 7 else 1
            hours = 12 if (name, day) == ("gappy", 9) else 24
            where = {"cluster": name, "window": on(day), "length": hours * HOUR}
            if own:
                yield pod(f"{name}-0", own * price * hours, gpus=own, labels=f'{{"team": "{name}"}}', **where)
            yield pod("other-0", other * price * hours, gpus=other, **where)
            if unused is not None:
                yield idle(unused * price * hours, **where)
            if name == "assets" and day >= 7:  # would hide the saving, if the whole cluster's cost were judged
                yield pod("web-0", 100, gpus=0, node="cpu", **where)


def assets():
    for day in DAYS:
        gpus = sum(STORIES["assets"][day >= 7])
        node = {"cluster": "assets", "node": "node-1", "gpu_model": "L4", "gpu_count": gpus}
        yield node | {"window_start": on(day), "window_end": on(day + 1), "gpu_hours": gpus * 24, "gpu_cost": gpus * 24}


def outcomes():
    for day in DAYS:
        for service in ("banked", "worse"):
            is_worse = service == "worse" and day >= 7
            row = {"service": service, "finished_at": on(day, 12), "latency_ms": 4000.0 if is_worse else 2000.0}
            passed = 800 if is_worse else 900
            yield row | {"verdict": "pass", "count": passed}
            yield row | {"verdict": "fail", "count": 1000 - passed}


def advice(name, advice_id=None):
    about = {"claims": {(f"{name}/ml/{name}", None)}, "services": [name], "clusters": [name], "team": name}
    return Advice(id=advice_id or name, action=f"Resize {name}", planner="capacity", monthly_saving=730, **about)


@pytest.fixture(scope="module")
def stories(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("savings"))
    with open_writer(home) as writer, writer.transaction():
        writer.add_all(
            [batch("allocations", [*bill()]), batch("assets", [*assets()]), batch("outcomes", [*outcomes()])]
        )
        for name in STORIES:
            deciding.record_acceptance(writer, advice(name), on(7, 1 if name == "late" else 0), None)
        deciding.record_acceptance(writer, advice("twice", "again").model_copy(update={"action": "More"}), on(7), None)
    return Goodspend(home)


@pytest.fixture(scope="module")
def rows(stories):
    return {row["id"]: row for row in stories.json("plan", "savings")}


@pytest.mark.parametrize(
    ("story", "status", "realised", "moved_to_idle", "taken", "caveat"),
    [
        ("banked", "measured", 730, 0, 0, ""),
        ("switched", "measured", 730, 0, 0, ""),
        ("assets", "measured", 730, 0, 0, ""),
        ("idled", "measured", 0, 730, 0, "Freed GPUs stand idle"),
        ("half", "measured", 730, 730, 0, "far more than estimated"),
        ("taken", "measured", 0, 0, 730, "Other work grew"),
        ("repriced", "measured", 365, 0, 0, "price changed by -50%"),
        ("gappy", "measured", 730, 0, 0, "Only 6 days"),
        ("twice", "measured", 730, 0, 0, "share one figure"),
        ("again", "measured", 730, 0, 0, "share one figure"),
        ("unmade", "not_seen", 0, 0, 0, "Was it made?"),
        ("late", "waiting", None, None, None, "the end of 2026-11-16"),
        ("blind", "unknown", None, None, None, "no idle cost"),
    ],
)
def test_only_money_that_left_the_bill_is_realised(rows, story, status, realised, moved_to_idle, taken, caveat):
    row = rows[story]
    assert (row["status"], row["estimated"]) == (status, 730)
    amounts = [row["realised"], row["moved_to_idle"], row["taken_by_other_work"]]
    assert amounts == pytest.approx([realised, moved_to_idle, taken], abs=1e-6)
    assert caveat in row["caveat"] if caveat else row["caveat"] is None


def test_the_cost_of_an_outcome_has_its_margin_and_quality_and_latency_are_judged(rows):
    # With its share of the one idle GPU, a day costs 24 * (4 + 4/5) and then 24 * (3 + 3/4), for 900 verified.
    before, after, row = 24 * 4.8 / 0.9, 24 * 3.75 / 0.9, rows["banked"]
    assert [row["cost_per_1000_before"], row["cost_per_1000_after"]] == pytest.approx([before, after])
    relative = 1.96 * (0.9 * 0.1 / 7000) ** 0.5 / 0.9
    assert row["cost_per_1000_margin"] == pytest.approx(relative * (before**2 + after**2) ** 0.5, rel=0.01)
    held = {name: (rows[name]["quality_held"], rows[name]["latency_held"]) for name in ("banked", "worse", "idled")}
    assert held == {"banked": (True, True), "worse": (False, False), "idled": (None, None)}


def test_the_overview_and_the_command_give_one_total(stories):
    realised, estimated = 8 * 730 + 365, 12 * 730
    said = "a month left the bill, of {} estimated for 12 changes. Another {} only moved to idle. No figure yet for 2"
    assert (
        f"{realised:,}.00 USD " + said.format(f"{estimated:,}.00 USD", "1,460.00 USD") in stories("plan", "savings").err
    )
    assert f"${realised:,} " + said.format(f"${estimated:,}", "$1,460") in words(open_page(stories.home))


def test_a_member_sees_only_their_teams_savings(stories):
    snapshot = open_snapshot(stories.home)
    theirs = snapshot.for_teams(frozenset({"idled"}))
    assert savings(theirs) == savings(snapshot, Filters(teams=("Idled",)))
    assert [(row["id"], row["moved_to_idle"]) for row in savings(theirs)] == [("idled", pytest.approx(730))]
    assert "left the bill" not in total_in_words(snapshot.for_teams(frozenset({"ml"})), Filters(), str)
    with pytest.raises(Refused, match="admin"):
        deciding.reopen(replace(stories.home, teams=frozenset({"idled"})), "idled")


def test_a_cost_that_came_back_is_no_saving(home):
    gpus = {day: 3 if 7 <= day < 35 else 4 for day in range(42)}
    days = [{"cluster": "back", "window": on(day), "length": 24 * HOUR} for day in gpus]
    rows = [pod("back-0", 24 * count, gpus=count, **day) for count, day in zip(gpus.values(), days, strict=True)]
    with open_writer(home) as writer, writer.transaction():
        writer.add(batch("allocations", [*rows, *(idle(24, **day) for day in days)]))
        deciding.record_acceptance(writer, advice("back"), on(7), None)
    assert [(row["status"], row["realised"]) for row in savings(open_snapshot(home))] == [("reverted", 0)]


def test_the_command_says_what_its_filters_hide(stories):
    nothing, one = (stories("plan", "savings", "--team", team).err for team in ("ml", "idled"))
    assert "hide 14 decisions." in nothing and "No recommendation has been" not in nothing
    assert "hide 13 decisions." in one and "hide" not in stories("plan", "savings").err


def two_replicas(name, planner, day, is_made):
    """One runs all day. The other runs for 20 hours, and for 16 in the second week, whether or not the change was made.

    With the change: the second is gone, or leaves after each hour's work, or nobody pre-warms, or the tasks have moved.
    """
    where = {"cluster": name, "labels": f'{{"team": "{name}"}}'}
    for hour in range(24):
        window = on(day, hour)
        yield "allocations", pod(f"{name}-0", 1, window=window, **where)
        yield "allocations", idle(1, window=window, cluster=name)
        if hour < (20 if day < 7 else 16) and not (is_made and planner == "capacity"):
            life = 0.5 if is_made and planner == "keep_alive" else 1
            yield "allocations", pod(f"{name}-1", life, window=window, end=window + life * HOUR, **where)
    yield "requests", request(on(day), on(day, 6), f"{name}-0")
    if planner == "prewarm" and not is_made:
        yield (
            "holds",
            hold("prewarm", on(day, 7), on(day, 15 if day < 7 else 11), f"{name}-1", result="expired", team="x"),
        )
    for service, tasks in ((name, 10 if is_made else 90), (f"{name}-new", 90 if is_made else 10)):
        yield "outcomes", {"service": service, "finished_at": on(day, 12), "verdict": "pass", "count": tasks}


def test_a_cost_that_fell_by_chance_is_not_seen_unless_the_change_itself_shows(home):
    unmade = {
        "capacity": "At its peak it holds no fewer GPUs than before.",
        "keep_alive": "Its pods are not released sooner.",
        "prewarm": "The team's pre-warms have not stopped.",
        "compare": "The tasks have not moved.",
    }
    cases = {f"{planner}{made:d}".replace("_", ""): (planner, made) for planner in unmade for made in (False, True)}
    inputs = defaultdict(list)
    for (name, (planner, made)), day in product(cases.items(), DAYS):
        for kind, row in two_replicas(name, planner, day, made and day >= 7):
            inputs[kind].append(row)
    with open_writer(home) as writer, writer.transaction():
        writer.add_all([batch(kind, rows) for kind, rows in inputs.items()])
        for name, (planner, _) in cases.items():
            claims = frozenset({(f"{name}/ml/{name}", "x" if planner == "prewarm" else None)})
            about = {"planner": planner, "claims": claims, "services": (name, f"{name}-new"), "monthly_saving": 365}
            deciding.record_acceptance(writer, advice(name).model_copy(update=about), on(7), None)
        quota = {"planner": "reservation", "claims": frozenset({("__idle__", "x")}), "clusters": ()}
        deciding.record_acceptance(writer, advice("quota").model_copy(update=quota), on(7), None)
    found = {row["id"]: row for row in savings(open_snapshot(home))}
    for name, (planner, made) in cases.items():
        row = found[name]
        if made:
            assert row["status"] == "measured" and row["realised"] > 0, name
        else:
            assert (row["status"], row["realised"], row["moved_to_idle"]) == ("not_seen", 0, 0), name
            assert row["caveat"].startswith(unmade[planner])
    assert (found["quota"]["status"], found["quota"]["realised"]) == ("unknown", None)


@pytest.fixture
def own_cluster(cluster, home):
    shutil.copytree(cluster.home.path, home.path)
    return Goodspend(home)


def listed(goodspend):
    return {row["action"].split(":")[0]: row["id"] for row in goodspend.json("plan", "recommend")}


def test_accepting_and_dismissing_by_command(own_cluster):
    goodspend, ids = own_cluster, listed(own_cluster)
    roomy, tight, move = ids["Resize roomy"], ids["Add GPUs to tight"], ids["Move large's tasks to medium"]
    assert "No recommendation has the id" in goodspend("plan", "accept", "nothing", code=1).err
    assert "Give a reason" in goodspend("plan", "dismiss", tight, "--reason", " ", code=1).err
    assert "over a month ahead" in goodspend("plan", "accept", roomy, "--at", "2999-01-01", code=1).err

    goodspend("plan", "accept", move, "--at", "2026-11-10T09:00", "--note", "Agreed")
    goodspend("plan", "dismiss", tight, "--reason", "It is being retired")
    assert {*ids.values()} - {*listed(goodspend).values()} == {move, tight}
    assert "has already accepted" in goodspend("plan", "accept", move, code=1).err
    decided = goodspend.json("plan", "savings")
    assert {row["id"]: (row["status"], row["reason"], row["team"]) for row in decided} == {
        move: ("waiting", "Agreed", "ml"),
        tight: ("dismissed", "It is being retired", "ml"),
    }
    logged = changes(open_snapshot(goodspend.home), Filters(on(8).date()))
    assert [(one["time"], one["service"]) for one in logged] == [(on(8, 9), "large"), (on(8, 9), "medium")]

    goodspend("plan", "reopen", move)
    goodspend("plan", "reopen", tight)
    assert listed(goodspend) == ids
    assert not changes(open_snapshot(goodspend.home), Filters(on(8).date()))
    assert "neither accepted nor dismissed" in goodspend("plan", "reopen", move, code=1).err

    goodspend("plan", "restore", move)
    goodspend("plan", "restore", tight)
    assert goodspend.json("plan", "savings") == decided
    assert changes(open_snapshot(goodspend.home), Filters(on(8).date())) == logged
    assert "nothing to restore" in goodspend("plan", "restore", tight, code=1).err


def test_deciding_on_the_page(own_cluster):
    home, roomy = own_cluster.home, listed(own_cluster)["Resize roomy"]
    page = open_page(home, "plan")
    assert "Give a reason" in words(page.button(key=f"dismiss {roomy}").click().run())
    page.date_input(key=f"made {roomy} day").set_value(on(8).date())
    assert "Waiting for a week's bill" in words(page.button(key=f"accept {roomy}").click().run())
    assert f"This removes the change logged for {on(8).day} {on(8):%b %Y}" in words(page)
    assert not any("roomy" in one.action for one in recommendations(open_snapshot(home), EVERYTHING))
    assert "No recommendation is accepted" in words(page.button(key=f"reopen {roomy}").click().run())
