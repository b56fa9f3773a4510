"""Tariffs and reservations in force, and the forms that add them."""

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column, fields
from app.dashboard.kit.tables import Columns
from app.dashboard.pages.settings import known, review, tab
from app.dashboard.pages.settings.price_forms import TOKENS, dates, which_gpus
from app.dashboard.viewer import Viewer
from ingest.sources.prometheus.quotas import Quota, nominal_quotas
from models.core.days import now
from models.core.settings import name_key
from models.reports import pools

_TARIFF, _RESERVATION, _QUOTAS = map(fields.Form, ("tariff", "reservation", "quotas"))
_PER_MILLION = [Column(f"{name}_per_million", label, "exact") for name, label in TOKENS.items()]
_TARIFFS: Columns = ["starts", "ends", Column("workload", "Workload"), *_PER_MILLION, "currency", "load_id"]
_RESERVATIONS = ("starts", "ends", "team", Column("gpus", "GPUs", "exact"), "cluster", "gpu_model", "load_id")


def _tariff(viewer: Viewer) -> None:
    if not (workloads := kit.cached(pools.pools, viewer.snapshot)):
        kit.nothing("A tariff needs a workload with request records, and none has any yet.")
        return
    with st.grid(3, min_column_width=220):
        workload = st.selectbox("Workload", workloads, key=_TARIFF.key("workload"))
        days = dates(viewer, _TARIFF)
        suggested = kit.cached(pools.break_even, viewer.snapshot, workload)
        typed = {
            name: fields.number(
                label, _TARIFF.key(workload, name), suggested and float(getattr(suggested, name)), is_rate=True
            )
            for name, label in TOKENS.items()
        }
    st.caption(
        f"Prices are in {viewer.snapshot.settings.currency} a million tokens. Those filled in would have broken even "
        f"over the last {pools.BREAK_EVEN_DAYS} days, idle and overhead included."
        if suggested
        else f"No break-even price: it needs token counts and GPU prices in the last {pools.BREAK_EVEN_DAYS} days."
    )
    if st.button("Review tariff", type="primary"):
        with kit.refusals():
            prices = {
                f"{name}_per_million": one.value(0) if name == "cached_input" else one.needed(0)
                for name, one in typed.items()
            }
            entry = {"workload": workload, "currency": viewer.snapshot.settings.currency, **days, **prices}
            review.enter(viewer, _TARIFF, f"Tariff of {workload}, from {days['starts']}", "tariffs", entry)


def _reservation(viewer: Viewer) -> None:
    with st.grid(3, min_column_width=220):
        team = fields.name("Team", known.teams(viewer), _RESERVATION.key("team"))
        days = dates(viewer, _RESERVATION)
        gpus = fields.number("GPUs", _RESERVATION.key("gpus"), about="0 ends the team's reservation.")
        selectors = which_gpus(viewer, _RESERVATION)
    if st.button("Review reservation"):
        with kit.refusals():
            fields.require({"Team": team})
            entry = {"team": team, "gpus": gpus.needed(0), **selectors, **days}
            title = f"{gpus.text} GPUs for {team}, from {days['starts']}"
            review.enter(viewer, _RESERVATION, title, "reservations", entry)


def _from_kueue(viewer: Viewer) -> None:
    if st.button("Read Kueue's quotas"):
        with kit.refusals():
            st.session_state[_QUOTAS.key("read")] = nominal_quotas(viewer.snapshot.settings, now())
    quotas: list[Quota] = st.session_state.get(_QUOTAS.key("read"), [])
    if not quotas:
        return
    teams, chosen = {name_key(team): team for team in known.teams(viewer)}, dict[tuple[str, str | None], float]()
    with st.grid(3, min_column_width=220):
        for one in quotas:
            queue = "/".join(filter(None, (one["cluster"], one["queue"])))
            label, key = f"{queue}: {one['gpus']:g} GPUs", _QUOTAS.key("queue", queue)
            same_name = teams.get(name_key(one["queue"]))
            if team := fields.name(label, [*teams.values()], key, same_name, placeholder="No team"):
                chosen[team, one["cluster"]] = chosen.get((team, one["cluster"]), 0) + one["gpus"]
        # A quota that was read today says nothing of earlier days.
        starts = st.date_input("From", now().date(), key=_QUOTAS.key("starts"), format="YYYY-MM-DD")
    if st.button("Review quotas", disabled=not chosen):
        rows = [
            {"starts": starts, "team": team, "cluster": place, "gpus": gpus} for (team, place), gpus in chosen.items()
        ]
        with kit.refusals():
            review.enter(viewer, _QUOTAS, f"Kueue's quotas as reservations, from {starts}", "reservations", *rows)


with tab.page("What do teams pay for shared GPUs?", edits_file=False) as viewer:
    with kit.card("Tariffs", "Teams pay a price for a million tokens, and the pool's owner bears the difference."):
        if tariffs := kit.cached(pools.tariffs, viewer.snapshot):
            kit.table(tariffs, _TARIFFS, download="tariffs", max_rows=8)
        _tariff(viewer)
    with kit.card("Reservations", "A team pays for the GPUs that it reserved, used or not."):
        if reservations := kit.cached(pools.reservations, viewer.snapshot):
            kit.table(reservations, _RESERVATIONS, download="reservations", max_rows=8)
        _reservation(viewer)
    if viewer.snapshot.settings.prometheus:
        with kit.card("Reservations from Kueue", "No bill changes until you save them."):
            _from_kueue(viewer)
