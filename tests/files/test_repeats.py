"""A file reads the same whatever its size and way in, and never counts twice.

`format_2_counts.zip` is a synthetic home from the release before format 3. It loaded SMALL and LARGE with --add, and
then the report JUNIT with --set service=tests.
"""

from pathlib import Path

import pytest

from models.core.home import Home
from models.operations.current import open_snapshot
from models.reports.loads import loads
from tests.files.test_upload_page import labelled, upload
from tests.prices.test_focus_bills import LINES, invoiced, write
from tests.support.build import configure, load, pod
from tests.support.pages import open_page, words

HEADER = "service,finished_at,verdict,count\n"
SMALL = HEADER + "a,2026-11-02 12:10,pass,5\na,2026-11-02 12:10,fail,2\n"
LARGE = HEADER + "a,2026-11-02T12:20:00Z,pass,1\n" * 9000
JUNIT = '<testsuite timestamp="2026-11-02T12:00:00Z"><testcase name="one"/></testsuite>'


@pytest.fixture
def run(goodspend, tmp_path):
    def load_file(text, *flags):
        (tmp_path / "file").write_text(text)
        return goodspend("load", "outcomes", tmp_path / "file", *flags)

    return load_file


def tasks(home: Home):
    return open_snapshot(home).select("select sum(tasks) as tasks from outcomes_daily")[0]["tasks"]


@pytest.mark.parametrize("half", [2, 4500])
def test_a_subtotal_is_left_out_by_command_and_on_the_page(home, run, half):
    load(home, allocations=[pod("a-0")])
    rows = "a,summarise-a-ticket,pass,1\n" * half
    content = f"service,task_type,verdict,count\n{rows}Subtotal,,,{half}\n{rows}"
    assert f"left out as totals: row {half + 2}" in run(content, "--set", "finished_at=2026-11-02", "--add").err
    assert tasks(home) == 2 * half

    page = upload(open_page(home, "data"), content.encode())
    labelled(page.selectbox, "What the file holds").set_value("outcomes").run()
    labelled(page.selectbox, "Finished at").set_value("(the same for every row)").run()
    labelled(page.text_input, "Finished at for every row").set_value("2026-11-02").run()
    assert "already load 2" in words(page)


def test_an_option_that_changes_no_row_does_not_make_a_second_load(home, run):
    run(SMALL, "--add")
    for flags in (("--dates", "day-first"), ("--timezone", "Europe/London"), ("--map", "count=count")):
        assert "already load 1" in run(SMALL, "--add", *flags).out
    assert tasks(home) == 7
    assert "2 rows added" in run(SMALL, "--add", "--timezone", "Europe/Berlin").out


def test_two_columns_of_one_file_add_up_though_their_counts_are_equal(home, run):
    for region in ("eu", "us"):
        run("service,finished_at,verdict,eu,us\na,2026-11-02,pass,5,5\n", "--add", "--map", f"count={region}")
    assert tasks(home) == 10


def test_files_that_the_last_release_loaded_are_repeats(home, goodspend, run):
    goodspend("restore", Path(__file__).with_name("format_2_counts.zip"))
    assert "already load 1" in run(SMALL, "--add").out
    assert "already load 2" in run(LARGE, "--add").out
    assert "already load 3" in run(JUNIT, "--set", "service=tests").out
    assert (tasks(home), len(loads(open_snapshot(home)))) == (7 + 9000 + 1, 3)

    run(SMALL.replace(",5", ",6"), "--add")
    assert tasks(home) == 9008 + 8


def test_a_bill_is_loaded_again_only_if_the_settings_change_its_rows(home, goodspend, tmp_path):
    def load_with(accounts):
        configure(home, f'[clusters.a]\nfocus = {{ SubAccountId = "{accounts}" }}')
        return goodspend(
            "load", "invoices", write(tmp_path / "bill.csv", [one for one in LINES if "JPY" not in one]), "--replace"
        ).out

    load_with("222")
    assert invoiced(goodspend) == [100]
    assert "already load 1" in load_with("2*")
    load_with("*")
    assert invoiced(goodspend) == [108]
