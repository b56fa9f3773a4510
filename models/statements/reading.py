"""A month's statement from a snapshot: as it was stored if closed, else from the ledger."""

from datetime import datetime
from decimal import Decimal
from itertools import groupby
from typing import TypedDict

from models.core.days import day_of, month_of, now
from models.core.errors import Command, Refused
from models.core.sql import Row
from models.published.snapshot import Snapshot
from models.reports.periods import billed_days
from models.reports.prices.unset import question, unset_prices
from models.statements import months
from models.statements.bridge import bridge_from_json, bridge_of
from models.statements.headings import HEADINGS
from models.statements.rounding import ZERO, apportion, total_of
from models.statements.statement import Closure, Line, Statement
from models.statements.terms import Terms, terms_of

_POSITIONS = {heading: position for position, heading in enumerate(HEADINGS)}


class Stored(TypedDict):
    """Only admins get the last three columns."""

    id: int
    month: str
    closed_at: datetime
    closed_by: str
    is_forced: bool
    digest: str
    terms: str
    reopened_at: datetime | None
    reopened_by: str | None
    settings: str | None
    bridge: str | None
    reopened_because: str | None


def stored_statements(snapshot: Snapshot) -> list[Stored]:
    return snapshot.read_exact(Stored, "statements/stored")


def bounds_of(snapshot: Snapshot, month: str) -> tuple[datetime, datetime]:
    """The UTC times between which the month's statement charges."""
    stored = sorted(stored_statements(snapshot), key=lambda row: row["id"])
    closed = {row["month"]: Terms.from_json(row["terms"]).zone for row in stored if row["reopened_at"] is None}
    return months.statement_bounds(month, snapshot.settings.zone, closed)


def statement_of(snapshot: Snapshot, month: str, number: int | None = None) -> Statement:
    """`number` picks an earlier statement of a month that was reopened."""
    stored = [row for row in stored_statements(snapshot) if row["month"] == month]
    for row in stored:
        if row["id"] == number or (number is None and row["reopened_at"] is None):
            return _stored(snapshot, row)
    if number is not None:
        raise Refused(f"{month} has no statement {number}.", Command("month statements", "List them <how>."))
    if unset := unset_prices(snapshot, months.period(month)):
        raise Refused(f"The statement of {month} needs a GPU price.", question(unset))
    lines = open_lines(snapshot, month)
    bridge = bridge_of(snapshot, month, lines) if snapshot.teams is None else []
    reservations = any(snapshot.column(bool, "statements/has_reservations", months.period(month)))
    # Every viewer gets the same columns, as they do once the month is closed.
    tariffs = any(snapshot.for_all_teams().column(bool, "statements/has_tariffs", months.period(month)))
    terms = terms_of(snapshot.settings, tariffs=tariffs, reservations=reservations)
    return Statement(month, terms, lines, bridge)


def known_months(snapshot: Snapshot) -> dict[str, bool]:
    """Whether each month with a bill, an invoice, a correction or a statement is closed; newest first."""
    return snapshot.lookup(str, bool, "statements/months")


def month_to_bill(snapshot: Snapshot) -> str | None:
    """The last month with a bill that is over, else the newest."""
    known, today = list(known_months(snapshot)), day_of(now(), snapshot.settings.zone)
    billed = latest_month(snapshot) or ""
    over = [month for month in known if month <= billed and months.last_day(month) < today]
    return next(iter(over or known), None)


def latest_month(snapshot: Snapshot) -> str | None:
    """The last month with a bill."""
    return max(map(month_of, billed_days(snapshot)), default=None)


def _stored(snapshot: Snapshot, row: Stored) -> Statement:
    lines = [Line(*line.values()) for line in snapshot.exact_rows("statements/stored_lines", id=row["id"])]
    closing = row["closed_at"], row["closed_by"], row["is_forced"], row["digest"]
    closure = Closure(row["id"], *closing, row["reopened_at"])
    bridge = bridge_from_json(row["bridge"] or "[]")
    return Statement(row["month"], Terms.from_json(row["terms"]), lines, bridge, closure)


def open_lines(snapshot: Snapshot, month: str) -> list[Line]:
    rows = snapshot.exact_rows("statements/open_lines", months.period(month), month=month)
    lines, departments = [], snapshot.settings.departments
    for key, group in groupby(rows, lambda row: row["team_key"]):
        own = sorted(group, key=lambda row: _POSITIONS[row["heading"]])
        team = snapshot.settings.team(key)
        account = team.gl_account or snapshot.settings.finance.expense_account
        for row, amount in zip(own, _in_cents(own), strict=True):
            accounts = {"cost_center": team.cost_center, "gl_account": account, "department": departments.get(key)}
            fields = {**row, **accounts, "amount": amount}
            if snapshot.teams is not None and row["unit"] == "Hours":  # divided among lines that a member cannot see
                fields["quantity"] = None
            lines.append(Line(*(fields[name] for name in Line._fields)))
    return lines


def _in_cents(rows: list[Row]) -> list[Decimal]:
    """Rounds one team's cells to its total, then each cell's lines to the cell. Corrections are in cents."""
    cells: dict[str, dict[int, Decimal]] = {}
    for position, row in enumerate(rows):
        cells.setdefault(row["heading"], {})[position] = row["cost"]
    corrections = cells.pop("correction", {})
    amounts = apportion(total_of(corrections.values()), corrections)
    sums = {heading: total_of(cells[heading].values()) for heading in sorted(cells)}
    for heading, cell in apportion(rows[0]["team_total"] or ZERO, sums).items():
        amounts |= apportion(cell, cells[heading])
    return [amounts[position] for position in range(len(rows))]
