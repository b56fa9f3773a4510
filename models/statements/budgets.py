"""Each team's month so far, and where it is heading, against its budget."""

from datetime import date, datetime
from decimal import Decimal
from typing import TypedDict

from models.core.settings import name_key
from models.published.snapshot import Snapshot
from models.statements import months
from models.statements.reading import known_months, statement_of
from models.statements.rounding import ZERO, to_cents, total_of, totals_by
from models.statements.statement import Statement

METHOD = (
    "Forecast: the cost so far, plus the hours left in the month at the team's average cost per billed hour "
    "over the last 7 days, before invoices. It needs 24 billed hours. "
    "A finished month counts its invoice adjustment too."
)
OVER, HEADING_OVER, WITHIN = "over", "heading over", "within"


class _Spending(TypedDict):
    team: str
    spent: Decimal
    forecast: Decimal | None
    billed_until: datetime | None


class Budget(TypedDict):
    team: str
    budget: Decimal | None
    spent: Decimal
    forecast: Decimal | None
    headroom: Decimal | None
    status: str | None
    billed_until: datetime | None


class BudgetTotals(TypedDict):
    spent: Decimal | None
    forecast: Decimal | None
    budget: Decimal | None
    headroom: Decimal | None
    budgeted: int
    at_risk: int
    billed_until: datetime | None


class RunningTotal(TypedDict):
    team: str
    day: date
    cost: float


def budgets(snapshot: Snapshot, month: str) -> list[Budget]:
    """A row a team. `headroom` is the budget less the forecast."""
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
            found[name_key(name)] = {"team": name, "spent": ZERO, "forecast": ZERO, "billed_until": None}
    return [_against_budget(found[key], snapshot.settings.team(key).monthly_budget) for key in sorted(found)]


def basis(snapshot: Snapshot, month: str) -> str:
    """What the month's figures are, and how they stand to its statement's."""
    statement = statement_of(snapshot, month)
    if statement.seal and (currency := statement.terms.currency) != snapshot.settings.currency:
        return f"These are the closed statement's totals. They are in {currency}, so today's budgets do not apply."
    if statement.seal:
        return "These are the closed statement's totals, against today's budgets."
    if total_of(row["spent"] for row in budgets(snapshot, month)) == statement.total:
        return METHOD
    return f"{METHOD} The statement's total differs: it already has corrections or an adjustment that these leave out."


def currency_of(snapshot: Snapshot, month: str) -> str:
    closed = _closed(snapshot, month)
    return closed.terms.currency if closed else snapshot.settings.currency


def budget_totals(rows: list[Budget]) -> BudgetTotals:
    """`budget` and `headroom` are those of the teams with a budget. A sum with an unknown part is unknown."""

    def total(amounts: list[Decimal | None]) -> Decimal | None:
        return None if not amounts or None in amounts else total_of(amount or ZERO for amount in amounts)

    budgeted = [row for row in rows if row["budget"] is not None]
    return {
        "spent": total([row["spent"] for row in rows]),
        "forecast": total([row["forecast"] for row in rows]),
        "budget": total([row["budget"] for row in budgeted]),
        "headroom": total([row["headroom"] for row in budgeted]),
        "budgeted": len(budgeted),
        "at_risk": sum(row["status"] in (OVER, HEADING_OVER) for row in rows),
        "billed_until": max((row["billed_until"] for row in rows if row["billed_until"]), default=None),
    }


def running_totals(snapshot: Snapshot, month: str) -> list[RunningTotal]:
    """A row a team and day: its ledger cost from the first of the month to the end of that day."""
    return snapshot.read(RunningTotal, "statements/running_totals", months.period(month))


def _closed(snapshot: Snapshot, month: str) -> Statement | None:
    return statement_of(snapshot, month) if known_months(snapshot).get(month) else None


def _as_closed(snapshot: Snapshot, statement: Statement) -> list[_Spending]:
    """Under today's names, which the budgets have."""
    totals = totals_by((snapshot.settings.team_key(line.team_key), line.amount) for line in statement.lines)
    return [
        {"team": snapshot.display_name("team", key), "spent": total, "forecast": total, "billed_until": None}
        for key, total in totals.items()
    ]


def _against_budget(row: _Spending, monthly_budget: float | None) -> Budget:
    budget = None if monthly_budget is None else to_cents(Decimal(str(monthly_budget)))
    spent, forecast = row["spent"], row["forecast"]
    headroom = None if budget is None or forecast is None else budget - forecast
    if budget is not None and spent > budget:
        status: str | None = OVER
    else:
        status = None if headroom is None else HEADING_OVER if headroom < 0 else WITHIN
    return {
        "team": row["team"],
        "budget": budget,
        "spent": spent,
        "forecast": forecast,
        "headroom": headroom,
        "status": status,
        "billed_until": row["billed_until"],
    }
