"""What the GPU money bought."""

from app.dashboard import kit
from app.dashboard.kit import charts
from models.reports.ledger import ledger

viewer, filters = kit.page("Overview", "What did the GPU money buy?")
with kit.card("Daily cost", "Every line of the bill, by what the GPU was doing."):
    charts.draw(
        charts.daily_bars(kit.cached(ledger, viewer.snapshot, filters, ("day", "family")), by="family")
    )
    rows = kit.cached(ledger, viewer.snapshot, filters, ("team", "state"))
    charts.draw(charts.ranked_bars(rows, "team", by="state"))
    kit.table(
        rows,
        [
            kit.Column("team", "Team"),
            kit.Column("state", "State", "state"),
            kit.Column("cost", "Cost", "money"),
        ],
        download="ledger",
    )
