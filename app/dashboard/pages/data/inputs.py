"""Which inputs have been loaded, what each one makes known, and how to supply the rest."""

from app.dashboard import kit
from app.dashboard.viewer import Viewer
from models.reports.measured import HOW_TO_SUPPLY

_INPUTS = {
    "allocations": ("The bill", "Spend, idle and chargeback"),
    "requests": ("Requests", "Busy time, and who used a shared model"),
    "metrics": ("Metrics", "Busy time where there are no requests"),
    "outcomes": ("Outcomes", "Cost per verified outcome"),
    "session holds": ("Sessions", "Session hold and utilization"),
    "prewarm holds": ("Pre-warms", "Hit rate and miss cost"),
    "load holds": ("Model loads", "Cold starts"),
    "preemption holds": ("Preemptions", "Checkpoints and redone work"),
    "invoices": ("Invoices", "A chargeback that equals the invoice"),
}
_COLUMNS = (
    kit.Column("name", "Input"),
    "status",
    kit.Column("gives", "What it gives", "message"),
    kit.Column("how", "How to supply it", "message", optional=True),
)


def show(viewer: Viewer) -> None:
    rows = []
    for kind, (name, gives) in _INPUTS.items():
        is_loaded = kit.is_measured(viewer.snapshot, kind)
        status = kit.Badge("Loaded", "blue") if is_loaded else kit.Badge("Not measured")
        rows.append({"name": name, "status": status, "gives": gives, "how": "" if is_loaded else HOW_TO_SUPPLY[kind]})
    with kit.card("What is measured", "Only the bill is needed to start. Each other input adds figures."):
        kit.short_table(rows, _COLUMNS)
