"""Forms for rates and exchange rates. What is typed in becomes a load."""

from collections.abc import Mapping
from datetime import date

import streamlit as st

from app.dashboard import kit
from app.dashboard.viewer import Viewer
from ingest.files.records import from_records
from models.core.currencies import currency_codes
from models.core.days import day_of, month_of, now
from models.core.errors import Refused
from models.operations import writer
from models.planning.owned_hardware import Server, owned_rate
from models.reports.prices import billed_gpus

_SAVED = "prices.saved"
_OWNED, _TYPED = "Owned hardware", "An hourly price"


def confirm() -> None:
    if receipt := st.session_state.pop(_SAVED, None):
        st.success(kit.escape(receipt))


def gpu_rate(viewer: Viewer) -> None:
    billed = kit.cached(billed_gpus, viewer.snapshot)
    with st.container(horizontal=True):
        entry: dict[str, object] = {
            name: st.selectbox(label, known, None, key=f"rate_{name}", placeholder="Any", accept_new_options=True)
            for name, label, known in (
                ("cluster", "Cluster", sorted({row["cluster"] for row in billed})),
                ("gpu_model", "GPU model", sorted({row["gpu_model"] for row in billed if row["gpu_model"]})),
            )
        }
        entry["node_label"] = st.text_input("Node label", key="rate_node_label", placeholder="key=value")
    entry |= _dates_and_currency(viewer, "rate")
    if st.radio("Price", [_OWNED, _TYPED], horizontal=True, key="rate_way") == _OWNED:
        hourly = _owned(str(entry["currency"]))
    else:
        hourly = st.number_input("A GPU-hour", 0.0, value=None, format="%g", key="rate_hourly", width=240)
    if st.button("Save rate", type="primary", disabled=hourly is None):
        _save(viewer, "rates", entry | {"gpu_hourly": hourly})


def token_rate(viewer: Viewer) -> None:
    with st.form("token_rate", border=False):
        with st.container(horizontal=True):
            model = st.text_input("Model", key="tokens_model", placeholder="gpt-5*")
            entry: dict[str, object] = {
                f"{name}_per_million": st.number_input(label, 0.0, value=None, format="%g", key=f"tokens_{name}")
                for name, label in (("input", "Input"), ("cached_input", "Cached input"), ("output", "Output"))
            }
        entry |= _dates_and_currency(viewer, "tokens")
        if st.form_submit_button("Save price"):
            _save(viewer, "rates", entry | {"model": model}, {"the model": model.strip()})


def exchange_rate(viewer: Viewer) -> None:
    own = viewer.snapshot.settings.currency
    with st.form("exchange_rate", border=False):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            month = st.text_input("From the month", month_of(_today(viewer)), key="exchange_month")
            currency = st.selectbox("Currency", sorted(currency_codes() - {own}), None, key="exchange_currency")
            rate = st.number_input(f"{own} for one unit", 0.0, value=None, format="%g", key="exchange_value")
        if st.form_submit_button("Save exchange rate"):
            entry = {"month": month, "currency": currency, "rate": rate}
            _save(
                viewer,
                "exchange_rates",
                entry,
                {"the month": month.strip(), "the currency": currency, "the rate": rate},
            )


def _owned(currency: str) -> float | None:
    with st.container(horizontal=True):
        price = st.number_input("Server's price", 0.0, value=None, format="%.0f", step=1000.0, key="owned_price")
        gpus = st.number_input("GPUs in it", 1, value=8, key="owned_gpus")
        years = st.number_input("Life, years", 0.25, value=4.0, step=0.5, format="%g", key="owned_years")
        hosting = st.number_input("Hosting and support a month", 0.0, step=50.0, format="%g", key="owned_hosting")
    with st.container(horizontal=True):
        watts = st.number_input("Average draw, watts", 0.0, step=100.0, format="%g", key="owned_watts")
        about = "What the site draws for each watt of the server's, cooling included."
        pue = st.number_input("Site's PUE", 1.0, value=1.4, step=0.1, format="%g", key="owned_pue", help=about)
        per_kwh = st.number_input("Price of a kWh", 0.0, step=0.01, format="%g", key="owned_kwh")
    st.caption(
        "The cost is spread over every hour of the server's life, since the ledger charges unused hours as idle. "
        "OpenCost's prices for CPU and memory stay, so leave their part of the server out or set them to zero there."
    )
    if price is None:
        return None
    rate = owned_rate(Server(price, gpus, years, watts, pue, per_kwh, hosting))
    st.markdown(
        f"**{rate.hourly:,.4f} {currency} a GPU-hour:** {rate.depreciation:,.4f} depreciation, "
        f"{rate.power:,.4f} power and {rate.hosting:,.4f} hosting."
    )
    return rate.hourly


def _dates_and_currency(viewer: Viewer, key: str) -> dict[str, object]:
    own = viewer.snapshot.settings.currency
    with st.container(horizontal=True):
        return {
            "starts": st.date_input("From", _today(viewer).replace(day=1), key=f"{key}_starts"),
            "ends": st.date_input("Until, if it ends", None, key=f"{key}_ends"),
            "currency": st.selectbox("Currency", [own, *sorted(currency_codes() - {own})], key=f"{key}_currency"),
        }


def _today(viewer: Viewer) -> date:
    return day_of(now(), viewer.snapshot.settings.zone)


def _save(viewer: Viewer, kind: str, entry: Mapping[str, object], needed: Mapping[str, object] | None = None) -> None:
    with kit.refusals():
        if missing := [name for name, value in (needed or {}).items() if value in (None, "")]:
            raise Refused(f"Fill in {' and '.join(missing)}.")
        with st.spinner("Saving…"):
            batch = from_records(kind, [entry], name="typed in", settings=viewer.snapshot.settings)
            [receipt] = writer.load(viewer.home, [batch])
        st.session_state[_SAVED] = str(receipt)
        st.rerun()
