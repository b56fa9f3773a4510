"""Tells every story, and writes the files that a real company would have had."""

import json
from datetime import date
from importlib.resources import files
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow import csv

from sample_data.generator import agents, background, bill, opencost, owned, paperwork, services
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
)
_TIMES = {"start", "end", "time", "finished_at", "earliest_start", "deadline", "tested_at"}


def settings() -> str:
    return (files(__package__) / "goodspend.toml").read_text(encoding="utf-8")


def write_inputs(folder: Path, today: date, kept_back: Path) -> list[tuple[str, Path]]:
    """The kind and path of each file to load. The newest support verdicts go to `kept_back` instead."""
    world = World(period := Period(today))
    for story in STORIES:
        story(world)
    pods, nodes = bill.pod_hours(world), bill.node_hours(world)
    responses = {
        "allocations": opencost.allocations(period, pods, bill.idle_hours(nodes, pods)),
        "assets": opencost.assets(period),
    }
    tables = {
        "requests.csv": ("requests", _identified(world.table("requests"), "request_id", "req-")),
        "gateway-log.csv": (
            "requests",
            _identified(world.table("gateway"), "request_id", "call-").drop(columns="pod"),
        ),
        "hosted-calls.csv": ("requests", _identified(world.table("hosted"), "request_id", "api-")),
        "rates.csv": ("rates", paperwork.rates(period)),
        "metrics.csv": ("metrics", world.table("metrics")),
        "holds.csv": ("holds", _identified(world.table("holds"), "hold_id", "hold-")),
        "outcomes.csv": ("outcomes", world.table("outcomes")),
        "invoices.csv": ("invoices", paperwork.invoices(period, nodes, world.table("hosted"))),
        "jobs.csv": ("jobs", world.table("jobs")),
        "loadtests.csv": ("loadtests", paperwork.load_tests(world)),
        "changes.csv": ("changes", world.table("changes")),
    }

    folder.mkdir(parents=True, exist_ok=True)
    written = []
    for kind, response in responses.items():
        written.append((kind, folder / f"synthetic-{kind}.json"))
        written[-1][1].write_text(json.dumps(response, separators=(",", ":")), encoding="utf-8")
    for name, (kind, rows) in tables.items():
        written.append((kind, folder / f"synthetic-{name}"))
        _write(period, rows, written[-1][1])
    _write(period, world.table("reviews"), kept_back)
    return written


def _identified(rows: pd.DataFrame, column: str, prefix: str) -> pd.DataFrame:
    rows = rows.sort_values("start", kind="stable", ignore_index=True)
    rows.insert(0, column, numbered(prefix, len(rows)))
    return rows


def _write(period: Period, rows: pd.DataFrame, file: Path) -> None:
    stamps = {name: pd.DatetimeIndex(period.stamps(rows[name]), tz="UTC") for name in _TIMES & {*rows.columns}}
    csv.write_csv(pa.Table.from_pandas(rows.assign(**stamps), preserve_index=False), file)
