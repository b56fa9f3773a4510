import csv
import json
from datetime import UTC

import pytest

from ingest.files.reading import rows_of
from ingest.intake import read_file
from ingest.remote.source import HourRange
from ingest.sources.litellm import connect
from ingest.sources.litellm.calls import requests_of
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
    entry("turned-away", 0, 60, model="", model_group="", spend=0),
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
    assert [row["handled_as"] for row in rows] == [None, None, "cache_hit"]
    assert [tuple(row[column] for column in columns) for row in rows[:2]] == [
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
        ("hosted_vllm/lora-7", {"chat": "llm", "lora-*": "pool"}, "lora-7"),
        ("openai/gpt-5", {"chat": "llm", "gpt-5": "external"}, "gpt-5"),
    ],
)
def test_the_model_goes_by_the_most_exact_name_that_is_known(deployed, known, expected):
    [request] = requests_of([entry("r", 0, 1, model=deployed)], Settings(models=known), [])
    assert request["model"] == expected


def read_one(known=None, end=1, **fields):
    [request] = requests_of([entry("r", 0, end, **fields)], Settings(models=known or {"chat": "llm"}), [])
    return request


@pytest.mark.parametrize(
    ("route", "address", "known", "provider"),
    [
        ("openai", "https://api.openai.com/v1/", None, "openai"),
        ("openai", "https://api.openai.com/v1/", {"m": "llm"}, "openai"),
        ("openai", "https://api.together.xyz/v1", None, "together_ai"),
        ("azure", "https://shop.openai.azure.com", None, "azure"),
        ("bedrock", "https://bedrock-runtime.eu-west-1.amazonaws.com/model/m/converse", None, "bedrock"),
        ("vertex_ai", "https://us-central1-aiplatform.googleapis.com/v1", None, "vertex_ai"),
        ("anthropic", "", None, "anthropic"),
        ("openai", "", None, "openai"),
        ("newcomer", "https://api.newcomer.example", None, "newcomer"),
        ("openai", "https://api.reseller.example/v1", {"m": "external"}, "api.reseller.example"),
        ("anthropic", "http://egress.network:8080", {"chat": "external"}, "anthropic"),
        ("openai", "http://llm.ml.svc.cluster.local:8000/v1", None, None),
        ("openai", "http://llm.ml:8000/v1", None, None),
        ("anthropic", "http://10.0.0.7:8000", None, None),
        ("mistral", "https://llm.company.example/v1", {"m": "llm"}, None),
        ("hosted_vllm", "", None, None),
        ("openai", "", {"m": "llm"}, None),
    ],
)
def test_the_host_says_who_answered_and_only_a_provider_has_a_cost(route, address, known, provider):
    request = read_one(known, model=f"{route}/m", custom_llm_provider=route, api_base=address)
    money = (99, "USD") if provider else (None, None)
    assert (request.get("provider"), request.get("cost"), request.get("currency")) == (provider, *money)
    assert not provider or request["model"] == "m"


@pytest.mark.parametrize("host", ["llm.company.example", "api.openai.com.company.example", "reseller.com"])
def test_an_unknown_public_host_keeps_its_spend_unless_its_model_turns_out_to_be_ours(host):
    request = read_one(model="openai/m", custom_llm_provider="openai", api_base=f"https://{host}/v1")
    assert [request[name] for name in ("provider", "fallback_provider", "model", "cost")] == [None, host, "m", 99]


ZEROED = {"input_cost_per_token": 0.0, "cache_creation_input_token_cost_above_1hr": 0.0}


@pytest.mark.parametrize(
    ("metadata", "cost"),
    [
        ({"subscription_usage": {"is_overage": False, "status": "allowed"}}, 0),
        ({"claude_subscription_usage": {"is_overage": True}}, None),
        ({"model_map_information": {"model_map_value": ZEROED}}, 0),
        ({"model_map_information": {"model_map_value": {"input_cost_per_token": 0}}}, None),
    ],
    ids=["subscription", "overage", "provisioned", "unknown model"],
)
def test_no_spend_is_free_only_where_the_call_was_paid_for_in_advance(metadata, cost):
    assert read_one(custom_llm_provider="anthropic", spend=0, metadata=metadata)["cost"] == cost


def test_a_public_host_is_never_assumed_ours_without_a_warning():
    warnings = []
    hosts = ("llm.company.example", "api.company.example", "api.reseller.example", "api.reseller.example", "llm.ml")
    calls = [
        entry(f"r{number}", 0, 1, model="openai/m", custom_llm_provider="openai", api_base=f"https://{host}/v1")
        for number, host in enumerate(hosts)
    ]

    def answered(**settings):
        warnings.clear()
        requests = requests_of(calls, Settings(models={"m": "llm"}, **settings), warnings)
        return [(one.get("provider"), one.get("cost")) for one in requests]

    ours = (None, None)
    assert answered() == [ours] * 5
    assert [message.split()[5] for message in warnings] == list(hosts[:3])
    listed = {"*.company.example": "ours", "https://API.company.example/v1": "openai", hosts[2]: "reseller"}
    assert answered(hosts=listed) == [ours, ("openai", 99), ("reseller", 99), ("reseller", 99), ours]
    assert not warnings


def test_a_price_that_litellm_lacks_is_unknown_and_cached_tokens_are_kept():
    usage = {"additional_usage_values": {"prompt_tokens_details": {"cached_tokens": 60}}}
    request = read_one(custom_llm_provider="anthropic", spend=0, metadata=usage)
    assert (request["provider"], request["cost"], request["cached_input_tokens"]) == ("anthropic", None, 60)


def failure(code, error_class="Error", address="http://llm:8000", **other):
    error = {"error_information": {"error_code": code, "error_class": error_class}}
    return {"status": "failure", "spend": 0, "completion_tokens": 0, "api_base": address, "metadata": error} | other


@pytest.mark.parametrize(
    ("fields", "handled_as"),
    [
        (failure("408", end=0), "untimed"),
        (failure("", "APITimeoutError", address="", end=0), "untimed"),
        (failure("500", end=0), "untimed"),
        (failure("408"), None),
        (failure("500"), None),
        (failure("429"), "rejected"),
        (failure("400", "BudgetExceededError", address=""), "rejected"),
        (failure("400", end=0), "rejected"),
        (failure("500", address="https://api.openai.com"), "rejected"),
        (failure("500", address="https://api.openai.com", spend=0.1), None),
        (failure("408", address="https://api.openai.com"), None),
        (failure("499", "ClientDisconnected", address="https://api.openai.com"), None),
        (failure("408", address="https://api.openai.com", prompt_tokens=0), "rejected"),
        ({"cache_hit": "True", "custom_llm_provider": "anthropic"}, "cache_hit"),
    ],
)
def test_calls_that_used_no_gpu_or_an_unknown_time_are_marked(fields, handled_as):
    request = read_one(**fields)
    assert request["handled_as"] == handled_as
    assert not (handled_as and (request.get("provider") or request.get("cost")))


@pytest.mark.parametrize("field", ["team_id", "api_key", "request_tags"])
def test_a_health_check_has_no_team_or_service(field):
    mark = "litellm-internal-health-check"
    request = read_one(**{field: [mark] if field == "request_tags" else mark}, session_id="s1")
    assert (request["handled_as"], request["team"], request["session_id"]) == ("health_check", None, None)


def test_polls_repeat_no_tokens_but_the_one_that_bills_a_background_call_counts():
    hosted = {"custom_llm_provider": "openai", "api_base": "https://api.openai.com"}
    billing = {"internal_call_origin": "background_response_cost_poll"}
    entries = [
        entry("made", 0, 1, call_type="aresponses"),
        entry("poll", 1, 2, call_type="aget_responses"),
        entry("hosted poll", 1, 2, call_type="aget_responses", spend=0, **hosted),
        entry("finished video", 1, 2, call_type="avideo_status", **hosted),
        entry("billed", 2, 3, call_type="aget_responses", metadata=billing, **hosted),
    ]
    assert [one["request_id"] for one in requests_of(entries, Settings(), [])] == ["made", "finished video", "billed"]


def test_a_generated_id_is_a_session_only_if_two_calls_share_it():
    lone, shared, retried, tagged = (f"0000000{n}-0000-4000-8000-000000000000" for n in range(4))
    entries = [
        *(entry("r", 0, 1, session_id=one) for one in (shared, lone, "chat-42", shared, retried)),
        entry("r", 0, 1, session_id=retried, status="failure"),
        entry("r", 0, 1, session_id=lone, request_tags=[f"session_id:{tagged}"]),
        entry("r", 0, 1, session_id="trace-1", trace_id="trace-1"),
    ]
    found = [one["session_id"] for one in requests_of(entries, Settings(), [])]
    assert found == [shared, None, "chat-42", shared, None, None, tagged, None]


@pytest.mark.parametrize(("before_end_ms", "ttft_ms"), [(0, None), (3, None), (500, 59_500)])
def test_a_first_token_at_the_very_end_is_no_first_token(before_end_ms, ttft_ms):
    assert read_one(completionStartTime=at(1, seconds=-before_end_ms / 1000))["ttft_ms"] == ttft_ms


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


def test_its_database_gives_hosts_errors_and_cached_tokens(home, postgres):
    usage = {"additional_usage_values": {"cache_read_input_tokens": 60}}
    rows = [
        entry("hosted", 0, 1, metadata=usage) | {"status": "success", "api_base": "https://api.anthropic.com"},
        entry("timed-out", 2, 2) | failure("408", address=""),
    ]
    values = ", ".join("(" + ", ".join(f"'{as_text(value)}'" for value in one.values()) + ")" for one in rows)
    postgres(TABLE.replace("messages jsonb", "messages jsonb, status text, api_base text"))
    postgres(f'insert into "LiteLLM_SpendLogs" values {values}')
    table = {"type": "litellm", "url": postgres.url, "password_env": "DB_PASSWORD"}
    [batch] = connect("gateway", home, Settings(sources={"gateway": table})).fetch(HourRange(at(0), at(60)))
    columns = ("provider", "cost", "cached_input_tokens", "handled_as")
    assert {row["request_id"]: [row[one] for one in columns] for row in rows_of(batch)} == {
        "hosted": ["anthropic", 99, 60, None],
        "timed-out": [None, None, None, "untimed"],
    }


def test_a_noisy_log_charges_the_gpu_to_its_one_user_and_the_fallback_to_its_caller(home, goodspend, tmp_path):
    ours = {"custom_llm_provider": "openai", "api_base": "http://llm.ml.svc.cluster.local:8000/v1"}
    theirs = {"model": "gpt-5-mini", "api_base": "https://api.openai.com/v1/", "spend": 0.5}
    log = [
        entry("ours", 0, 15, team_id="search", **ours),
        entry("fallback", 15, 45, team_id="support", **ours | theirs),
        entry("probe", 45, 46, team_id="litellm-internal-health-check", **ours),
        entry("rejected", 50, 50, team_id="coding", model="chat") | failure("", address=""),
        entry("timed-out", 55, 55, team_id="search") | failure("408", prompt_tokens=0),
    ]
    (file := tmp_path / "log.json").write_text(json.dumps(log, default=str))
    configure(home, '[models]\nchat = "prod/ml/llm"')
    load(home, allocations=[pod(cost=4)])
    goodspend("load", "requests", file)
    assert costs(home, "cluster", "team", "state") == {
        ("prod", "search", "serving"): 1,
        ("prod", "search", "standby"): 3,
        ("api:openai", "support", "api"): 0.5,
    }
    assert "untimed_requests" in [row["code"] for row in goodspend.json("check")]


@pytest.mark.parametrize("noon", ["2026-11-02 12:00:00", "02.11.2026 12:00:00", "2026/11/02 12:00:00"])
def test_a_log_stays_in_utc_when_a_spreadsheet_rewrites_its_dates(tmp_path, noon):
    (file := tmp_path / "log.csv").write_text(f"request_id,startTime,endTime,model,spend\nr,{noon},{noon},llama,0")
    [row] = rows_of(read_file(file, "requests", Settings(timezone="Asia/Tokyo")))
    assert row["start"] == at()
