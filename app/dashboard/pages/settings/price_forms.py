"""Forms for rates and exchange rates. What is typed in becomes a load."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import fields
from app.dashboard.pages.settings import review
from app.dashboard.viewer import Viewer
from models.core.currencies import currency_codes
from models.core.days import day_of, month_of, now
from models.core.errors import Refused
from models.planning.owned_hardware import owned_rate
from models.reports.prices import billed_gpus
from models.statements import months
from models.statements.reading import known_months

_RATE, _TOKEN_RATE, _EXCHANGE = map(fields.Form, ("rate", "tokens", "exchange"))
_OWNED, _TYPED = "Owned hardware", "An hourly price"
TOKENS = {"input": "Input", "cached_input": "Cached input", "output": "Output"}


def gpu_rate(viewer: Viewer) -> None:
    with st.grid(3, min_column_width=200):
        entry = which_gpus(viewer, _RATE)
        entry["node_label"] = st.text_input("Node label", key=_RATE.key("node_label"), placeholder="key=value")
        entry |= dates(viewer, _RATE)
        currency = fields.currency("Currency", viewer.snapshot.settings.currency, _RATE.key("currency"))
    with kit.refusals():
        if st.radio("Price", [_OWNED, _TYPED], horizontal=True, key=_RATE.key("way")) == _OWNED:
            hourly = _owned(currency)
        else:
            with st.container(width=240):
                typed = fields.number("A GPU-hour", _RATE.key("hourly"), currency=currency, is_rate=True)
            hourly = typed.value(0)
        if st.button("Review rate", type="primary"):
            fields.require({"From": entry["starts"], "the price": hourly})
            which = ", ".join(str(entry[name]) for name in ("cluster", "gpu_model", "node_label") if entry[name])
            title = f"{which or 'Every GPU'} at {hourly:,.4f} {currency} an hour, from {entry['starts']}"
            review.enter(viewer, _RATE, title, "rates", entry | {"gpu_hourly": hourly, "currency": currency})


def token_rate(viewer: Viewer) -> None:
    with st.grid(4, min_column_width=160):
        model = st.text_input("Model", key=_TOKEN_RATE.key("model"), placeholder="gpt-5*").strip()
        prices = {name: fields.number(label, _TOKEN_RATE.key(name), is_rate=True) for name, label in TOKENS.items()}
        entry = dates(viewer, _TOKEN_RATE)
        currency = fields.currency("Currency", viewer.snapshot.settings.currency, _TOKEN_RATE.key("currency"))
    if st.button("Review price"):
        with kit.refusals():
            fields.require({"Model": model, "From": entry["starts"]})
            entry |= {f"{name}_per_million": one._replace(currency=currency).value(0) for name, one in prices.items()}
            title = f"Price of {model}, from {entry['starts']}"
            review.enter(viewer, _TOKEN_RATE, title, "rates", entry | {"model": model, "currency": currency})


def exchange_rate(viewer: Viewer) -> None:
    with st.grid(4, min_column_width=160):
        month = st.text_input("From the month", month_of(first_open_day(viewer)), key=_EXCHANGE.key("month")).strip()
        currency = st.selectbox("Other currency", sorted(currency_codes()), None, key=_EXCHANGE.key("currency"))
        about = "Choose another only to prepare for changing the home's currency."
        own = fields.currency("Into", viewer.snapshot.settings.currency, _EXCHANGE.key("into"), about)
        typed = fields.number(f"{own} for one unit", _EXCHANGE.key("value"), currency=own, is_rate=True)
    if st.button("Review exchange rate"):
        with kit.refusals():
            rate = typed.value(0)
            fields.require({"From the month": month, "Other currency": currency, typed.label: rate})
            if currency == own:
                raise Refused("Choose two different currencies.")
            entry = {"month": month, "currency": currency, "rate": rate, "home_currency": own}
            review.enter(viewer, _EXCHANGE, f"1 {currency} at {rate:g} {own}, from {month}", "exchange_rates", entry)


def first_open_day(viewer: Viewer) -> date:
    """The first day after the last closed month, so that by default an entry causes no correction."""
    known = kit.cached(known_months, viewer.snapshot)
    if closed := [month for month, is_closed in known.items() if is_closed]:
        return months.first_day(months.after(max(closed)))
    return months.first_day(min(known, default=month_of(day_of(now(), viewer.snapshot.settings.zone))))


def _owned(currency: str) -> float | None:
    about_pue = "What the site draws for each watt of the server's, cooling included."
    with st.grid(4, min_column_width=190):
        price = fields.number("Server's price", _RATE.key("price"), currency=currency)
        gpus = fields.number("GPUs in it", _RATE.key("gpus"), 8)
        years = fields.number("Life, years", _RATE.key("years"), 4)
        hosting = fields.number("Hosting and support a month", _RATE.key("hosting"), 0, currency=currency)
        watts = fields.number("Average draw, watts", _RATE.key("watts"), 0)
        pue = fields.number("Site's PUE", _RATE.key("pue"), 1.4, about=about_pue, is_rate=True)
        per_kwh = fields.number("Price of a kWh", _RATE.key("kwh"), 0, currency=currency, is_rate=True)
    st.caption(
        "The cost is spread over every hour of the server's life, since the ledger charges unused hours as idle. "
        "OpenCost's prices for CPU and memory stay, so leave their part of the server out or set them to zero there."
    )
    if not price.text:
        return None
    if gpus.needed(1) % 1:
        raise Refused("GPUs in it must be a whole number.")
    running = watts.needed(0), pue.needed(1), per_kwh.needed(0), hosting.needed(0)
    rate = owned_rate(price.needed(0), int(gpus.needed()), years.needed(0.25), *running)
    st.markdown(
        f"**{rate.hourly:,.4f} {currency} a GPU-hour:** {rate.depreciation:,.4f} depreciation, "
        f"{rate.power:,.4f} power and {rate.hosting:,.4f} hosting."
    )
    return rate.hourly


def dates(viewer: Viewer, form: fields.Form) -> dict[str, object]:
    return {
        "starts": st.date_input("From", first_open_day(viewer), key=form.key("starts"), format="YYYY-MM-DD"),
        "ends": st.date_input("Until, if it ends", None, key=form.key("ends"), format="YYYY-MM-DD"),
    }


def which_gpus(viewer: Viewer, form: fields.Form) -> dict[str, object]:
    billed: Sequence[Mapping[str, Any]] = kit.cached(billed_gpus, viewer.snapshot)
    return {
        name: fields.name(label, sorted({row[name] for row in billed} - {None, ""}), form.key(name), placeholder="Any")
        for name, label in (("cluster", "Cluster"), ("gpu_model", "GPU model"))
    }
