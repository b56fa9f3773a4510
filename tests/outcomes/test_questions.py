"""What the data leaves open is asked once, and the answer is kept."""

import pytest

from models.operations.current import open_snapshot
from models.reports.outcomes import outcomes
from tests.outcomes.helpers import assert_has, outcome
from tests.support.build import at, configure, load, pod, request
from tests.support.pages import figures, open_page, plain, words

VERDICTS = "service,task_id,finished_at,verdict\n" + "".join(
    f"llm,t{n},2026-11-02T12:50:00Z,{'pass' if n else 'fail'}\n" for n in range(0, 40, 10)
)


@pytest.fixture
def traced(home):
    """$30 buys 40 tasks."""
    load(home, allocations=[pod(cost=30)], requests=[request(at(n), at(n + 1), task_id=f"t{n}") for n in range(40)])
    return home


def labelled(widgets, start):
    return next(widget for widget in widgets if plain(widget.label).lstrip("*").startswith(start))


def test_the_upload_says_how_much_is_graded_and_saves_the_answer(traced):
    assert figures(open_page(traced, "service", name="llm"))["Cost per task"] == "$0.750"
    page = open_page(traced, "data")
    page.file_uploader[0].set_value(("graded.csv", VERDICTS.encode(), "text/csv")).run()
    assert "4 of its 40 known tasks have a verdict (10%)" in words(page)
    labelled(page.radio, "What are the graded tasks").set_value("sample").run()
    labelled(page.button, "Confirm and load").click().run()
    assert_has(outcomes(open_snapshot(traced))[0], sampled=True, cost_per_verified=30 / 30)


def test_the_upload_says_why_passing_tasks_would_not_count(traced):
    configure(traced, "[services.llm]\ndeadline_ms = 500")
    page = open_page(traced, "data")
    page.file_uploader[0].set_value(("graded.csv", VERDICTS.encode(), "text/csv")).run()
    assert "3 of its 4 tasks passed, but have a deadline and no timing" in words(page)


def test_an_empty_figure_asks_with_what_each_answer_gives(traced):
    load(traced, outcomes=[outcome(f"t{n}", "pass", at(50)) for n in (0, 20, 39)])
    page = open_page(traced, "outcomes")
    assert figures(page)["Cost per verified outcome"] == "No figure"
    question = labelled(page.radio, "What are the graded tasks")
    assert [plain(caption).split()[0] for caption in question.captions] == ["$10.00", "$0.750", "$10.00"]
    question.set_value("successes").run()
    labelled(page.button, "Save the answer").click().run()
    assert figures(page)["Cost per verified outcome"] == "$10.00"


def test_a_judge_that_review_often_contradicts_gives_no_figure_until_one_is_trusted(home):
    rows = [outcome(f"t{n}", "pass", grader="judge") for n in range(200)]
    rows += [outcome(f"t{n}", "pass" if n % 4 else "fail", grader="expert") for n in range(40)]
    load(home, allocations=[pod(cost=30)], outcomes=rows)
    assert "disagree on 10 of the 40" in outcomes(open_snapshot(home))[0]["why"]
    configure(home, '[services.llm]\nsampled = true\ngraders = ["expert", "judge"]')
    shown = figures(open_page(home, "outcomes"))
    assert [shown[name] for name in ("Agreement", "By the judge alone", "Corrected")] == ["75%", "$0.150", "$0.200"]


def test_one_click_lets_random_reviews_correct_the_judge(home):
    rows = [outcome(f"t{n}", "pass") for n in range(200)]
    rows += [outcome(f"t{n}", "pass" if n % 4 else "fail", grader="review") for n in range(40)]
    load(home, allocations=[pod(cost=30)], outcomes=rows)
    page = open_page(home, "outcomes")
    assert [figures(page)[name] for name in ("Cost per verified outcome", "Agreement")] == ["No figure", "75%"]
    labelled(page.button, "They were picked at random").click().run()
    assert figures(page)["Cost per verified outcome"] == "$0.200"


def test_the_load_command_asks_until_it_is_answered(traced, goodspend, tmp_path):
    (file := tmp_path / "graded.csv").write_text(VERDICTS)
    said = goodspend("load", "outcomes", file).err
    assert "4 of its 40 known tasks have a verdict (10%). A verified outcome costs 1.00 if they are a sample" in said
    assert "a random sample, or only the successes?" in said and "`sampled = true`" in said
    configure(traced, "[services.llm]\nsampled = true\ndeadline_ms = 500")
    said = goodspend("load", "outcomes", file).err
    assert "random sample" not in said and "3 of its 4 tasks passed, but have a deadline" in said


def test_repeated_tasks_with_a_seed_are_asked_about(goodspend, tmp_path):
    lines = [f"llm,same,2026-11-02T12:50:00Z,{verdict},{seed}" for seed, verdict in enumerate(("pass", "pass", "fail"))]
    (file := tmp_path / "bench.csv").write_text("\n".join(["service,task_id,finished_at,verdict,seed", *lines]))
    assert "--map trial=seed" in goodspend("load", "outcomes", file, code=1).err
    goodspend("load", "outcomes", file, "--map", "trial=seed")
    assert_has(goodspend.json("report", "outcomes")[0], verified=2, failed=1)


def test_a_value_is_money_in_the_homes_currency(goodspend, tmp_path):
    header = "service,task_id,finished_at,verdict,value"
    (file := tmp_path / "worth.csv").write_text(f"{header} (EUR)\nllm,t,2026-11-02T12:50:00Z,pass,5")
    assert "is in EUR" in goodspend("load", "outcomes", file, code=1).err
    file.write_text(f'{header}\nllm,t,2026-11-02T12:50:00Z,pass,"$1,040.50"')
    goodspend("load", "outcomes", file)
    assert goodspend.json("query", "select value from task_results") == [{"value": 1040.5}]
