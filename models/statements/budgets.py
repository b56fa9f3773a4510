"""Each team's month so far, and where it is heading, against its budget."""

from decimal import Decimal

from models.core.settings import name_key
from models.core.sql import Row
from models.published.snapshot import Snapshot
from models.statements import months
from models.statements.rounding import ZERO, to_cents, total_of

COLUMNS = ("team", "budget", "spent", "forecast", "headroom", "status", "billed_until")
METHOD = (
    "Forecast: the cost so far, plus the hours left in the month at the team's average cost per billed hour "
    "over the last 7 days, at OpenCost's prices. It needs 24 billed hours. "
    "A finished month counts its invoice adjustment too."
)
OVER, HEADING_OVER, WITHIN = "over", "heading over", "within"


def budgets(snapshot: Snapshot, month: str) -> list[Row]:
    """A row a team. `headroom` is the budget less the forecast."""
    found = {name_key(row["team"]): row for row in snapshot.exact_rows("statements/spending", month=month)}
    if not found:
        return []
    for name, team in snapshot.settings.teams.items():
        is_visible = snapshot.teams is None or name_key(name) in snapshot.teams
        if is_visible and team.monthly_budget is not None and name_key(name) not in found:
            found[name_key(name)] = {"team": name, "spent": ZERO, "forecast": ZERO, "billed_until": None}
    return [_against_budget(found[key], snapshot.settings.team(key).monthly_budget) for key in sorted(found)]


def budget_totals(rows: list[Row]) -> Row:
    """`budget` and `headroom` are those of the teams with a budget. A sum with an unknown part is unknown."""

    def total(column: str, of: list[Row]) -> Decimal | None:
        amounts = [row[column] for row in of]
        return None if not amounts or None in amounts else total_of(amounts)

    budgeted = [row for row in rows if row["budget"] is not None]
    return {
        **{column: total(column, rows) for column in ("spent", "forecast")},
        **{column: total(column, budgeted) for column in ("budget", "headroom")},
        "budgeted": len(budgeted),
        "at_risk": sum(row["status"] in (OVER, HEADING_OVER) for row in rows),
        "billed_until": max((row["billed_until"] for row in rows if row["billed_until"]), default=None),
    }


def running_totals(snapshot: Snapshot, month: str) -> list[Row]:
    """A row a team and day: its ledger cost from the first of the month to the end of that day."""
    return snapshot.rows("statements/running_totals", months.period(month))


def _against_budget(row: Row, monthly_budget: float | None) -> Row:
    budget = None if monthly_budget is None else to_cents(Decimal(str(monthly_budget)))
    spent, forecast = row["spent"], row["forecast"]
    headroom = None if budget is None or forecast is None else budget - forecast
    if budget is not None and spent > budget:
        status: str | None = OVER
    else:
        status = None if headroom is None else HEADING_OVER if headroom < 0 else WITHIN
    values = (row["team"], budget, spent, forecast, headroom, status, row["billed_until"])
    return dict(zip(COLUMNS, values, strict=True))
