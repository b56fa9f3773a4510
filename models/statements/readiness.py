"""Checks whether a month's data is complete enough to close."""

from datetime import datetime
from decimal import Decimal
from typing import NamedTuple, TypedDict

from models.core.days import now
from models.core.errors import Message, Setting
from models.core.names import some_of
from models.published.snapshot import Snapshot
from models.reports.findings import Finding, findings
from models.statements import months
from models.statements.reading import bounds_of, statement_of
from models.statements.rounding import to_cents, total_of
from models.statements.statement import BridgeRow, Statement

READY, REVIEW, BLOCKS = "ready", "review", "blocks"


class Check(NamedTuple):
    check: str
    result: str
    """`blocks` stops a close unless it is forced; `review` does not."""
    amount: Decimal | None
    detail: str


class BilledHours(TypedDict):
    cluster: str
    hours_billed: float
    hours_expected: float
    gap_start: datetime | None
    gap_end: datetime | None


class _DoubtfulSpend(TypedDict):
    unmeasured: Decimal | None
    unowned: Decimal | None
    unmeasured_in: list[str] | None
    unowned_in: list[str] | None


def blockers(snapshot: Snapshot, month: str) -> list[str]:
    checks = (_finished(snapshot, month), _billed(snapshot, month))
    return [check.detail for check in checks if check.result == BLOCKS]


def checklist(snapshot: Snapshot, month: str) -> list[Check]:
    statement = statement_of(snapshot, month)
    [issues] = snapshot.read_exact(_DoubtfulSpend, "statements/doubtful_spend", months.period(month))
    return [
        _finished(snapshot, month),
        _billed(snapshot, month),
        _invoiced(statement.bridge, snapshot.settings.finance.invoice_tolerance),
        _spend("Measured", issues["unmeasured"], issues["unmeasured_in"], "GPU pods lack telemetry"),
        _spend("Owners", issues["unowned"], issues["unowned_in"], "pods lack a team label"),
        _cost_centers(statement),
        _findings(findings(snapshot, months.period(month))),
    ]


def billed_hours(snapshot: Snapshot, month: str) -> list[BilledHours]:
    """One row per cluster: hours billed, hours in the month, and the gaps."""
    start, end = bounds_of(snapshot, month)
    since, _ = bounds_of(snapshot, months.before(month))
    return snapshot.read(BilledHours, "statements/billed_hours", start=start, end=end, since=since)


def billed_share(snapshot: Snapshot, month: str) -> float:
    """The billed share of all the clusters' hours in the month."""
    clusters = billed_hours(snapshot, month)
    expected = sum(row["hours_expected"] for row in clusters)
    if not clusters:
        return float(_has_only_apis(snapshot, month))
    return float(sum(row["hours_billed"] for row in clusters) / expected)


def _has_only_apis(snapshot: Snapshot, month: str) -> bool:
    return snapshot.column(bool, "statements/has_only_apis", months.period(month), first=months.first_day(month))[0]


def _finished(snapshot: Snapshot, month: str) -> Check:
    settings = snapshot.settings
    if now() >= bounds_of(snapshot, month)[1]:
        return Check("Month over", READY, None, f"It ended on {months.last_day(month)}.")
    detail = f"The month is unfinished: it runs to the end of {months.last_day(month)}, {settings.timezone}."
    return Check("Month over", BLOCKS, None, detail)


def _billed(snapshot: Snapshot, month: str) -> Check:
    clusters = billed_hours(snapshot, month)
    if not clusters and _has_only_apis(snapshot, month):
        return Check("Hours billed", READY, None, "The month has only hosted APIs, which have no unbilled hours.")
    if not clusters:
        return Check("Hours billed", BLOCKS, None, "Every hour is unbilled: the month has no allocations.")
    short = [
        f"Cluster {row['cluster']} has unbilled hours: {row['hours_billed']:g} of {row['hours_expected']:g} "
        f"are billed, and the first gap runs from {row['gap_start']:%Y-%m-%d %H:%M} "
        f"to {row['gap_end']:%Y-%m-%d %H:%M} UTC."
        for row in clusters
        if row["gap_start"]
    ]
    end = bounds_of(snapshot, month)[1]
    if any(row["gap_end"] == end for row in clusters):
        short.append(
            Message(Setting("clusters.NAME", "If a cluster was shut down or renamed, set its retired_on <how>."))
        )
    hours = f"{max(row['hours_expected'] for row in clusters):g}"
    whole = f"{hours} of {hours} hours in {some_of([row['cluster'] for row in clusters])}."
    return Check("Hours billed", BLOCKS if short else READY, None, Message(*short) or whole)


def _invoiced(bridge: list[BridgeRow], tolerance: float) -> Check:
    missing = [row for row in bridge if row["invoiced"] is None]
    out_of_tolerance = [row for row in bridge if abs(row["adjustment"]) > abs(row["ledger"]) * Decimal(str(tolerance))]
    issues = [
        f"{words} {some_of([row['cluster'] for row in rows])}."
        for rows, words in (
            (missing, "No invoice is loaded for"),
            (out_of_tolerance, f"The invoices are more than {tolerance:.0%} from the ledger for"),
        )
        if rows
    ]
    if not issues:
        return Check("Invoices", READY, None, "The statement equals the invoices." if bridge else "None due.")
    at_stake = total_of([*(row["ledger"] for row in missing), *(abs(row["adjustment"]) for row in out_of_tolerance)])
    return Check("Invoices", REVIEW, at_stake, " ".join(issues))


def _spend(name: str, cost: Decimal | None, workloads: list[str] | None, problem: str) -> Check:
    if not cost or not workloads:
        return Check(name, READY, None, f"No {problem}.")
    return Check(name, REVIEW, to_cents(cost), f"Some {problem}: {some_of(workloads)}.")


def _cost_centers(statement: Statement) -> Check:
    missing = [row for row in statement.by_team() if row["total"] and not row["cost_center"]]
    if not missing:
        return Check("Cost centres", READY, None, "Every team that is charged has one.")
    detail = Message(Setting("teams.NAME", f"Set cost_center <how> for {some_of([row['team'] for row in missing])}."))
    return Check("Cost centres", REVIEW, total_of(row["total"] for row in missing), detail)


def _findings(found: list[Finding]) -> Check:
    codes = [row["code"].replace("_", " ") for row in found if row["severity"] != "info"]
    if not codes:
        return Check("Findings", READY, None, "No warnings or errors.")
    return Check("Findings", REVIEW, None, f"{len(codes)} open: {some_of(codes)}.")
