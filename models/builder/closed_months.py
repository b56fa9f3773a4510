"""Works out what each month is worth, a closed one under the settings that it was closed with.

Rounding needs every team's cost, which a team member cannot see, so it is done here. The catalog's steps
publish the tables that this leaves.
"""

from operator import itemgetter

from models.builder.closed_ledgers import closed_ledgers, closed_zones
from models.builder.month_costs import month_costs
from models.builder.run import Build
from models.core import sql
from models.core.errors import Command, Refused
from models.core.rows import grouped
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


def rework(run: Build) -> None:
    """Runs after the ledger is built and before the catalog is."""
    con, settings = run.draft.con, run.draft.settings
    zones = closed_zones(con)
    live_costs, boundary_lines = month_costs(run.draft, zones)
    live = grouped(live_costs, itemgetter("month"))
    invoices = {} if run.draft.has_no_rows("raw.invoices") else _invoices(con, settings)
    closed = closed_ledgers(run, live, zones)
    in_other_currencies = {
        month: own.currency for month, (own, _) in closed.items() if own.currency != settings.currency
    }
    for month in in_other_currencies:
        invoices[month] = _invoices(con, closed[month].settings, month).get(month, [])

    by_month, team_totals, adjustments = {}, [], []
    for month in sorted({*live, *invoices, *closed}):
        own, costs = closed.get(month) or (settings, live.get(month, []))
        platform = own.team_key(own.owners.platform_team)
        totals = month_totals(
            costs_of(costs), invoices.get(month, []), platform, own.policy.hosted_api, costs_of(costs, "price")
        )
        by_month[month] = totals
        team_totals += [{"month": month, "team": team, "total": total} for team, total in totals.by_team.items()]
        for (cluster, team), amount in totals.adjustments.items():
            adjustments.append({"month": month, "cluster": cluster, "team": team, "amount": amount})
    corrections, withheld = [], []
    for row in corrections_due(by_month, sql.rows(con, "statements/billed_so_far"), closed.keys()):
        # A correction is held against every statement since the month that it corrects.
        if foreign := min((month for month in in_other_currencies if month >= row["corrects"]), default=None):
            withheld.append({**row, "closed_month": foreign, "closed_in": in_other_currencies[foreign]})
        else:
            corrections.append(dict(row))
    _refuse_loads_behind(withheld, run)

    _leave(con, "worked_boundary_lines", boundary_lines)
    _leave(con, "worked_totals", team_totals)
    _leave(con, "worked_adjustments", adjustments)
    _leave(con, "worked_corrections", corrections)
    _leave(con, "worked_withheld", withheld)


def _invoices(con: Connection, settings: Settings, month: str | None = None) -> dict[str, list[Row]]:
    """Of one month or of all, in the settings' currency."""
    select = f"from ({sql.text('ledger/catalog/invoices')}) where month = coalesce($month, month)"
    parameters = {"currency": settings.currency, "stored_currency": settings.stored_currency, "month": month}
    return grouped(sql.fetch(sql.execute(con, select, parameters)), itemgetter("month"))


def _refuse_loads_behind(withheld: list[Row], run: Build) -> None:
    """Only a new load is refused. After an edit or a rebuild, the closed statements must still be readable."""
    settings, revision = run.draft.settings, run.draft.manifest.revision
    if not (withheld and revision):
        return
    loaded = sql.rows(run.draft.con, "builder/newly_loaded_months", revision=revision, timezone=settings.timezone)
    for corrects, closed_month, closed_in in map(itemgetter("corrects", "closed_month", "closed_in"), withheld):
        if {"month": corrects} in loaded:
            raise Refused(
                f"{closed_month} was closed in {closed_in}, so a change to {corrects} cannot be billed "
                f'in {settings.currency}. Set currency = "{closed_in}" again.',
                Command(f"reopen {closed_month}", "Or first reopen the month <how>."),
            )


def _leave(con: Connection, table: str, rows: list[Row]) -> None:
    con.execute(f"create or replace temp table {table} as {select_rows(rows, _TABLES[table])}")
