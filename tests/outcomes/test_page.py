import pytest

from models.core.home import Home
from tests.outcomes.helpers import counted, outcome
from tests.support.build import at, configure, idle, load, pod, request
from tests.support.pages import figures, open_page, words

ODD = "![](x)"


@pytest.fixture(scope="module")
def stocked(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("page"))
    configure(home, "[services.llm]\nmin_pass_rate = 0.9\nmin_graded = 1")
    load(
        home,
        allocations=[pod(cost=60), idle(30), pod("unfed-0", 7, cluster="lab")],
        requests=[request(at(0), at(10), task_id="a"), request(at(10), at(15), task_id="b")],
        outcomes=[
            *(outcome("a", "pass"), outcome("b", "fail"), outcome("c", "pass"), outcome("d", "pending")),
            counted("pass", 3, service=ODD),
        ],
    )
    return home


def test_the_headline_follows_the_basis(stocked):
    page = open_page(stocked, "outcomes")
    assert figures(page) == {
        "Cost per verified outcome": "$45.00",
        "Verified tasks": "2",
        "Pass rate": "67%",
        "Failed and late work": "$30.00",
    }
    assert "misses its requirement" in words(page)
    assert "$30.00 if every pending task is verified" in words(page)
    assert figures(open_page(stocked, "outcomes", basis="Working"))["Cost per verified outcome"] == "$7.50"


def test_a_service_without_cost_says_why_and_stays_text(stocked):
    page = open_page(stocked, "outcomes")
    assert f"**{ODD}** has no figure" in words(page)
    assert not any(ODD in caption.value for caption in page.caption)
    page.selectbox(key="service").select(ODD).run()
    assert figures(page)["Cost per verified outcome"] == "No figure"
    assert "No cost is booked" in page.info[0].value


@pytest.mark.parametrize(
    ("table", "column", "first"),
    [
        ("By day", "Service", ODD),
        ("By task type", "Cost divided by", "task count"),
        ("Single tasks", "Working cost", 10),
        ("Spend without outcomes", "Cost", 7),
    ],
)
def test_the_rows_behind(stocked, table, column, first):
    assert open_page(stocked, "outcomes", rows=table).dataframe[-1].value[column][0] == first


def test_without_outcomes_the_page_says_what_to_load(home):
    load(home, allocations=[pod()])
    page = open_page(home, "outcomes")
    assert "not measured" in words(page)
    assert not figures(page)
