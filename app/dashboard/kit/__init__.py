"""What every page is made of, so that they all look and read alike.

    viewer, filters = kit.page("What does a token cost?", hide=["service"])
    rows = kit.cached(serving, viewer.snapshot, filters)
    kit.headline(kit.Figure("Spend", total, "Everything that OpenCost billed."))
    with kit.card("Cost by workload", "One sentence that defines it."):
        charts.draw(charts.ranked_bars(rows, "workload", "cost"))
        kit.table(rows, ["workload", kit.Column("requests", "Requests", "count")], download="serving")

The kit escapes the text that it is given. Text that goes straight to Streamlit needs `escape`.
"""

from app.dashboard.flashes import flash
from app.dashboard.kit import charts, colors, formats, url
from app.dashboard.kit.caching import cached
from app.dashboard.kit.filter_bar import ALL_FILTERS, before, choose_one, filters
from app.dashboard.kit.formats import count, money, number, percent, unit_cost
from app.dashboard.kit.layout import Figure, card, compared, headline, page, side_by_side
from app.dashboard.kit.links import link
from app.dashboard.kit.notices import is_measured, not_measured, notes, nothing, refusals, saving, show_flashes
from app.dashboard.kit.tables import Badge, Column, download, download_csv, short_table, table
from app.dashboard.kit.text import chart_text, escape, prose
