"""A cloud bill in FOCUS 1.0 or later, as invoices: one a billing period, cluster and currency."""

from collections.abc import Iterator, Sequence

from ingest.files.table import header_key
from ingest.sources import InputFile, ReadOptions
from ingest.sources.focus.bill import COLUMNS, Bill
from models.core.errors import Flag, Message, Refused, Setting
from models.core.settings import Settings
from models.core.sql import Row
from models.statements.rounding import totals_by

KINDS = ("invoices",)
TITLE = "a FOCUS bill"
_CLUSTER_FIXES = Message(
    Setting("clusters.NAME", "Assign lines to clusters with `focus` <how>."),
    Flag("set cluster=NAME", "Or assign them all to one cluster <how>."),
    Flag("map cluster=COLUMN or --map cluster=Tags.KEY", "Or name the column or tag that holds it <how>."),
)


def recognises(file: InputFile) -> bool:
    return file.table is not None and {*map(header_key, COLUMNS.values())} <= {*map(header_key, file.table.headers)}


def records(file: InputFile, kind: str, options: ReadOptions, settings: Settings) -> Iterator[dict[str, object]]:
    sums = Bill(file, options, settings).sums()
    ours, others = [row for row in sums if row["cluster"]], [row for row in sums if not row["cluster"]]
    if others and not ours:
        raise Refused(
            f"{file.name} is {TITLE}, but none of its lines matches a cluster.",
            _CLUSTER_FIXES,
            "If it is a part of the bill that has no such lines, load the other parts without it.",
        )
    file.notes.append(f"taken for clusters: {_describe(ours)}.")
    if others:
        file.notes.append(Message(f"left out, as they match no cluster: {_describe(others)}.", _CLUSTER_FIXES))
    yield from ours


def _describe(sums: Sequence[Row]) -> str:
    totals = totals_by((row["currency"] or "", row["amount"]) for row in sums)
    money = " and ".join(f"{amount:,.2f} {currency}" for currency, amount in totals.items())
    return f"{money or 'nothing'} in {sum(row['lines'] for row in sums):,} lines"
