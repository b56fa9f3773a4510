"""Cost per verified outcome of the services that miss their requirement or spend the most."""

from app.dashboard import kit
from app.dashboard.pages.outcomes import request_costs
from app.dashboard.viewer import Viewer
from app.reports.outcomes import outcomes
from models.core.errors import Message
from models.core.filters import Filters
from models.core.names import notes_by_name
from models.reports.outcomes import Outcome, misses_first
from models.reports.outcomes.figures import is_settled

MOST = 8
_QUALITY = {True: kit.Badge("Met", "blue"), False: kit.Badge("Missed", "red"), None: None}


def show(viewer: Viewer, filters: Filters) -> None:
    if not kit.is_measured(viewer.snapshot, "outcomes") and request_costs.show(viewer, filters):
        return
    definition = "A service's fully loaded cost, divided by its tasks that passed on time."
    if filters.teams or filters.clusters:
        definition += " Each is shown whole, whoever pays."
    with kit.card("Cost per verified outcome", definition):
        if not kit.is_measured(viewer.snapshot, "outcomes"):
            kit.not_measured("Outcomes", "outcomes")
            kit.link("data", "Upload outcomes")
            return
        rows = [row for row in kit.cached(outcomes, viewer.snapshot, filters).rows if row["tasks"]]
        picked = misses_first(sorted(rows, key=lambda row: -(row["cost"] or 0)))[:MOST]
        shown = misses_first(row for row in rows if row in picked)
        if shown:
            _table(viewer, filters, shown)
        else:
            kit.nothing("No task finished in this period with these filters.")
        caveats = [(row["service"], row["caveat"]) for row in shown]
        notes = notes_by_name([*((row["service"], _note(row)) for row in shown), *caveats])
        kit.notes(Message.lines(notes))
        label = f"All {len(rows)} services" if len(rows) > MOST else "What each figure is made of"
        kit.link("outcomes", label, team=filters.teams, service=filters.services, basis=None)


def _table(viewer: Viewer, filters: Filters, rows: list[Outcome]) -> None:
    period = kit.before(viewer.snapshot, filters)
    earlier = kit.cached(outcomes, viewer.snapshot, period).rows if period else []
    before = {row["service"]: row for row in earlier}
    cells = [
        {**row, "quality": _QUALITY[row["meets_requirement"]], "change": _change(row, before.get(row["service"]))}
        for row in rows
    ]
    columns = (
        "service",
        kit.Column("cost_per_verified", "Each", "unit_cost"),
        kit.Column("cost_per_1000_verified", "Per 1,000", "money"),
        kit.Column("change", "Change", "percent") if before else kit.Column("verified", "Verified", "count"),
        kit.Column("quality", "Requirement"),
    )
    kit.short_table(cells, columns)


def _change(now: Outcome, before: Outcome | None) -> str | None:
    # Tasks that wait for a verdict would pass for a rise in cost.
    if before is None or not is_settled(now) or not is_settled(before):
        return None
    return kit.formats.change(now["cost_per_verified"], before["cost_per_verified"])


def _note(row: Outcome) -> str | None:
    if row["why"]:
        return row["why"]
    if not is_settled(row):
        return f"{kit.percent(row['graded_share'])} graded, so the figure may still fall."
    return "estimated from a sample." if row["estimated"] else None
