"""Runs a stage's steps over batches of days, two batches at a time where that is safe."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import date

from models.builder import compacted, staleness, sweeps
from models.builder.draft import Draft
from models.core import sql
from models.core.errors import Refused
from models.ledger.stages import CHARGES, USAGE, Stage
from models.ledger.steps import published_read_by, steps


def run_batches(
    draft: Draft, stage: Stage, batches: list[list[date]], in_parallel: bool, first_live_day: date = date.min
) -> Iterator[list[date]]:
    """Yields each batch when it is done. Many steps are too small to keep two cores busy by themselves."""

    def run(batch: list[date], own: Draft) -> list[date]:
        _run_steps(own, stage, batch, batch[0] < first_live_day)
        return batch

    def run_in_thread(batch: list[date]) -> list[date]:
        own = draft.for_thread()
        with closing(own.con):
            return run(batch, own)

    if stage is USAGE:
        sweeps.prepare(draft)
    if in_parallel and len(batches) > 1 and not _reads_its_own_days(stage):
        with _one_thread_fewer(draft.con), ThreadPoolExecutor(2) as pool:
            yield from pool.map(run_in_thread, batches)
    else:
        yield from (run(batch, draft) for batch in batches)
    draft.finish_stage()


def _reads_its_own_days(stage: Stage) -> bool:
    own = {step.table for step in steps(stage.name) if step.grain} - {sweeps.SWEEPS}
    return any(own & published_read_by(step.select) for step in steps(stage.name))


@contextmanager
def _one_thread_fewer(con: sql.Connection) -> Iterator[None]:
    """DuckDB counts one calling thread among its own. The second would compete with its workers for a core."""
    [(threads,)] = con.execute("select current_setting('threads')").fetchall()
    con.execute(f"set threads = {max(threads - 1, 1)}")
    try:
        yield
    finally:
        con.execute(f"set threads = {threads}")


def _run_steps(draft: Draft, stage: Stage, batch: list[date], is_compacted: bool) -> None:
    draft.select_days(
        batch, *staleness.reach(draft.con, stage, draft.settings, *staleness.bounds(batch, draft.settings))
    )
    if is_compacted:
        compacted.build_month(draft, stage, batch)
        return
    for step in steps(stage.name):
        draft.run(sweeps.with_stored_rows(draft, step))
        if step.table == "outdated_windows" and not draft.has_no_rows(step.table):
            sweeps.forget(draft, batch)
            _run_steps(draft, stage, batch, is_compacted)
            return
        if step.grain:
            draft.publish(step, batch)
    if stage is CHARGES:
        check_balance(draft)


def check_balance(draft: Draft) -> None:
    for window in sql.fetch(draft.execute(sql.text("builder/out_of_balance"))):
        raise Refused(
            f"The ledger of cluster {window['cluster']} at {window['window_start']} UTC adds up to "
            f"{window['ledger_cost']}, and the bill to {window['cost']}. It was not published. "
            "This is a bug in Goodspend: please report it with the files that you loaded."
        )
