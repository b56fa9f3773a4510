"""llama.cpp behind LiteLLM, scraped by Prometheus. Only the bill is synthetic: the pod costs 1 a second."""

import json
import time
from collections import defaultdict
from contextlib import ExitStack
from datetime import UTC, timedelta
from types import SimpleNamespace

import pytest
import requests

from ingest.files.reading import rows_of
from ingest.intake import read_file
from ingest.remote.source import HourRange
from ingest.sources import litellm
from models.core import days
from models.core.home import Home
from models.core.settings import Settings
from tests.real_parts import programs
from tests.real_parts.traffic import Caller
from tests.support.build import configure
from tests.support.cli import Goodspend
from tests.support.opencost_server import container, stamp
from tests.support.postgres_server import PASSWORD, postgres_server
from tests.traces.spans import derived

MODELS = {"tiny": "prod/ml/llm", programs.HOSTED_MODEL: "external"}
SETTINGS = "[models]\n" + "".join(f'"{model}" = "{target}"\n' for model, target in MODELS.items())
TEAMS = {"answers": "search", "replies": "support"}


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    programs.skip_unless_installed()
    with programs.engine(tmp_path_factory.mktemp("engine")) as url:
        yield url


@pytest.fixture(scope="module")
def run(engine, tmp_path_factory):
    """Two teams' traffic with pauses around it, and Prometheus still up."""
    folder = tmp_path_factory.mktemp("run")
    with ExitStack() as stack:
        with programs.gateway(folder, engine, LITELLM_OTEL_V2="true") as gateway:
            caller = Caller(gateway, folder)
            caller.oddities()  # LiteLLM is slow the first time that it does anything
            caller.forget()
            prometheus = stack.enter_context(programs.prometheus(folder, engine))
            before, began = counters(prometheus, days.now()), days.now().replace(microsecond=0)
            for service, team in TEAMS.items():
                time.sleep(3)
                caller.work(team, service, seconds=5)
            caller.oddities()
            log = caller.logged()
            time.sleep(3)
            ended = days.now().replace(microsecond=0)
            after = counters(prometheus, days.now())
            wait_for_spans(folder, log)
        counted = {name: after[name] - before[name] for name in after}
        yield SimpleNamespace(
            folder=folder, prometheus=prometheus, life=(began, ended), log=log, counted=counted, answers=caller.answers
        )


def counters(prometheus, since):
    """The engine's token counters, from a scrape made after a time."""
    names = {"input_tokens": "llamacpp:prompt_tokens_total", "output_tokens": "llamacpp:tokens_predicted_total"}

    def newest(name):
        answer = requests.get(f"{prometheus}/api/v1/query", {"query": f"{name}[10m]"}, timeout=60).json()
        return next((series["values"][-1] for series in answer["data"]["result"]), (0, 0))

    programs.wait_until(lambda: newest(names["input_tokens"])[0] > since.replace(tzinfo=UTC).timestamp(), "a scrape")
    return {ours: int(newest(name)[1]) for ours, name in names.items()}


def wait_for_spans(folder, log):
    """Until the last call's span is there, and the file has stopped growing."""
    file = folder / "spans.jsonl"

    def is_complete():
        text = file.read_text() if file.exists() else ""
        time.sleep(1)
        return log[-1]["id"] in text and text == file.read_text()

    programs.wait_until(is_complete, "LiteLLM's spans")


def read(file):
    batch = read_file(file, "requests", Settings(models=MODELS))
    if not batch.holds_spans:
        return rows_of(batch)
    return [defaultdict(lambda: None, row) for row in derived(Home(file.parent / "traced"), batches=[batch])]


def on_the_engine(log):
    return [one for one in log if one["model"].endswith("tiny") and one["status"] == "success" and not one["cache_hit"]]


def billed_home(run, folder, sources):
    """A home with the pod's bill, on a day when its hours are over."""
    began, ended = run.life
    steps = []
    for hour in HourRange.around(began, ended).hours:
        start, end = max(began, hour.start), min(ended, hour.end)
        row = container(start, cost=(end - start).total_seconds(), end=end)
        steps.append({row["name"]: row | {"window": {"start": stamp(hour.start), "end": stamp(hour.end)}}})
    (folder / "bill.json").write_text(json.dumps({"code": 200, "data": steps}))
    goodspend = Goodspend(Home(folder / "home"))
    configure(goodspend.home, SETTINGS + sources)
    goodspend("load", "allocations", folder / "bill.json")
    return goodspend


@pytest.fixture
def later(run, monkeypatch):
    monkeypatch.setattr("models.core.days.now", lambda: run.life[1] + timedelta(hours=2))


def test_the_real_data_goes_all_the_way_to_a_chargeback(run, later, tmp_path):
    goodspend = billed_home(run, tmp_path, f'[prometheus]\nurl = "{run.prometheus}"\ncluster = "prod"\n')
    (began, ended), served = run.life, on_the_engine(run.log)
    bill, period = (ended - began).total_seconds(), ("--from", began.date(), "--to", ended.date())

    def ledger(*columns):
        rows = goodspend.json("report", "ledger", "--by", ",".join(columns))
        return {tuple(row[column] for column in columns): row["cost"] for row in rows}

    assert "llama" in goodspend("init").out
    goodspend("pull", "--from", began.date())
    [gauged] = goodspend.json("report", "serving")
    logged = {"input_tokens": "prompt_tokens", "output_tokens": "completion_tokens"}
    logged = {ours: sum(one[theirs] for one in served) for ours, theirs in logged.items()}
    assert logged == run.counted == {name: gauged[name] for name in logged}
    by_gauge = ledger("evidence", "state")["metrics", "serving"]

    goodspend("load", "requests", run.folder / "payloads.jsonl", *period)
    by_log = ledger("evidence", "state")["requests", "serving"]
    teams = [one for one in served if one["model_group"]]  # a health check is nobody's
    seconds = dict.fromkeys(TEAMS.values(), 0.0)
    for one in teams:
        seconds[one["metadata"]["user_api_key_team_alias"]] += one["endTime"] - one["startTime"]
    assert by_log == pytest.approx(sum(seconds.values()), abs=0.001)
    assert abs(by_gauge - by_log) <= gauged["busy_share_margin"] * bill < by_log
    [serving] = [row for row in goodspend.json("report", "serving") if row["workload"] == "prod/ml/llm"]
    assert serving["requests"] == len(teams)

    # Standby is divided by use, so each team pays its share of the seconds. A run across midnight has two days' shares.
    paid, [fallback] = ledger("cluster", "team"), [one for one in run.log if one["model_group"] == "hosted"]
    assert paid.pop(("api:anthropic", "support")) == pytest.approx(fallback["response_cost"])
    assert sum(paid.values()) == pytest.approx(bill)
    if began.date() == ended.date():
        assert paid == pytest.approx({("prod", team): bill * own / by_log for team, own in seconds.items()}, abs=0.01)

    verdicts = [
        {"service": one["service"], "task_id": one["task_id"], "finished_at": one["created"]}
        | {"verdict": "pass" if one["choices"][0]["message"]["content"] else "fail"}
        for one in run.answers
    ]
    (tmp_path / "outcomes.json").write_text(json.dumps(verdicts))
    goodspend("load", "outcomes", tmp_path / "outcomes.json", *period)
    outcomes, costs = {row["service"]: row for row in goodspend.json("report", "outcomes")}, ledger("service")
    for service in TEAMS:
        tasks = sum(one["service"] == service for one in run.answers)
        assert outcomes[service]["verified"] == tasks
        assert outcomes[service]["cost_per_verified"] == pytest.approx(costs[service,] / tasks)

    months = {f"{moment:%Y-%m}" for moment in run.life}
    charged = [row for month in months for row in goodspend.json("chargeback", month)]
    for team in TEAMS.values():
        total = sum(row["total"] for row in charged if row["team"] == team)
        assert total == pytest.approx(paid["prod", team], abs=0.03)
    assert not {"coding", "litellm-internal-health-check"} & {row["team"] for row in charged}


def essentials(rows):
    columns = ("model", "team", "provider", "cost", "handled_as", "input_tokens", "output_tokens")
    answered = (row for row in rows if row["handled_as"] not in ("rejected", "cache_hit", "untimed"))
    return {row["request_id"]: [row[one] for one in columns] for row in answered if row["output_tokens"]}


def test_the_log_the_spend_table_and_the_spans_tell_one_story(run):
    logged = read(run.folder / "payloads.jsonl")
    odd = [(row["handled_as"], row["provider"], row["team"], bool(row["ttft_ms"])) for row in logged[-7:]]
    assert sorted(odd, key=str) == sorted(
        [
            (None, None, "search", False),
            ("cache_hit", None, "search", False),
            (None, None, "search", True),
            ("rejected", None, "support", False),
            (None, "anthropic", "support", False),
            ("rejected", None, "coding", False),
            ("health_check", None, None, False),
        ],
        key=str,
    )
    table = read(run.folder / "spend_logs.jsonl")
    assert essentials(table) == essentials(logged) and not any(row["session_id"] for row in table)
    traced = [row for row in read(run.folder / "spans.jsonl") if row["start"] >= run.life[0] + timedelta(seconds=1)]
    assert essentials(traced) == essentials(logged) and not any(row["pod"] for row in traced)


def test_the_spans_of_litellms_first_dialect_and_a_time_out(engine, run, tmp_path):
    with programs.gateway(tmp_path, engine, USE_OTEL_LITELLM_REQUEST_SPAN="true") as gateway:
        caller = Caller(gateway, tmp_path)
        caller.oddities()
        assert caller.ask("search", max_tokens=4000, timeout=0.2).status_code == 408
        wait_for_spans(tmp_path, caller.logged())
    logged, traced = read(tmp_path / "payloads.jsonl"), read(tmp_path / "spans.jsonl")
    assert essentials(traced) == essentials(logged) and not any(row["pod"] for row in traced)
    for rows in (logged, traced):
        [timed_out] = [row for row in rows if row["request_id"] == logged[-1]["request_id"]]
        assert timed_out["handled_as"] is None and timed_out["end"] - timed_out["start"] >= timedelta(seconds=0.2)


def test_pulls_from_litellms_tables_and_its_api_store_what_it_logged(run, later, tmp_path, monkeypatch):
    monkeypatch.setenv("PASSWORD", PASSWORD)
    monkeypatch.setattr("ingest.sources.litellm.api.PAGE_SIZE", 2)
    hours = HourRange.around(*run.life)
    with postgres_server() as database, programs.spend_api(run.folder, database.replace("@", f":{PASSWORD}@")) as api:
        for table in ({"url": database, "password_env": "PASSWORD"}, {"url": api}):
            settings = Settings(models=MODELS, sources={"gateway": {"type": "litellm"} | table})
            source = litellm.connect("gateway", Home(tmp_path), settings)
            rows = [row for batch in source.fetch(hours) for row in rows_of(batch)]
            assert len(rows) == sum(one["status"] == "success" for one in run.log)
            assert essentials(rows) == essentials(read(run.folder / "payloads.jsonl"))
            assert source.probe()[0].status == "found"


def test_litellms_own_price_file_gives_the_price_that_it_charged(run):
    [file] = programs.TOOLS.glob("litellm/lib/*/site-packages/litellm/model_prices_and_context_window_backup.json")
    rows = rows_of(read_file(file, "rates", Settings()))
    rates = {row["model"]: row for row in rows if not (row["service_tier"] or row["above_input_tokens"])}
    rate, [call] = rates[programs.HOSTED_MODEL], [one for one in run.log if one["model_group"] == "hosted"]
    millionths = (
        call["prompt_tokens"] * rate["input_per_million"] + call["completion_tokens"] * rate["output_per_million"]
    )
    assert len(rates) > 1000 and float(millionths) / 1e6 == pytest.approx(call["response_cost"])
