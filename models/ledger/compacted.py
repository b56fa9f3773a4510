"""How a compacted day is built. Its requests and samples are gone, so the files of `kept/` stand in for the steps
that read them, and everything from the shares of each window on is worked out as for any other day.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from models.core import sql
from models.ledger.reading import tables_read_by
from models.ledger.steps import Step, read_step, steps

_DETAIL = {"raw.requests", "raw.request_targets", "raw.metrics"}
_RESTORED = {"watched", "pod_shares", "api_calls"}
"""The steps that come out whole from the stand-ins."""


@cache
def stand_ins() -> dict[str, Step]:
    found = (read_step("kept", name, sql.text(name)) for name in sql.names_in("ledger/kept"))
    return {step.table: step for step in found}


@cache
def kept_tables(stage: str) -> frozenset[str]:
    """The summaries that need more of the requests than their shares, and so are kept as files."""
    lost = set(_DETAIL)
    for step in steps(stage):
        if step.table not in _RESTORED and lost & tables_read_by(step.select):
            lost.add(step.table)
    return frozenset(step.table for step in steps(stage) if step.grain and step.table in lost)


@cache
def steps_when_compacted(stage: str) -> list[Step]:
    own = {step.table: step for step in steps(stage)}
    own |= {name: replace(own[name], select="") for name in kept_tables(stage)}
    moves = ["moved_workloads", "moved_payers"] if "billed" in own else []
    return _leading_to([*moves, *(name for name, step in own.items() if step.grain)], own | stand_ins())


def steps_to_keep(*tables: str) -> list[Step]:
    """Those that make the given tables from the requests, while they are still there."""
    return _leading_to(tables, stand_ins() | {step.table: step for step in steps("ledger")})


def _leading_to(tables: Iterable[str], known: dict[str, Step]) -> list[Step]:
    ordered: dict[str, Step] = {}

    def add(name: str) -> None:
        if name not in ordered:
            for read in sorted(tables_read_by(known[name].select) & known.keys()):
                add(read)
            ordered[name] = known[name]

    for table in tables:
        add(table)
    return list(ordered.values())
