"""A closed month as it was closed, beside what is known now."""

from app.dashboard import kit
from app.dashboard.kit import Column
from app.dashboard.viewer import Viewer
from app.reports import statements
from models.statements.statement import Statement

_COLUMNS = (
    "team",
    Column("as_closed", "As closed", "money", "Without the corrections that it carried for earlier months."),
    Column("as_known_now", "As known now", "money"),
    Column("difference", "Difference", "money"),
    Column("corrected", "Already corrected", "money", "On later statements that are closed."),
    Column("to_correct", "Still to correct", "money"),
    Column("due_in", "On the statement of"),
)


def show(viewer: Viewer, statement: Statement, *, only_if_changed: bool = False) -> None:
    if statement.closure is None:
        return
    rows = kit.cached(statements.since_close, viewer.snapshot, statement.month).rows
    is_changed = any(row["difference"] or row["to_correct"] for row in rows)
    if is_changed or not only_if_changed:
        with kit.card("Since the close", "The month recomputed under the settings it was closed with."):
            if is_changed:
                kit.table(rows, _COLUMNS, download=f"since-close-{statement.month}")
            else:
                kit.nothing("Nothing has changed: every team's figure is as it was closed.")
