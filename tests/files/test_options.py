"""An option is applied or refused, and a column that is nearly ours is never dropped unasked."""

import json
from datetime import date

import pytest

from ingest.intake import ReadOptions
from models.core.errors import Refused
from models.core.settings.imports import Import
from tests.files.test_dialects import CLEAN, SAVED
from tests.files.test_upload_page import labelled, upload
from tests.outcomes import test_presets as presets
from tests.support.build import NOON, load, pod
from tests.support.opencost_server import allocation_body, container
from tests.support.pages import figures, open_page

INSPECT = json.dumps(presets.inspect_log("C", "I"))
ALLOCATIONS = allocation_body([container(NOON)])
INVOICE = "month,cluster,amount\n2026-11,a,5\n"
RATED = "service,finished_at,verdict,score,attempt\na,2026-11-02,Good,5,2\n"
MISSPELLED = CLEAN.replace("latency_ms", "latncy_ms")


@pytest.mark.parametrize(
    ("kind", "content", "options", "flag"),
    [
        ("outcomes", INSPECT, {"map": {"task_type": "id"}, "set": {"service": "a"}}, "map"),
        ("outcomes", CLEAN, {"score": "exact"}, "score"),
        ("outcomes", CLEAN, {"sheet": "November"}, "sheet"),
        ("outcomes", SAVED["xlsx"], {"encoding": "cp1251"}, "encoding"),
        ("invoices", INVOICE, {"timezone": "Europe/Berlin"}, "timezone"),
        ("invoices", INVOICE, {"first_day": date(2026, 11, 1)}, "from"),
        ("allocations", ALLOCATIONS, {"last_day": date(2026, 11, 1)}, "to"),
        ("allocations", ALLOCATIONS, {"leave_out": {"namespace": ["ml"]}}, "leave-out"),
        ("allocations", ALLOCATIONS, {"values": {"prod": "eu"}}, "value"),
        ("allocations", ALLOCATIONS, {"timezone": "Europe/Berlin"}, "timezone"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_an_option_that_would_have_no_effect_is_refused(read, kind, content, options, flag):
    with pytest.raises(Refused, match=f"the option '{flag}' would have no effect"):
        read(content, kind, **options)


@pytest.mark.parametrize(
    ("content", "values", "message"),
    [
        ("service,finished_at,score\na,2026-11-02,5\n", {"5": "pass"}, "score '5' cannot be read as 'pass'"),
        ("service,finished_at,score\na,2026-11-02,N/A\n", {"N/A": "0"}, "score 'N/A' cannot be read as '0'"),
        ("service,finished_at,score\na,2026-11-02,1\n", {"Good": "pass"}, "'Good' cannot be read as 'pass'"),
        (RATED, {"Good": "pass", "5": "0.9"}, "score '5' cannot be read as '0.9'"),
        (RATED.replace("Good", ""), {"5": "pass"}, "score '5' cannot be read as 'pass'"),
    ],
)
def test_a_value_for_a_number_column_is_refused(read, content, values, message):
    with pytest.raises(Refused, match=message):
        read(content, values=values)


def test_a_word_that_this_file_happens_to_lack_is_no_error(read):
    [row] = read(RATED, values={"Good": "pass", "Bad": "fail", "2": "error", "old": "new"})
    assert (row["verdict"], row["attempt"]) == ("pass", 2)


def test_a_column_is_mapped_or_set_and_a_flag_overrides_a_saved_mapping(read):
    with pytest.raises(Refused, match="service is both mapped and set"):
        read(CLEAN, map={"service": "task_id"}, set={"service": "a"})
    merged = ReadOptions(map={"service": "App"}, set={"count": "1"}).over(
        Import(set={"service": "a"}, map={"count": "n"})
    )
    assert (merged.map, merged.set) == ({"service": "App"}, {"count": "1"})


def test_a_misspelled_column_of_a_file_is_mapped_or_left_out_by_the_user(read):
    with pytest.raises(Refused, match=r"'latncy_ms'.* --map latency_ms=latncy_ms\. .* --map latency_ms=\."):
        read(MISSPELLED)
    assert read(MISSPELLED, map={"latency_ms": "latncy_ms"})[0]["latency_ms"] == 1500.5
    assert "latency_ms" not in read(MISSPELLED, map={"latency_ms": ""})[0]


def test_the_page_suggests_a_misspelled_column(home):
    load(home, allocations=[pod("triage-0")])
    page = upload(open_page(home, "data"), MISSPELLED.encode())
    assert labelled(page.selectbox, "Latency (ms)").value == "latncy_ms"
    labelled(page.selectbox, "Latency (ms)").set_value(None).run()
    assert figures(page)["New rows"] == "2"


def test_replace_is_refused_for_a_kind_that_it_does_not_change(goodspend):
    assert "--replace" in goodspend("load", "requests", "any.csv", "--replace", code=2).err
