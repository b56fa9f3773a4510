"""The ledger by department, or by any label that the settings list."""

from app.dashboard import kit
from app.dashboard.kit import charts
from app.dashboard.viewer import Viewer
from app.reports import costs
from models.core.filters import Filters
from models.reports.ledger import LABEL


def show(viewer: Viewer, filters: Filters) -> None:
    settings = viewer.snapshot.settings
    groups = {"Department": "department"} if settings.departments else {}
    groups |= {f"Label {label}": LABEL + label for label in settings.owners.report_labels}
    if not groups:
        return
    with kit.card("By department or label", "Idle, overhead and hosted APIs have no pod, and so no label."):
        column = groups[kit.url.choose("Group by", "group", list(groups), width=300)]
        rows = kit.cached(costs.ledger, viewer.snapshot, filters, [column, "family"]).rows
        named = [{**row, "group": row.get(column) or "(none)"} for row in rows]
        charts.draw(charts.ranked_bars(named, "group", by="family"), key="by group")
        kit.download_csv(rows, "cost-by-group")
