"""Asks for the GPU prices that nobody set, and shows those clusters' hours in place of their money."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from app.dashboard.flashes import flash
from app.dashboard.kit import fields
from app.dashboard.kit.caching import cached
from app.dashboard.kit.entries import typed_batch
from app.dashboard.kit.notices import saving
from app.dashboard.kit.tables import Column, table
from app.dashboard.kit.text import escape
from app.dashboard.viewer import Viewer
from app.reports.costs import ledger
from models.core.errors import Refused
from models.core.filters import Filters
from models.core.names import some_of
from models.operations import writer
from models.reports.prices.unset import UnsetPrice, rate_for, unset_prices

_HOURS = ("cluster", Column("team", "Team"), "state", "gpu_hours")


def ask_for_prices(viewer: Viewer, filters: Filters) -> None:
    if not (unset := cached(unset_prices, viewer.snapshot, filters)):
        return
    clusters = tuple(sorted({row["cluster"] for row in unset}))
    with st.container(border=True, gap="xsmall"):
        st.markdown(f"##### What do the GPUs of {escape(some_of(clusters))} cost?", anchors=False)
        st.caption(
            "Nobody has set their price in OpenCost, so its figure is a placeholder. Until there is one, the money "
            "on every page is that of other clusters alone, and statements and money alerts wait."
            + " Ask an admin to set it."
            * (not viewer.is_admin)
        )
        if viewer.is_admin:
            _form(viewer, [row for row in cached(unset_prices, viewer.snapshot) if row["cluster"] in clusters])
        rows = cached(ledger, viewer.snapshot, replace(filters, clusters=clusters), ["cluster", "team", "state"]).rows
        if held := sorted((row for row in rows if row["gpu_hours"]), key=lambda row: -row["gpu_hours"]):
            table(held, _HOURS, max_rows=8)


def _form(viewer: Viewer, unset: Sequence[UnsetPrice]) -> None:
    has_several = len({row["cluster"] for row in unset}) > 1
    with st.form("unset prices", border=False):
        with st.grid(3, min_column_width=240):
            typed = [
                fields.number(
                    (row["gpu_model"] or "GPUs of unknown model") + f" in {row['cluster']}" * has_several,
                    f"unset price {row['cluster']} {row['gpu_model']}",
                    placeholder=f"{row['currency']} a card-hour; OpenCost has {row['opencost_price']:g}",
                    currency=row["currency"],
                    is_rate=True,
                )
                for row in unset
            ]
        with st.container(horizontal=True):
            is_saved = st.form_submit_button("Save prices", type="primary")
            is_confirmed = st.form_submit_button("Keep OpenCost's where empty")
        st.caption("For hardware that you own, Settings › Prices computes an hourly price from what you paid.")
    if is_saved or is_confirmed:
        with saving():
            rates = [
                rate_for(row, one.exact(0)) for row, one in zip(unset, typed, strict=True) if one.text or is_confirmed
            ]
            if not rates:
                raise Refused("Fill in a price.")
            [receipt] = writer.load(viewer.home, [typed_batch("rates", rates, viewer.snapshot.settings)])
            flash(f"Saved as rates. They are load {receipt.id}, which the Data page can undo.")
