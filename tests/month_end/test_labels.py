"""A statement by label, and a closed one after its labels and departments have changed."""

import io
import shutil
import zipfile

import pytest

from app.exports.formats import export
from models.core.home import Home
from models.operations.current import open_snapshot
from models.statements.departments import visible_departments
from models.statements.reading import statement_of
from tests.support.build import at, configure, idle, load, pod
from tests.support.cli import Goodspend
from tests.support.pages import open_page, words

NOV, BY = "2026-11", ("--by", "label:example.com/project")
LISTED = '[owners]\nreport_labels = ["example.com/project"]\n'
TOGETHER = '[teams.a]\ndepartment = "Product"\n[teams.b]\ndepartment = "Product"\n'


def labelled(name, cost, team, project, **other):
    return pod(name, cost, labels=f'{{"team": "{team}", "example_com_project": "{project}"}}', **other)


@pytest.fixture(scope="module")
def month(tmp_path_factory):
    """One workload whose three pods cost 10 between them and have a project each, another of 6, and 4 idle."""
    goodspend = Goodspend(Home(tmp_path_factory.mktemp("labels")))
    configure(goodspend.home, LISTED + TOGETHER)
    thirds = [labelled(f"llm-{project}", 10 / 3, "a", project) for project in "xyz"]
    load(goodspend.home, allocations=[*thirds, labelled("web-0", 6, "b", "y"), idle(4)])
    return goodspend


def totals(goodspend, *options):
    return {row[BY[1]]: row["total"] for row in goodspend.json("chargeback", NOV, *BY, *options)}


def test_the_values_add_up_to_the_statement(month):
    assert totals(month) == {"x": 3.34, "y": 9.33, "z": 3.33, None: 4}
    assert totals(month, "--team", "b") == {"y": 6, None: 1.5}
    detail = month.json("chargeback", NOV, *BY, "--detail", "--team", "a")
    parts = {row[BY[1]]: (row["gpu_hours"], row["amount"]) for row in detail}
    assert parts == {"x": (1, 3.34), "y": (1, 3.33), "z": (1, 3.33), None: (0, 2.5)}
    assert "20.00" in month("chargeback", NOV, *BY).out.splitlines()[-1]
    assert "has no label 'env'" in month("chargeback", NOV, "--by", "label:env", code=1).err
    month("chargeback", NOV, "--by", "pod", code=2)


def test_the_exports_and_the_page_have_them(month):
    statement = statement_of(open_snapshot(month.home), NOV).with_label("example_com_project")
    assert '<td class="name">x</td><td class="number">3.34</td>' in export(statement, "html").decode()
    with zipfile.ZipFile(io.BytesIO(export(statement, "xlsx"))) as book:
        assert b"<v>9.33</v>" in book.read("xl/worksheets/sheet1.xml")
    assert "By label" in words(open_page(month.home, "chargeback"))


def test_a_closed_month_keeps_its_labels_and_its_departments(month, goodspend):
    shutil.copytree(month.home.path, goodspend.home.path)
    goodspend("close", NOV, "--force")
    configure(goodspend.home, '[owners]\nreport_labels = ["env"]\n[teams.a]\ndepartment = "Product"\n')
    load(goodspend.home, allocations=[labelled("llm-x", 50, "a", "x", window=at(hours=1))])
    assert totals(goodspend) == {"x": 3.34, "y": 9.33, "z": 3.33, None: 4}
    assert "closed with" in goodspend("chargeback", NOV, "--by", "label:env", code=1).err
    assert [row["is_intact"] for row in goodspend.json("month", "statements")] == [True]

    def departments(*teams):
        theirs = open_snapshot(goodspend.home).for_teams(frozenset(teams))
        return {part.only_department: part.total for part in visible_departments(theirs, statement_of(theirs, NOV))}

    # Today a is all of Product, but in that month it was only a part.
    assert (departments("a"), departments("a", "b")) == ({}, {"Product": 20})
