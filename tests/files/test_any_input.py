"""Whatever a file or a flag holds, it is read or refused with its name. Anything else would be a traceback."""

import csv
import json
import random
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingest.files import numbers, times
from ingest.files.templates import template
from models.core.errors import Refused
from models.core.kinds import KINDS
from models.core.settings import Settings
from tests.files.test_dialects import CLEAN
from tests.files.test_round_trip import QUICK
from tests.outcomes import test_presets as presets
from tests.planning.test_formats import VLLM, guidellm
from tests.support.build import at, load, pod
from tests.support.opencost_server import allocation_body, assets_body, container, idle_row, node

ROUNDS = 4
ODD_TEXTS = [
    *(
        "",
        " ",
        "\0",
        "'",
        '"',
        "'); drop table x; --",
        "{0}",
        "$start",
        "%s",
        "\\",
        "\ud800",
        "İ",
        "٣",
        "²",
        "x" * 5000,
    ),
    *("-1", "0", "1e308", "9" * 8, "9" * 400, "1e-400", "NaN", "-inf", "1,2,3", "()", "1:2:3", "50%", "€"),
    *("0001-01-01", "9999-12-31T23:59:59-14:00", "2000-01-01T00:00+14:00", "2026-02-30", "1/1/1", "24:00"),
]
ODD_VALUES = [*ODD_TEXTS, None, True, -1, 0, 0.5, 1e308, 10**30, float("nan"), [], [None], [[1]], {}, {"a": {}}]
START, END = "2026-11-02T12:00:00Z", "2026-11-02T12:01:00Z"
SPAN = {
    "traceId": "a" * 32,
    "spanId": "b" * 16,
    "name": "llm_request",
    "startTimeUnixNano": "1793620800000000000",
    "endTimeUnixNano": "1793620801000000000",
    "attributes": [{"key": "gen_ai.usage.input_tokens", "value": {"intValue": "5"}}],
}
POD = {"attributes": [{"key": "k8s.pod.name", "value": {"stringValue": "llm-0"}}]}
CALL = {"request_id": "r", "call_type": "acompletion", "spend": 1, "startTime": START, "endTime": END, "model": "m"}
VICTIM = {"kind": "Pod", "namespace": "ml", "name": "llm-0", "uid": "u"}
EVENT = {"apiVersion": "v1", "kind": "Event", "reason": "Preempted", "involvedObject": VICTIM, "firstTimestamp": START}
DOCUMENTS = {
    "Inspect": ("outcomes", presets.inspect_log("C", 0.5)),
    "promptfoo": ("outcomes", presets.promptfoo(presets.checked(presets.DOWN))),
    "promptfoo's line": ("outcomes", presets.PROMPTFOO_LINES[1] | {"evaluationId": f"eval-{START}"}),
    "Langfuse": ("outcomes", {"data": presets.LANGFUSE_V3[:2], "meta": {"cursor": "a"}}),
    "DeepEval": ("outcomes", presets.DEEPEVAL),
    "Zendesk": ("outcomes", [{"id": 1, "status": "solved", "metric_set": {"solved_at": START, "reopens": 0}}]),
    "vLLM": ("loadtests", [VLLM, VLLM | {"label": "b"}]),
    "GuideLLM": ("loadtests", {"benchmarks": [guidellm({"type_": "poisson", "rate": 2}, 2)]}),
    "allocations": ("allocations", json.loads(allocation_body([container(at()), idle_row(at())]))),
    "assets": ("assets", json.loads(assets_body([node(at())]))),
    "traces": ("requests", {"resourceSpans": [{"resource": POD, "scopeSpans": [{"spans": [SPAN]}]}]}),
    "LiteLLM": ("requests", {"data": [CALL | {"model_group": "chat", "metadata": {}, "request_tags": ["a:b"]}]}),
    "events": ("holds", {"apiVersion": "v1", "items": [EVENT]}),
}


def places(value):
    """Each container in a document, with each of its keys."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_tools_file_with_odd_parts(read, name):
    kind, document = DOCUMENTS[name]
    options = {"set": {"service": "a", "finished_at": START}} if kind == "outcomes" else {}
    options["settings"] = Settings(workloads={"*": {"checkpoint_s": 60}})
    assert read(json.dumps(document), kind, **options)
    chance = random.Random(name)
    for _ in range(ROUNDS):
        changed = json.loads(json.dumps(document))
        for holder, key in chance.sample(list(places(changed)), 2):
            holder[key] = chance.choice(ODD_VALUES)
        try:
            read(json.dumps(changed), kind, **options)
        except Refused as refusal:
            assert "file.csv" in str(refusal)


def test_odd_cells_are_bad_rows_or_leave_a_home_that_works(goodspend, home, tmp_path):
    load(home, allocations=[pod("example-0")])
    for kind in ("requests", "holds", "metrics", "outcomes", "jobs", "loadtests", "changes", "invoices"):
        [example, *_] = template(kind)
        rows = [example, *(example | {column: odd} for column in example for odd in ODD_TEXTS)]
        for number, row in enumerate(rows):  # so that no row replaces another
            row |= {name: str(number) for name in row if name.endswith("_id") and row[name] == example[name] != ""}
        with (tmp_path / "odd.csv").open("w", newline="", encoding="utf-8", errors="replace") as file:
            csv.writer(file).writerows([example, *(row.values() for row in rows)])
        flags = ("--skip-bad-rows", "--decimal", "point", "--dates", "day-first")
        assert "bad rows skipped" in goodspend("load", kind, tmp_path / "odd.csv", *flags).err
    assert sum(row["cost"] for row in goodspend.json("report", "ledger")) == pytest.approx(3.6)
    for report in ("outcomes", "serving", "warm-hold", "prewarms"):
        goodspend.json("report", report)


def test_odd_flags(read):
    chance, columns = random.Random(0), [column.name for column in KINDS["outcomes"].columns]
    for odd in chance.choices(ODD_TEXTS, k=4 * ROUNDS):
        pair = chance.choice([{chance.choice(columns): odd}, {odd: chance.choice(["pass", "service", odd])}])
        options = {"map": pair, "set": pair, "values": pair, "leave_out": {key: [odd] for key in pair}}
        options |= dict.fromkeys(("timezone", "encoding", "sheet", "score"), odd)
        with suppress(Refused):
            assert len(read(CLEAN, **dict([chance.choice(list(options.items()))]))) in (1, 2)


def test_a_file_whose_name_is_not_utf_8_loads(goodspend, tmp_path):
    (file := tmp_path / "caf\udce9.csv").write_text(CLEAN)
    assert "caf?.csv, outcomes: 2 rows added" in goodspend("load", "outcomes", file).out


PIECES = ["0", "1", "12", "31", "2026", "9" * 20, "nov", "T", "Z", "UTC", "pm", "e", "٣", "²", "$", "%", *"-+/.,:() "]


@QUICK
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), min_size=20, max_size=20))
def test_a_time_or_number_is_read_in_at_most_two_ways_or_has_a_reason(texts):
    for text in texts:
        for reader in (
            times.readings,
            times.month_readings,
            lambda one: numbers.readings(one, "a", numbers.Unit(), "USD"),
        ):
            with suppress(ValueError):
                assert len(reader(text)) in (1, 2)
