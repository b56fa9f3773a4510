"""Works out what each month is worth, a closed one under the settings that it was closed with.

Rounding needs every team's cost, which a team member cannot see, so it is done here. The catalog's steps
publish the tables that this leaves.
"""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from models.builder.closed_ledgers import closed_ledgers, closed_zones
from models.builder.month_costs import month_costs
from models.builder.run import Build
from models.core import sql
from models.core.errors import Command, Refused
from models.core.settings import Settings
from models.core.sql import Connection, Row
from models.core.sql.setting_tables import select_rows
from models.statements.corrections import corrections_due
from models.statements.totals import costs_of, month_totals

_TEXT, _CENTS = "varchar", "decimal(28, 2)"
_LINE_KEY = ("cluster", "team", "service", "workload", "family", "state", "rule", "follows", "report_labels")
_TABLES = {
    "worked_boundary_lines": {"month": _TEXT, "day": "date"}
    | dict.fromkeys(_LINE_KEY, _TEXT)
    | dict.fromkeys(("gpu_hours", "cost"), "decimal(24, 9)"),
    "worked_totals": {"month": _TEXT, "team": _TEXT, "total": _CENTS},
    "worked_adjustments": {"month": _TEXT, "cluster": _TEXT, "team": _TEXT, "amount": "decimal(38, 9)"},
    "worked_corrections": {"month": _TEXT, "corrects": _TEXT, "team": _TEXT, "amount": _CENTS, "clusters": _TEXT},
    "worked_withheld": {"corrects": _TEXT, "closed_month": _TEXT, "closed_in": _TEXT, "amount": _CENTS},
}


class _Withheld(NamedTuple):
    corrects: str
    closed_month: str
    closed_in: str
    amount: Decimal


def rework(run: Build) -> None:
    """Runs after the ledger is built and before the catalog is."""
    con, settings = run.draft.con, run.draft.settings
    zones = closed_zones(con)
    live_costs, boundary_lines = month_costs(run.draft, zones)
    live = _by_month(live_costs)
    invoices = {} if run.draft.has_no_rows("raw.invoices") else _invoices(con, settings)
    closed = closed_ledgers(run, live, zones)
    in_other_currencies = {
        month: own.currency for month, (own, _) in closed.items() if own.currency != settings.currency
    }
    for month in in_other_currencies:
        invoices[month] = _invoices(con, closed[month].settings, month).get(month, [])

    by_month, adjustments = {}, []
    for month in sorted({*live, *invoices, *closed}):
        own, costs = closed.get(month) or (settings, live.get(month, []))
        platform = own.team_key(own.owners.platform_team)
        totals = month_totals(
            costs_of(costs), invoices.get(month, []), platform, own.policy.hosted_api, costs_of(costs, "price")
        )
        by_month[month] = totals
        adjustments += [(month, *key, amount) for key, amount in totals.adjustments.items()]
    corrections, withheld = [], []
    for row in corrections_due(by_month, sql.rows(con, "statements/billed_so_far"), closed.keys()):
        # A correction is held against every statement since the month that it corrects.
        if foreign := min((month for month in in_other_currencies if month >= row["corrects"]), default=None):
            withheld.append(_Withheld(row["corrects"], foreign, in_other_currencies[foreign], row["amount"]))
        else:
            corrections.append(row)
    _refuse_loads_behind(withheld, run)

    _leave(con, "worked_boundary_lines", [tuple(row.values()) for row in boundary_lines])
    _leave(con, "worked_totals", [(month, *team) for month in by_month for team in by_month[month].by_team.items()])
    _leave(con, "worked_adjustments", adjustments)
    _leave(con, "worked_corrections", [tuple(row.values()) for row in corrections])
    _leave(con, "worked_withheld", withheld)


def _invoices(con: Connection, settings: Settings, month: str | None = None) -> dict[str, list[Row]]:
    """Of one month or of all, in the settings' currency."""
    select = f"from ({sql.text('ledger/catalog/invoices')}) where month = coalesce($month, month)"
    parameters = {"currency": settings.currency, "stored_currency": settings.stored_currency, "month": month}
    return _by_month(sql.fetch(sql.execute(con, select, parameters)))


def _refuse_loads_behind(withheld: Sequence[_Withheld], run: Build) -> None:
    """Only a new load is refused. After an edit or a rebuild, the closed statements must still be readable."""
    settings, revision = run.draft.settings, run.draft.manifest.revision
    if not (withheld and revision):
        return
    loaded = sql.rows(run.draft.con, "builder/newly_loaded_months", revision=revision, timezone=settings.timezone)
    for one in withheld:
        if {"month": one.corrects} in loaded:
            raise Refused(
                f"{one.closed_month} was closed in {one.closed_in}, so a change to {one.corrects} cannot be billed "
                f'in {settings.currency}. Set currency = "{one.closed_in}" again.',
                Command(f"reopen {one.closed_month}", "Or first reopen the month <how>."),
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
