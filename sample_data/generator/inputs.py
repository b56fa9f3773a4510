"""Tells every story, and writes the files that a real company would have had."""

import json
from collections.abc import Iterator
from datetime import date
from importlib.resources import files
from pathlib import Path

import duckdb
import pandas as pd
import pyarrow as pa

from models.core.sql import Connection, literal
from sample_data.generator import agents, background, bill, graded, opencost, owned, paperwork, services, traces
from sample_data.generator.period import Period
from sample_data.generator.shared_pool import shared_pool
from sample_data.generator.world import World, numbered

STORIES = (
    agents.support_agent,
    agents.prewarmed_pool,
    agents.contract_review,
    shared_pool,
    services.summaries,
    services.document_extraction,
    services.search_answers,
    services.translation,
    services.forgotten_model,
    background.training,
    background.nightly_jobs,
    background.unlabelled_pod,
    background.cluster_pods,
    services.ticket_triage,
    owned.code_review,
    owned.research_agent,
    owned.prefill_and_decode,
    owned.shared_card,
    graded.judged_answers,
    graded.coding_agent,
)
_TIMES = {"start", "end", "time", "finished_at", "earliest_start", "deadline", "tested_at"}


def settings() -> str:
    return (files(__package__) / "goodspend.toml").read_text(encoding="utf-8")


def write_inputs(folder: Path, today: date, kept_back: Path) -> Iterator[tuple[str, Path]]:
    """Yields each file to load, with its kind, once it is written. The newest support verdicts go to `kept_back`."""
    world = World(period := Period(today))
    for story in STORIES:
        story(world)
    pods, nodes = bill.pod_hours(world), bill.node_hours(world)
    folder.mkdir(parents=True, exist_ok=True)
    with _writer(period) as con:
        for kind, response in (
            ("allocations", opencost.allocations(con, pods, bill.idle_hours(nodes, pods))),
            ("assets", opencost.assets(period)),
        ):
            (file := folder / f"synthetic-{kind}.json").write_text(response, encoding="utf-8")
            yield kind, file
        for name, (kind, rows) in (tables := _tables(world, nodes)).items():
            yield kind, _write(con, rows, folder / f"synthetic-{name}")
        spans = traces.otlp_lines(period, tables["requests.csv"][1], tables["hosted-calls.csv"][1])
        (file := folder / "synthetic-traces.jsonl").write_text("".join(spans), encoding="utf-8")
        yield "requests", file
        export = json.dumps(graded.pull_requests(period, world.table("pull_requests")))
        (file := folder / "synthetic-pull-requests.json").write_text(export, encoding="utf-8")
        yield "outcomes", file
        _write(con, world.table("reviews"), kept_back)


def _tables(world: World, nodes: pd.DataFrame) -> dict[str, tuple[str, pd.DataFrame]]:
    period = world.period
    return {
        "requests.csv": ("requests", _identified(world.table("requests"), "request_id", "req-")),
        "gateway-log.csv": (
            "requests",
            _identified(world.table("gateway"), "request_id", "call-").drop(columns="pod"),
        ),
        "hosted-calls.csv": ("requests", _identified(world.table("hosted"), "request_id", "api-")),
        "rates.csv": ("rates", paperwork.rates(period)),
        "tariffs.csv": ("tariffs", paperwork.tariffs(period)),
        "reservations.csv": ("reservations", paperwork.reservations(period)),
        "metrics.csv": ("metrics", world.table("metrics")),
        "holds.csv": ("holds", _identified(world.table("holds"), "hold_id", "hold-")),
        "outcomes.csv": ("outcomes", world.table("outcomes")),
        "invoices.csv": ("invoices", paperwork.invoices(period, nodes, world.table("hosted"))),
        "jobs.csv": ("jobs", world.table("jobs")),
        "loadtests.csv": ("loadtests", paperwork.load_tests(world)),
        "changes.csv": ("changes", world.table("changes")),
    }


def _identified(rows: pd.DataFrame, column: str, prefix: str) -> pd.DataFrame:
    rows = rows.sort_values("start", kind="stable", ignore_index=True)
    rows.insert(0, column, numbered(prefix, len(rows)))
    return rows


def _writer(period: Period) -> Connection:
    """On one thread, so that the same rows always come in the same order."""
    con = duckdb.connect(config={"threads": 1})
    moment = f"epoch_ms(epoch_ms(date '{period.first_day}') + round(seconds * 1000)::bigint)"
    con.execute(f"""
        set enable_progress_bar = false;
        create macro stamp(seconds) as strftime({moment}, '%Y-%m-%dT%H:%M:%SZ');
        create macro fine_stamp(seconds) as strftime({moment}, '%Y-%m-%d %H:%M:%S.%gZ')""")
    return con


def _write(con: Connection, rows: pd.DataFrame, file: Path) -> Path:
    con.register("rows", pa.Table.from_pandas(rows, preserve_index=False))
    cells = ", ".join(f'fine_stamp("{name}") as "{name}"' if name in _TIMES else f'"{name}"' for name in rows)
    con.execute(f"copy (select {cells} from rows) to {literal(file)}")
    return file
