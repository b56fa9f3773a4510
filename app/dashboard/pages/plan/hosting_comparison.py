"""One workload against a hosted API: one that the ledger has calls to, or one whose prices are given."""

import plotly.graph_objects as go
import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column, Figure, charts, colors
from app.dashboard.pages.plan import planner_notes
from app.dashboard.viewer import Viewer
from app.reports import sizing
from models.core.filters import Filters
from models.planning import self_hosting
from models.planning.self_hosting import BY_GIVEN_PRICES, Hosting
from models.planning.throughput import NO_TOKENS

_TYPED = "Prices that I type"
_HOW = {
    self_hosting.BY_OUTCOMES: "Estimated, for as many verified outcomes at the API's measured cost of each.",
    self_hosting.BY_MEASURED_PRICE: "Estimated, for today's {} tokens at the API's measured price.",
    BY_GIVEN_PRICES: "Estimated, for today's {} tokens.",
}
_QUALITY = ("side", "service", Column("cost_per_verified", "Per verified outcome", "unit_cost"), "pass_rate")


def show(viewer: Viewer, filters: Filters, workload: str) -> None:
    st.subheader("Self-hosted or a hosted API", anchor=False)
    if not (row := _chosen(viewer, filters, workload)):
        return
    volume = row["break_even_monthly_tokens"]
    idle, warm = kit.money(row["monthly_idle_cost"]), kit.money(row["monthly_warm_hold_cost"])
    kit.headline(
        Figure(
            "Self-hosted, a month",
            row["monthly_cost"],
            f"This period over 730 hours, with {warm} of warm hold and {idle} of idle nodes.",
        ),
        Figure(
            "Hosted, a month",
            row["hosted_monthly_cost"],
            _HOW[row["compared_by"]].format(self_hosting.millions(row["monthly_tokens"])),
        ),
        Figure(
            "Break-even",
            volume and self_hosting.millions(volume),
            "Tokens a month above which self-hosting is cheaper.",
            missing="Never",
        ),
    )
    planner_notes.answer(self_hosting.verdict(row))
    if row["hosted_service"]:
        with kit.card("Both sides, as measured", row["note"] or ""):
            own = ("Self-hosted", row["service"], row["cost_per_verified"], row["pass_rate"])
            hosted = ("Hosted API", row["hosted_service"], row["hosted_cost_per_verified"], row["hosted_pass_rate"])
            keys = ("side", "service", "cost_per_verified", "pass_rate")
            kit.short_table([dict(zip(keys, side, strict=True)) for side in (own, hosted)], _QUALITY)
    elif row["note"]:
        planner_notes.doubts([row["note"]])
    _by_volume(row)


def _chosen(viewer: Viewer, filters: Filters, workload: str) -> Hosting | None:
    snapshot = viewer.snapshot
    has_calls = kit.cached(self_hosting.hosted_models, snapshot, filters)
    offers = kit.cached(sizing.self_host, snapshot, filters, workload=workload).rows if has_calls else []
    measured = {one["hosted"]: one for one in offers if one["compared_by"] != BY_GIVEN_PRICES}
    saved = self_hosting.saved_prices(snapshot)
    with st.container(horizontal=True):
        names = [*measured, *(saved or [_TYPED])]
        name = kit.url.choose("Hosted API", "api", names, width=340) if measured or saved else _TYPED
        if name in measured:
            return measured[name]
        input_price, output_price = (
            kit.url.enter(
                f"A million {side} tokens, {snapshot.settings.currency}",
                f"{side}_price:{name}",
                price,
                placeholder="The API's price",
            )
            for side, price in zip(("input", "output"), saved.get(name, (None, None)), strict=True)
        )
    if input_price is None or output_price is None:
        st.info("Enter the API's two prices to see the volume at which self-hosting breaks even.")
        return None
    if not (rows := kit.cached(sizing.self_host, snapshot, filters, input_price, output_price, workload).rows):
        kit.not_measured("The mix of input and output tokens", how=NO_TOKENS)
        return None
    return {**rows[0], "hosted": name}


def _by_volume(row: Hosting) -> None:
    with kit.card("Monthly cost by volume", "Self-hosting costs the same until it needs more replicas."):
        figure, (tokens, hosted_cost) = go.Figure(), self_hosting.far_end(row)
        charts.add_line(figure, [0, tokens], [row["monthly_cost"]] * 2, "Self-hosted", colors.BLUE)
        charts.add_line(figure, [0, tokens], [0.0, hosted_cost], "Hosted API", colors.ORANGE, "dash")
        charts.add_points(figure, [row["monthly_tokens"]], [row["monthly_cost"]], "Today", colors.GREEN, "star")
        charts.draw(figure.update_xaxes(title="Tokens a month").update_yaxes(**charts.value_axis("money")))
        kit.download_csv([row], "self-hosting")
