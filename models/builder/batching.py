"""Runs a stage's steps over batches of days, two batches at a time where that is safe and pays."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import date
from threading import Event

from models.builder import staleness
from models.builder.draft import Draft
from models.builder.kept import run_compacted
from models.core import sql
from models.core.errors import Refused
from models.ledger.compacted import steps_when_compacted
from models.ledger.stages import LEDGER, Stage
from models.ledger.steps import published_read_by, steps

_Kept = dict[str, Event]
"""By table, whether a batch has published its rows."""


def run_batches(
    draft: Draft, stage: Stage, batches: list[list[date]], in_parallel: bool, first_live_day: date = date.min
) -> Iterator[list[date]]:
    """Yields each batch when it is done. Many steps are too small to keep two cores busy by themselves."""
    kept = [{step.table: Event() for step in steps(stage.name)} for _ in batches]

    def run(number: int, own: Draft) -> list[date]:
        try:
            _run_steps(own, stage, batches[number], kept[number], kept[:number], batches[number][0] < first_live_day)
        finally:
            for event in kept[number].values():  # a batch that fails must not leave the next one waiting
                event.set()
        return batches[number]

    def run_alongside(number: int) -> list[date]:
        own = draft.alongside()
        with closing(own.con):
            return run(number, own)

    if in_parallel and len(batches) > 1:
        with _core_set_aside(draft.con), ThreadPoolExecutor(2) as pool:
            yield from pool.map(run_alongside, range(len(batches)))
    else:
        yield from (run(number, draft) for number in range(len(batches)))
    draft.finish_stage()


@contextmanager
def _core_set_aside(con: sql.Connection) -> Iterator[None]:
    """DuckDB counts one calling thread among its own. The second would compete with its workers for a core."""
    [(threads,)] = con.execute("select current_setting('threads')").fetchall()
    con.execute(f"set threads = {max(threads - 1, 1)}")
    try:
        yield
    finally:
        con.execute(f"set threads = {threads}")


def _run_steps(
    draft: Draft, stage: Stage, batch: list[date], kept: _Kept, earlier: list[_Kept], is_compacted: bool
) -> None:
    draft.focus(batch, *staleness.reach(draft.con, stage, draft.settings, *staleness.bounds(batch, draft.settings)))
    for step in steps_when_compacted(stage.name) if is_compacted else steps(stage.name):
        for table in published_read_by(step.select) & kept.keys():
            for other in earlier:
                other[table].wait()
        if is_compacted:
            run_compacted(draft, step, batch)
        else:
            draft.run(step)
        if step.grain:
            draft.keep(step, batch)
            kept[step.table].set()
    if stage is LEDGER:
        check_balance(draft)


def check_balance(draft: Draft) -> None:
    for window in sql.rows(draft.con, "builder/out_of_balance"):
        raise Refused(
            f"The ledger of cluster {window['cluster']} at {window['window_start']} UTC adds up to "
            f"{window['ledger_cost']}, and the bill to {window['cost']}. It was not published. "
            "This is a fault in Goodspend: please report it with the files that you loaded."
        )
