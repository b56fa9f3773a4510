"""Cost per completed request, shown in place of a verified figure until there are outcomes."""

from app.dashboard import kit
from app.dashboard.viewer import Viewer
from app.reports.outcomes import request_costs
from models.core.filters import Filters
from models.core.names import notes_by_name
from models.reports.request_costs import BASIS, NEXT_STEP

MOST = 8


def show(viewer: Viewer, filters: Filters) -> bool:
    """Draws a card, and says whether there was anything to put in one."""
    if not (rows := kit.cached(request_costs, viewer.snapshot, filters).rows[:MOST]):
        return False
    with kit.card("Cost per completed request", BASIS):
        columns = (
            "service",
            kit.Column("cost_per_completed_request", "Each", "unit_cost"),
            kit.Column("completed_requests", "Requests", "count"),
            "days",
        )
        kit.short_table(rows, columns)
        caveats = notes_by_name((row["service"], row["caveat"]) for row in rows)
        kit.notes("\n".join(caveats), NEXT_STEP)
    return True
