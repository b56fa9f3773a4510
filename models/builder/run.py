"""Runs one stage of a build, over the days on which it is stale."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

from models.builder import compacted, staleness
from models.builder.batching import run_batches
from models.builder.draft import Draft
from models.core import sql
from models.core.days import DAY, LOOKBACK, TASK_REST, days_between, start_of
from models.core.home import Progress
from models.core.settings import Settings
from models.core.sql.parameters import set_variables
from models.ledger.recipes import recipes
from models.ledger.stages import BILL, CHARGES, COVERAGE, LEDGER, LISTENING, OUTCOMES, TASKS, USAGE, Stage
from models.ledger.steps import steps
from models.published.manifest import Manifest
from models.warehouse import compactions

_NO_DAY = date(1970, 1, 2)
"""Built when there is no data, so that every table has its columns."""


@dataclass
class Build:
    progress: Progress
    draft: Draft
    is_committed: bool
    """False in a dry run, whose rows no other connection can see."""
    only: set[date] | None = None
    """Where set, the ledger is built for these days alone."""

    def ledger(self) -> set[date]:
        """Returns the days on which the time that is billed may have changed."""
        billed = self.by_day(BILL)
        covered = self._update_coverage(named=self.by_day(LISTENING))
        used = self.by_day(USAGE, also=set(covered))
        built = self.by_day(LEDGER, also=billed | used)
        if built and (outdated := self._outdated_prewarm_days(built)):
            built |= self.by_day(LEDGER, also=outdated)
        self.by_day(CHARGES, also=built)
        # A hosted API's coverage bills a day, even one with no lines.
        return billed | {day for day, is_of_api in covered.items() if is_of_api}

    def outcomes(self, billed: set[date], before: Manifest) -> None:
        """A task counts if it finished in a billed window, and its requests may lie on any day."""

        def changed(table: str) -> set[date]:
            files = before.tables.get(table, {}).items() ^ self.draft.manifest.tables[table].items()
            return {date.fromisoformat(key[:10]) for key, _ in files}

        def linked(query: str, days: set[date]) -> set[date]:
            if not (days and "outcome_edges" in before.tables):
                return set()
            return {day for (day,) in self.draft.execute(sql.text(f"builder/{query}"), days=sorted(days)).fetchall()}

        worked = changed("task_requests")
        self.by_day(OUTCOMES, also=billed | linked("days_of_branches", worked))
        finished = changed("task_results")
        stale = changed("ledger") | with_following(worked, TASK_REST) | finished | linked("days_of_tasks", finished)
        self.by_day(TASKS, also=stale)

    @contextmanager
    def under(self, settings: Settings, statement_id: int, days: set[date]) -> Iterator["Build"]:
        """This finished build under a closed month's settings, for some days, in a draft that is never published."""
        draft = self.draft.under(settings, statement_id)
        draft.manifest.revision = sql.rows(draft.con, "builder/about")[0]["revision"]
        set_variables(draft.con, settings)
        try:
            yield Build(self.progress, draft, self.is_committed, days)
        finally:
            set_variables(draft.con, self.draft.settings)

    def by_day(self, stage: Stage, also: set[date] | None = None) -> set[date]:
        """Builds a stage's stale days, and returns them."""
        draft = self.draft
        con, settings = draft.con, draft.settings
        is_new = self._reset_if_changed(stage)
        if not (is_new or also or self._changed_kinds.intersection(stage.kinds)):
            return set()
        rows = staleness.rows_by_day(con, stage, settings)
        if is_new:
            days, emptied = set(rows), set()
        else:
            changed = staleness.changed_days(con, stage, settings, draft.manifest.revision)
            days = changed | (also or set())
            emptied = (days if stage in (CHARGES, TASKS) else changed) - rows.keys()
            draft.files.drop_days(stage, emptied)
        if stage is LEDGER:
            days = with_following(days, LOOKBACK)
        if stage in (USAGE, LEDGER, CHARGES) and self.only is not None:
            # A pre-warm on the last day may be claimed on a later one.
            days &= with_following(self.only, LOOKBACK) if stage is USAGE else self.only
        days &= rows.keys()

        first_live_day = compactions.horizon(con)[0] if stage in (*compacted.KEPT_STAGES, LEDGER) else date.min
        if is_new and (not days or first_live_day > date.min):
            list(run_batches(draft, stage, [[_NO_DAY]], in_parallel=False))

        # A day that is larger than a batch keeps every core busy, and needs the memory to itself.
        in_parallel = self.is_committed and all(rows[day] <= staleness.BATCH_ROWS for day in days)
        batches = list(staleness.batches(days, rows, first_live_day))
        task, done = f"Building the {stage.name}", 0
        self.progress(task, done, len(days))
        for batch in run_batches(draft, stage, batches, in_parallel, first_live_day):
            done += len(batch)
            self.progress(task, done, len(days))
        return days | emptied

    def whole(self, stage: Stage) -> None:
        self._reset_if_changed(stage)
        for step in steps(stage.name):
            self.draft.run(step)
            self.draft.publish(step, [])

    @cached_property
    def _changed_kinds(self) -> set[str]:
        found = sql.rows(self.draft.con, "builder/changed_kinds", revision=self.draft.manifest.revision)
        return {row["kind"] for row in found}

    def _update_coverage(self, named: set[date]) -> dict[date, bool]:
        """Rebuilds coverage. Returns the days on which it changed, and whether a hosted API's did."""
        draft = self.draft
        had_coverage = draft.manifest.recipes.get(COVERAGE.name) == recipes(draft.settings)[COVERAGE.name]
        if had_coverage and not (named or self._changed_kinds.intersection(COVERAGE.kinds)):
            return {}
        if had_coverage:
            draft.execute("create or replace temp table coverage_before as from published_coverage")
        self.whole(COVERAGE)
        changed = sql.fetch(draft.execute(sql.text("builder/changed_coverage"))) if had_coverage else []
        return {row["day"]: row["is_of_api"] for row in changed}

    def _outdated_prewarm_days(self, built: set[date]) -> set[date]:
        """A pre-warm that crosses midnight may find its pod, or its verdict, on a later day."""
        starts = [start_of(day, self.draft.settings.zone) for day in built if day - DAY not in built]
        found = self.draft.execute(sql.text("builder/outdated_prewarm_days"), days=sorted(built), starts=starts)
        return {day for (day,) in found.fetchall()}

    def _reset_if_changed(self, stage: Stage) -> bool:
        """Drops the stage's tables if they were built from other SQL or settings, and says whether."""
        manifest, recipe = self.draft.manifest, recipes(self.draft.settings)[stage.name]
        if manifest.recipes.get(stage.name) == recipe:
            return False
        for step in steps(stage.name):
            if step.grain:
                self.draft.files.drop(step.table)
        manifest.recipes[stage.name] = recipe
        return True


def with_following(days: set[date], length: timedelta) -> set[date]:
    return {later for day in days for later in days_between(day, day + length)}
