"""Each team's month so far, and where it is heading, against its budget."""

from datetime import date, datetime
from decimal import Decimal
from typing import TypedDict

from models.core.rows import part_of
from models.core.settings import name_key
from models.published.snapshot import Snapshot
from models.statements import months
from models.statements.reading import known_months, statement_of
from models.statements.rounding import ZERO, to_cents, total_of, totals_by
from models.statements.statement import Statement

METHOD = (
    "Forecast: the cost so far, plus the month's unbilled hours at the team's average cost per billed hour "
    "over the last 7 days. It needs 24 billed hours. A finished month counts its invoice adjustment too."
)
OVER, HEADING_OVER, WITHIN, INCOMPLETE = "over", "heading over", "within", "incomplete"
_INCOMPLETE = "A status is incomplete if the bill began during the month, or a cluster has stopped or is too new."


class _Spending(TypedDict):
    team: str
    spent: Decimal
    forecast: Decimal | None
    billed_until: datetime | None
    expected_adjustment: Decimal
    """What invoices like the recent ones would add to `spent`."""
    is_incomplete: bool


class Budget(TypedDict):
    team: str
    budget: Decimal | None
    spent: Decimal
    forecast: Decimal | None
    headroom: Decimal | None
    status: str | None
    billed_until: datetime | None
    invoice_ratio: float | None
    """Recent invoices over the ledger, if the forecast allows for them."""


class BudgetTotals(TypedDict):
    spent: Decimal
    forecast: Decimal | None
    budget: Decimal | None
    budgeted: int
    at_risk: int
    billed_until: datetime | None


class RunningTotal(TypedDict):
    team: str
    day: date
    cost: float


def budgets(snapshot: Snapshot, month: str) -> list[Budget]:
    """One row per team. `headroom` is the budget less the forecast."""
    settings, closed = snapshot.settings, _closed(snapshot, month)
    rows = (
        _as_closed(snapshot, closed) if closed else snapshot.read_exact(_Spending, "statements/spending", month=month)
    )
    found = {name_key(row["team"]): row for row in rows}
    if closed and closed.terms.currency != settings.currency:
        return [_against_budget(found[key], None) for key in sorted(found)]
    if not found:
        return []
    for name, team in snapshot.settings.teams.items():
        is_visible = snapshot.teams is None or name_key(name) in snapshot.teams
        if is_visible and team.monthly_budget is not None and name_key(name) not in found:
            found[name_key(name)] = _final(name, ZERO)
    return [_against_budget(found[key], snapshot.settings.team(key).monthly_budget) for key in sorted(found)]


def basis(snapshot: Snapshot, month: str, rows: list[Budget]) -> str:
    """Explains the month's figures, and any difference from its statement."""
    if (currency := currency_of(snapshot, month)) != snapshot.settings.currency:
        return f"These are the closed statement's totals. They are in {currency}, so today's budgets do not apply."
    if known_months(snapshot).get(month):
        return "These are the closed statement's totals, against today's budgets."
    notes = [METHOD]
    if ratios := [ratio for row in rows if (ratio := row["invoice_ratio"])]:
        percent = " to ".join(dict.fromkeys(f"{one:.0%}" for one in (min(ratios), max(ratios))))
        notes.append(f"Recent invoices came to {percent} of the ledger, and the forecast allows for that.")
    if any(row["status"] == INCOMPLETE for row in rows):
        notes.append(_INCOMPLETE)
    [billed] = snapshot.exact_rows("statements/open_total", month=month)
    if total_of(row["spent"] for row in rows) != billed["total"]:
        notes.append("The statement's total differs: it already has corrections or an adjustment that these leave out.")
    return " ".join(notes)


def currency_of(snapshot: Snapshot, month: str) -> str:
    closed = _closed(snapshot, month)
    return closed.terms.currency if closed else snapshot.settings.currency


def budget_totals(rows: list[Budget]) -> BudgetTotals:
    """`budget` is that of the teams with a budget. A sum with an unknown part is unknown."""
    forecasts = [row["forecast"] for row in rows if row["forecast"] is not None]
    budgeted = [row["budget"] for row in rows if row["budget"] is not None]
    return {
        "spent": total_of(row["spent"] for row in rows),
        "forecast": total_of(forecasts) if len(forecasts) == len(rows) else None,
        "budget": total_of(budgeted) if budgeted else None,
        "budgeted": len(budgeted),
        "at_risk": sum(row["status"] in (OVER, HEADING_OVER) for row in rows),
        "billed_until": max((row["billed_until"] for row in rows if row["billed_until"]), default=None),
    }


def running_totals(snapshot: Snapshot, month: str) -> list[RunningTotal]:
    """One row per team and day: its ledger cost from the first of the month to the end of that day."""
    return snapshot.read(RunningTotal, "statements/running_totals", months.period(month))


def _closed(snapshot: Snapshot, month: str) -> Statement | None:
    return statement_of(snapshot, month) if known_months(snapshot).get(month) else None


def _as_closed(snapshot: Snapshot, statement: Statement) -> list[_Spending]:
    """Under today's team names, which the budgets use."""
    totals = totals_by((snapshot.settings.team_key(line.team_key), line.amount) for line in statement.lines)
    return [_final(snapshot.display_name("team", key), total) for key, total in totals.items()]


def _final(team: str, total: Decimal) -> _Spending:
    return _Spending(
        team=team, spent=total, forecast=total, billed_until=None, expected_adjustment=ZERO, is_incomplete=False
    )


def _against_budget(row: _Spending, monthly_budget: float | None) -> Budget:
    budget = None if monthly_budget is None else to_cents(Decimal(str(monthly_budget)))
    spent, forecast = row["spent"], row["forecast"]
    headroom = None if budget is None or forecast is None else budget - forecast
    expected = spent + row["expected_adjustment"]
    if budget is None:
        status = None
    elif expected > budget:
        status = OVER
    elif headroom is not None and headroom < 0:
        status = HEADING_OVER
    elif row["is_incomplete"]:
        status, headroom = INCOMPLETE, None
    else:
        status = WITHIN
    ratio = round(float(expected / spent), 4) if spent and expected != spent else None
    return part_of({**row, "budget": budget, "headroom": headroom, "status": status, "invoice_ratio": ratio}, Budget)
