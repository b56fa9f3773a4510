"""A statement as a balanced journal: a debit for each team, and one credit to the platform."""

from decimal import Decimal

from models.core.names import some_of
from models.core.sql import Row
from models.statements import months
from models.statements.rounding import ZERO, totals_by
from models.statements.statement import Statement

COLUMNS = (
    *("batch_id", "line", "period", "posting_date", "entity", "cost_center", "gl_account", "team"),
    *("debit", "credit", "currency", "description", "status"),
)


def journal_of(statement: Statement) -> list[Row]:
    """A correction has a row of its own, and a negative amount goes on the other side."""
    terms, month = statement.terms, statement.month
    charges = totals_by(
        ((line.cost_center, line.gl_account, line.team, line.corrects), line.amount) for line in statement.lines
    )
    entries: list[tuple[str | None, str | None, str | None, Decimal, str]] = [
        (center, account, team, amount, f"Correction of {corrects}" if corrects else f"Chargeback {month}")
        for (center, account, team, corrects), amount in charges.items()
    ]
    recovery = (terms.recovery_cost_center, terms.recovery_account, None)
    entries.append((*recovery, -statement.total, f"Recovery {month}"))

    rows: list[Row] = []
    for center, account, team, amount, description in entries:
        if amount:
            head = (statement.reference, len(rows) + 1, month, months.last_day(month), terms.entity)
            sides = (max(amount, ZERO), max(-amount, ZERO), terms.currency)
            values = (*head, center, account, team, *sides, description, statement.status)
            rows.append(dict(zip(COLUMNS, values, strict=True)))
    return rows


def missing_accounts(statement: Statement) -> str | None:
    """What to set before this journal can be posted."""
    rows = journal_of(statement)
    teams = dict.fromkeys(r["team"] for r in rows if r["team"] and not (r["cost_center"] and r["gl_account"]))
    needs = [f"cost_center and gl_account under [teams.NAME] for {some_of(teams)}"] if teams else []
    if any(row["team"] is None and not row["gl_account"] for row in rows):
        needs.append("recovery_account under [finance]")
    when = "" if statement.seal is None else ", then reopen the month and close it again"
    return f"The journal has blank accounts. Set {', and '.join(needs)}{when}." if needs else None
