import pytest

from models.core.filters import Filters
from models.planning.team_advice import own_advice
from tests.support.build import load, pod
from tests.support.pages import figures, open_page, words

VIEWS = (
    "plan_keep_alive",
    "plan_prewarm",
    "plan_schedule",
    "plan_capacity",
    "plan_compare",
    "plan_throughput",
)


def enter(page, label, value):
    next(box for box in page.text_input if box.label == label).set_value(str(value))
    page.run()
    assert not page.exception
    return page


def test_keep_alive(cluster):
    page = open_page(cluster.home, "plan_keep_alive", workload="prod/ml/quiet")
    assert (figures(page)["Best time-out"], figures(page)["Cold starts"]) == ("15 s", "7")
    assert figures(enter(page, "Requests that may wait, %", 1.0))["Best time-out"] == "Keep holding"


def test_prewarm(cluster):
    page = open_page(cluster.home, "plan_prewarm")
    assert figures(page)["Cost per hit"] == "$0.550"
    assert "Worth it: lucky. Not worth it: wild." in words(page)


def test_schedule(cluster):
    page = open_page(cluster.home, "plan_schedule")
    assert figures(page)["Peak GPUs"] == "8 → 2"
    shown = figures(enter(page, "GPUs to finish earliest on", 4.0))
    assert (shown["Peak GPUs"], shown["Done at"], shown["GPU-hours"]) == ("8 → 4", "14:00", "8")
    assert "eval-1" in words(enter(page, "GPUs to finish earliest on", 1.0))


def test_capacity(cluster):
    page = open_page(cluster.home, "plan_capacity", workload="prod/ml/tight")
    assert (figures(page)["Replicas"], figures(page)["Extra cost a month"]) == ("1 → 4", "$2,190")
    assert figures(enter(page, "First token, ms", 100.0))["Sustainable rate"] == "None passed"


def test_compare(cluster):
    page = open_page(
        cluster.home, "plan_compare", compare="Two services", first="large", second="small", basis="Direct"
    )
    assert (figures(page)["large"], figures(page)["Each extra verified outcome"]) == ("$2.02", "$0.0167")
    assert "More than one thing changed" in words(open_page(cluster.home, "plan_compare"))


def test_throughput(cluster):
    page = enter(open_page(cluster.home, "plan_throughput", workload="prod/ml/tight"), "Throughput gain, %", 27.0)
    assert (figures(page)["Cheaper by"], figures(page)["Break-even"]) == ("21.3%", "514 million")


def test_a_member_is_advised_only_on_their_own_workloads_and_pre_warms(snapshot):
    wild = snapshot.for_teams(frozenset({"wild"}))
    assert [one.planner for one in own_advice(wild, Filters())] == ["prewarm"]
    assert own_advice(wild, Filters(teams=("ml",))) == own_advice(wild, Filters(services=("roomy",))) == []
    assert "Move large's tasks to medium" in [one.action for one in own_advice(snapshot, Filters(teams=("ml",)))]


def test_the_overview_lists_the_recommendations(cluster):
    assert "Resize roomy: 4 → 3 replicas" in words(open_page(cluster.home))


@pytest.mark.parametrize("bill", [[], [pod()]])
def test_without_data_every_page_says_what_to_send(home, bill):
    if bill:
        load(home, allocations=bill)
    for view in VIEWS:
        page = open_page(home, view)
        assert not page.metric
        assert "not measured" in words(page) or "No bill has been loaded" in words(page)
