"""A statement as a balanced journal: a debit for each team, and one credit to the platform."""

from datetime import date
from decimal import Decimal
from typing import TypedDict

from models.core.errors import Message, Setting
from models.core.names import some_of
from models.core.rows import columns_of
from models.statements import months
from models.statements.rounding import ZERO, totals_by
from models.statements.statement import Statement


class Entry(TypedDict):
    batch_id: str
    line: int
    period: str
    posting_date: date
    entity: str | None
    cost_center: str | None
    gl_account: str | None
    team: str | None
    debit: Decimal
    credit: Decimal
    currency: str
    description: str
    status: str


COLUMNS = columns_of(Entry)


def journal_of(statement: Statement) -> list[Entry]:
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
    return [
        {
            "batch_id": statement.reference,
            "line": number,
            "period": month,
            "posting_date": months.last_day(month),
            "entity": terms.entity,
            "cost_center": center,
            "gl_account": account,
            "team": team,
            "debit": max(amount, ZERO),
            "credit": max(-amount, ZERO),
            "currency": terms.currency,
            "description": description,
            "status": statement.status,
        }
        for number, (center, account, team, amount, description) in enumerate((one for one in entries if one[3]), 1)
    ]


def missing_accounts(statement: Statement) -> str | None:
    """What to set before this journal can be posted."""
    rows = journal_of(statement)
    teams = dict.fromkeys(r["team"] for r in rows if r["team"] and not (r["cost_center"] and r["gl_account"]))
    needs = [Setting("teams.NAME", f"Set cost_center and gl_account <how> for {some_of(teams)}.")] if teams else []
    if any(row["team"] is None and not row["gl_account"] for row in rows):
        needs.append(Setting("finance", "Set recovery_account <how>."))
    when = "" if statement.closure is None else "Then reopen the month and close it again."
    return Message("The journal has blank accounts.", *needs, when) if needs else None
