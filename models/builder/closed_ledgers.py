"""Each closed month's ledger as it now stands under that month's own settings.

While the settings are unchanged that is the live ledger. After an edit it takes a build of its own, so the
result is kept in the warehouse until an input that can reach the month changes.
"""

import json
from datetime import date
from typing import NamedTuple
from zoneinfo import ZoneInfo

from models.builder import staleness
from models.builder.month_costs import month_costs
from models.builder.run import Build
from models.core import sql
from models.core.days import DAY, LOOKBACK, day_of, days_between
from models.core.settings import Settings
from models.core.sql import Connection, Row
from models.core.sql.setting_tables import select_rows
from models.ledger.recipes import recipes
from models.ledger.stages import BILL, CHARGES, USAGE
from models.statements import months
from models.warehouse import compactions

_COLUMNS = {"statement_id": "integer", "revision": "integer", "basis": "varchar", "costs": "varchar"}


class ClosedLedger(NamedTuple):
    settings: Settings
    costs: list[Row]
    """A row per cluster and team."""


def closed_zones(con: Connection) -> dict[str, ZoneInfo]:
    """Each closed month's time zone, in the order of closing."""
    found = con.execute("select month, terms ->> 'timezone' from raw.statements where reopened_at is null order by id")
    return {month: ZoneInfo(zone) for month, zone in found.fetchall()}


def closed_ledgers(run: Build, live: dict[str, list[Row]], zones: dict[str, ZoneInfo]) -> dict[str, ClosedLedger]:
    con = run.draft.con
    statements = sql.rows(con, "statements/in_force")
    if not statements:
        return {}
    by_text = {text: Settings.model_validate_json(text) for text in {row["settings"] for row in statements}}
    recipe_of = {text: recipes(settings)[CHARGES.name] for text, settings in by_text.items()}
    coverage = _coverage(run, {row["month"]: by_text[row["settings"]] for row in statements})
    revision = sql.rows(con, "builder/about")[0]["revision"]
    changed: dict[tuple[str, int], set[date]] = {}

    def is_reached(row: Row, days: set[date]) -> bool:
        key = (recipe_of[row["settings"]], row["revision"])
        if key not in changed:
            changed[key] = _days_changed(con, by_text[row["settings"]], row["revision"])
        return not days.isdisjoint(changed[key])

    ledgers, rows = {}, []
    for row in statements:
        month, settings, recipe = row["month"], by_text[row["settings"]], recipe_of[row["settings"]]
        start, end = months.statement_bounds(month, settings.zone, zones)
        first, last = day_of(start, settings.zone), day_of(end - end.resolution, settings.zone)
        days = set(days_between(min(first, months.first_day(month)) - LOOKBACK, max(last, months.last_day(month))))
        basis = f"{recipe} {coverage.get(month)} {start} {end}"
        if row["costs"] and _is_settled(con, month, settings, row["revision"]):
            costs = json.loads(row["costs"])
        elif recipe == run.draft.manifest.recipes[CHARGES.name]:
            costs = live.get(month, [])
        elif basis == row["basis"] and not is_reached(row, days):
            costs = json.loads(row["costs"])
        else:
            with run.under(settings, row["id"], days) as own:
                own.ledger()
                found = month_costs(own.draft, zones).costs
            costs = [one for one in found if one["month"] == month]
        ledgers[month] = ClosedLedger(settings, costs)
        values = (row["id"], revision, basis, json.dumps(costs, default=str))
        rows.append(dict(zip(_COLUMNS, values, strict=True)))
    con.execute(
        f"merge into raw.closed_ledgers using ({select_rows(rows, _COLUMNS)}) as new using (statement_id) "
        "when matched then update when not matched then insert"
    )
    return ledgers


def _is_settled(con: Connection, month: str, settings: Settings, revision: int) -> bool:
    """Whether the month is compacted and no new price has reached it, or its days can no longer be cut its way."""
    first_live_day, zone = compactions.horizon(con)
    if zone not in (None, settings.timezone):
        return months.first_day(month) <= first_live_day
    start, end = months.bounds(month, settings.zone)
    since = {"revision": revision, "start": start - LOOKBACK, "end": end}
    return months.last_day(month) < first_live_day and not sql.rows(con, "builder/repriced_since", **since)


def _days_changed(con: Connection, settings: Settings, after_revision: int) -> set[date]:
    """With the days before them that a pre-warm or a session reaches back to."""
    days = staleness.changed_days(con, BILL, settings, after_revision)
    days |= staleness.changed_days(con, USAGE, settings, after_revision)
    for batch in list(staleness.batches(days, {})):
        days |= staleness.days_in_reach(con, USAGE, settings, *staleness.bounds(batch, settings))
    return days | staleness.changed_days(con, CHARGES, settings, after_revision)


def _coverage(run: Build, closed: dict[str, Settings]) -> dict[str, str]:
    """By month, a hash of where we were listening. A load can change that with no row in the month."""
    spans = [months.bounds(month, settings.zone) for month, settings in closed.items()]
    found = run.draft.execute(
        sql.text("statements/coverage_digests"),
        months=list(closed),
        starts=[start - LOOKBACK - DAY for start, _ in spans],
        ends=[end + DAY for _, end in spans],
    )
    return dict(found.fetchall())
