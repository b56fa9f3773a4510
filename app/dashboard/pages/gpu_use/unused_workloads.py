"""The evidence for switching a workload off."""

from app.dashboard import kit
from app.dashboard.kit import Column
from app.dashboard.viewer import Viewer
from models.core.filters import Filters
from models.planning.common import CASH_CAVEAT
from models.planning.unused import DAYS, unused

_COLUMNS = (
    Column("workload", "Workload", "workload"),
    Column("sign", "How we know"),
    Column("gpus", "GPUs", "number"),
    Column("cost", f"Cost in {DAYS} days", "money"),
    Column("monthly_saving", "Saving a month", "money"),
)


def show(viewer: Viewer, filters: Filters) -> None:
    if not (rows := kit.cached(unused, viewer.snapshot, filters)):
        return
    with kit.card("Unused for a week", f"In the {DAYS} days up to this period's end. {CASH_CAVEAT}"):
        signs = {True: "It served nothing.", False: "Its GPUs read 0%."}
        sure = [{**row, "sign": signs[row["stood_by"]]} for row in rows if not row["doubt"]]
        doubtful = [{**row, "sign": row["doubt"], "monthly_saving": None} for row in rows if row["doubt"]]
        kit.short_table([*sure, *doubtful], _COLUMNS)
