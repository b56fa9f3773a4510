import csv
import json
from datetime import UTC

import pytest

from ingest.files.reading import rows_of
from ingest.intake import read_file
from ingest.sources.litellm import requests_of
from models.core.settings import Settings
from tests.support.build import at, configure, costs, load, pod

PROMPT = "my private prompt"
TABLE = """create table "LiteLLM_SpendLogs" (
    request_id text primary key, call_type text, spend double precision, "startTime" timestamp(3),
    "endTime" timestamp(3), "completionStartTime" timestamp(3), model text, model_group text, team_id text,
    prompt_tokens integer, completion_tokens integer, cache_hit text, metadata jsonb, request_tags jsonb,
    messages jsonb
)"""


def entry(request_id, start, end, **other):
    return {
        "request_id": request_id,
        "call_type": "acompletion",
        "spend": 99.0,
        "startTime": at(start),
        "endTime": at(end),
        "completionStartTime": at(end),
        "model": "hosted_vllm/meta/llama",
        "model_group": "chat",
        "team_id": "team-7",
        "prompt_tokens": 100,
        "completion_tokens": 10,
        "cache_hit": "None",
        "metadata": {},
        "request_tags": [],
        "messages": [{"content": PROMPT}],
    } | other


ENTRIES = [
    entry(
        "streamed",
        0,
        15,
        completionStartTime=at(seconds=0.25),
        metadata={"user_api_key_team_alias": "search", "spend_logs_metadata": {"task_id": "t1"}},
        request_tags=["User-Agent: curl", "service:answers"],
    ),
    entry("whole", 15, 60),
    entry("cached", 0, 60, cache_hit="True"),
    entry("turned-away", 0, 60, model="", model_group=""),
]


def as_text(value):
    return json.dumps(value) if isinstance(value, dict | list) else str(value)


def write_csv(file):
    with file.open("w", newline="") as opened:
        csv.writer(opened).writerows([ENTRIES[0], *(map(as_text, one.values()) for one in ENTRIES)])


def write_api_page(file):
    file.write_text(json.dumps({"data": ENTRIES, "page": 1}, default=lambda t: f"{t.isoformat()}Z", indent=1))


def write_payloads(file):
    def payload(one):
        metadata = one["metadata"] | {"user_api_key_team_id": one["team_id"]}
        own = {"id": one["request_id"], "cache_hit": one["cache_hit"] == "True", "metadata": metadata}
        return {name: value for name, value in one.items() if name not in ("request_id", "team_id")} | own

    lines = (json.dumps(payload(one), default=lambda t: t.replace(tzinfo=UTC).timestamp()) for one in ENTRIES)
    file.write_text("\n".join(lines))


@pytest.mark.parametrize("write", [write_csv, write_api_page, write_payloads])
def test_each_export_gives_the_same_requests_in_utc(tmp_path, write):
    write(tmp_path / "log")
    rows = rows_of(read_file(tmp_path / "log", "requests", Settings(timezone="Asia/Tokyo")))
    columns = ("request_id", "start", "end", "model", "team", "service", "task_id", "ttft_ms", "input_tokens")
    assert [tuple(row[column] for column in columns) for row in rows] == [
        ("streamed", at(0), at(15), "meta/llama", "search", "answers", "t1", 250, 100),
        ("whole", at(15), at(60), "meta/llama", "team-7", None, None, None, 100),
    ]
    assert PROMPT not in str(rows)


@pytest.mark.parametrize(
    ("deployed", "known", "expected"),
    [
        ("openai/llama", {}, "llama"),
        ("openai/gpt-oss-20b", {}, "openai/gpt-oss-20b"),
        ("openai/llama", {"chat": "llm"}, "chat"),
        ("openai/gpt-5", {"chat": "llm", "gpt-5": "external"}, "gpt-5"),
    ],
)
def test_the_model_goes_by_the_most_exact_name_that_is_known(deployed, known, expected):
    [request] = requests_of([entry("r", 0, 1, model=deployed)], Settings(models=known))
    assert request["model"] == expected


def test_its_database_splits_a_shared_model(home, goodspend, postgres, clock, monkeypatch):
    def insert(one):
        values = ", ".join(f"'{as_text(value)}'" for value in one.values())
        return f'insert into "LiteLLM_SpendLogs" values ({values})'

    postgres(TABLE, *map(insert, [ENTRIES[0], *ENTRIES[2:], entry("backwards", 9, 8)]))
    monkeypatch.setenv("LITELLM", postgres.url.replace("postgresql", "postgres") + "?schema=public&pool_timeout=9")
    source = 'type = "litellm"\nurl_env = "LITELLM"\npassword_env = "DB_PASSWORD"'
    configure(home, f'[models]\nchat = "llm"\n[policy]\nstandby = "owner"\n[sources.gateway]\n{source}')
    load(home, allocations=[pod(cost=4, window=at(hours=n)) for n in (-1, 0, 1)])
    clock(at(140))
    assert "for chat" in goodspend("init").out
    assert "bad rows skipped: 1" in goodspend("pull").err
    assert goodspend.json("pull")[0]["status"] == "nothing new"

    postgres(insert(ENTRIES[1]))  # LiteLLM writes its log late, in batches
    goodspend("pull", "gateway")
    assert costs(home, "team", "state") == {
        ("search", "serving"): 1,
        ("team-7", "serving"): 3,
        ("ml", "standby"): 4,
        ("ml", "unmeasured"): 4,
    }
    assert not [file for file in home.path.rglob("*") if file.is_file() and PROMPT.encode() in file.read_bytes()]
