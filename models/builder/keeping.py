"""Stores what the requests and samples of some months showed, so that they can be dropped."""

from collections.abc import Iterator
from datetime import date

from models.builder import staleness
from models.builder.draft import Draft
from models.builder.kept import KEPT_STAGES
from models.builder.run import Build
from models.core import sql
from models.core.days import DAY, LOOKBACK, month_of
from models.core.settings import Settings
from models.ledger.compacted import kept_tables, steps_to_keep
from models.ledger.recipes import recipes
from models.ledger.stages import LEDGER
from models.statements import months
from models.warehouse.compactions import keep_file

_KEPT_IN = {"shown_windows": "raw.kept_windows", "api_calls": "raw.kept_api_calls"}


def keep(run: Build, since: date, until: date) -> None:
    """From one first of a month up to another. `run` is up to date."""
    draft = run.draft
    _keep_summaries(draft, since, until)
    for _ in _shown(run, since, until - DAY):
        _store(draft)
    # A closed month is worked out again under its own settings, which may have read the requests otherwise.
    for row in sql.rows(draft.con, "statements/in_force"):
        own = Settings.model_validate_json(row["settings"])
        first = max(since, months.first_day(row["month"]) - LOOKBACK)
        last = min(until - DAY, months.last_day(row["month"]))
        is_alike = recipes(own)[LEDGER.name] == draft.manifest.recipes[LEDGER.name]
        if first > last or is_alike or own.timezone != draft.settings.timezone:
            continue
        with run.under(own, row["id"], days=set()) as other:
            other.ledger()
            for batch in _shown(other, first, last):
                if other.draft.execute(sql.text("builder/kept_otherwise")).fetchall():
                    draft.con.execute(
                        "insert into raw.kept_variants values (?, ?, ?)", [row["id"], batch[0], batch[-1]]
                    )
                    _store(other.draft)


def _keep_summaries(draft: Draft, since: date, until: date) -> None:
    for table in (table for stage in KEPT_STAGES for table in kept_tables(stage.name)):
        for key, file in draft.manifest.tables.get(table, {}).items():
            if month_of(since) <= key[:7] < month_of(until):
                keep_file(draft.con, table, key, draft.files.root / file.path)


def _shown(run: Build, first: date, last: date) -> Iterator[list[date]]:
    """Makes the tables to be kept, for one batch of days after another."""
    draft = run.draft
    rows = staleness.rows_by_day(draft.con, LEDGER, draft.settings)
    batches = list(staleness.batches((day for day in rows if first <= day <= last), rows))
    for done, batch in enumerate(batches):
        run.progress("Keeping what the requests showed", done, len(batches))
        draft.focus(
            batch, *staleness.reach(draft.con, LEDGER, draft.settings, *staleness.bounds(batch, draft.settings))
        )
        for step in steps_to_keep(*_KEPT_IN):
            if step.stage == LEDGER.name:
                draft.run(step)
            else:
                draft.compute(step)
        yield batch
    run.progress("Keeping what the requests showed", len(batches), len(batches))
    draft.finish_stage()


def _store(draft: Draft) -> None:
    for table, kept in _KEPT_IN.items():
        draft.execute(f"insert into {kept} by name select $statement as statement_id, * from {table}")
