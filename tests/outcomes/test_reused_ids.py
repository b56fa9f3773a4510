"""A suite of ten tasks runs on five nights, for $10 a night. One task fails on the last."""

import pytest

from tests.support.build import at, call, load

NIGHTS, TASKS = range(5), range(10)


@pytest.fixture
def nightly(goodspend, tmp_path):
    calls = [call(at(n, days=day), "big", cost=1.0, service="evals") for day in NIGHTS for n in TASKS]
    load(goodspend.home, requests=calls)
    lines = [
        f"evals,t{n},{at(n, days=day)},{'fail' if (day, n) == (4, 0) else 'pass'},{at(days=day):%F}"
        for day in NIGHTS
        for n in TASKS
    ]
    (file := tmp_path / "nightly.csv").write_text("\n".join(["service,task_id,finished_at,verdict,night", *lines]))

    def figure(*options):
        goodspend("load", "outcomes", file, *options)
        [row] = goodspend.json("report", "outcomes")
        return row

    return figure


def test_ids_that_finish_every_night_give_a_question_and_no_figure(nightly):
    row = nightly()
    assert row["cost_per_verified"] is None
    assert "10 of its 10 task ids" in row["why"] and "--map trial=" in row["why"]


@pytest.mark.parametrize(("answer", "verified"), [("trial", 49), ("recorded_at", 9)])
def test_either_answer_gives_the_figure(nightly, answer, verified):
    assert nightly("--map", f"{answer}=night")["cost_per_verified"] == pytest.approx(50 / verified)
