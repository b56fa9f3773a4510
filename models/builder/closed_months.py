"""Works out what each month is worth, a closed one under the settings that it was closed with.

Rounding needs every team's cost, which a team member cannot see, so it is done here. The catalog's steps
publish the three tables that this leaves.
"""

from collections.abc import Sequence

from models.builder.closed_ledgers import closed_ledgers
from models.builder.run import Build
from models.core import sql
from models.core.errors import Refused
from models.core.sql import Connection, Row
from models.core.sql.setting_tables import select_rows
from models.statements.corrections import Correction, corrections_due
from models.statements.worth import costs_of, worth_of

_TEXT, _CENTS = "varchar", "decimal(28, 2)"
_TABLES = {
    "worked_totals": {"month": _TEXT, "team": _TEXT, "total": _CENTS},
    "worked_adjustments": {"month": _TEXT, "cluster": _TEXT, "team": _TEXT, "amount": "decimal(38, 9)"},
    "worked_corrections": {"month": _TEXT, "corrects": _TEXT, "team": _TEXT, "amount": _CENTS},
}


def rework(run: Build) -> None:
    """Runs after the ledger is built and before the catalog is."""
    con, settings = run.draft.con, run.draft.settings
    live = _by_month(sql.fetch(run.draft.execute(sql.text("statements/team_costs"))))
    invoices = _invoices(con, settings.currency)
    closed = closed_ledgers(run, live)
    in_other_currencies = {
        month: own.currency for month, (own, _) in closed.items() if own.currency != settings.currency
    }
    for month, currency in in_other_currencies.items():
        invoices[month] = _invoices(con, currency, month).get(month, [])

    totals, adjustments = {}, []
    for month in sorted({*live, *invoices, *closed}):
        own, costs = closed.get(month) or (settings, live.get(month, []))
        platform = own.team_key(own.owners.platform_team)
        worth = worth_of(costs_of(costs), invoices.get(month, []), platform, own.policy.hosted_api)
        totals[month] = worth.totals
        adjustments += [(month, *key, amount) for key, amount in worth.adjustments.items()]
    corrections = list(corrections_due(totals, sql.rows(con, "statements/billed_so_far"), closed.keys()))
    _refuse_across_currencies(corrections, in_other_currencies, settings.currency)

    _leave(con, "worked_totals", [(month, *team) for month in totals for team in totals[month].items()])
    _leave(con, "worked_adjustments", adjustments)
    _leave(con, "worked_corrections", [tuple(row.values()) for row in corrections])


def _invoices(con: Connection, currency: str, month: str | None = None) -> dict[str, list[Row]]:
    """Of one month or of all, in that currency."""
    select = f"from ({sql.text('ledger/catalog/invoices')}) where month = coalesce($month, month)"
    return _by_month(sql.fetch(sql.execute(con, select, {"currency": currency, "month": month})))


def _refuse_across_currencies(corrections: Sequence[Correction], closed_in: dict[str, str], currency: str) -> None:
    """A correction is held against every statement since the month that it corrects."""
    for corrected in sorted({row["corrects"] for row in corrections}):
        if month := min((month for month in closed_in if month >= corrected), default=None):
            raise Refused(
                f"{month} was closed in {closed_in[month]}, so a change to {corrected} cannot be billed in "
                f'{currency}. Set currency = "{closed_in[month]}" again, or run `goodspend reopen {month}` first.'
            )


def _by_month(rows: list[Row]) -> dict[str, list[Row]]:
    grouped: dict[str, list[Row]] = {}
    for row in rows:
        grouped.setdefault(row["month"], []).append(row)
    return grouped


def _leave(con: Connection, table: str, values: Sequence[tuple[object, ...]]) -> None:
    columns = _TABLES[table]
    rows = [dict(zip(columns, row, strict=True)) for row in values]
    con.execute(f"create or replace temp table {table} as {select_rows(rows, columns)}")
