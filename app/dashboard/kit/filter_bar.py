"""The period, cluster, team and service filters. They are kept in the URL, and from page to page."""

from collections.abc import Collection
from dataclasses import replace
from datetime import date
from typing import Any

import streamlit as st

from app.dashboard.kit import formats
from app.dashboard.kit.caching import cached
from models.core.filters import EVERYTHING, Filters
from models.published.snapshot import Snapshot
from models.reports.periods import filter_choices, named_periods, period_before

ALL_FILTERS = ("period", "cluster", "team", "service")
_CUSTOM = "Custom"
_CHOSEN = "kit.filters"


def filters() -> Filters:
    """What the filter bar of this page is set to."""
    chosen: Filters = st.session_state.get(_CHOSEN, EVERYTHING)
    return chosen


def before(snapshot: Snapshot, chosen: Filters) -> Filters | None:
    """The period before, if both it and this one are fully billed, so that a change means something."""
    return cached(period_before, snapshot, chosen)


def filter_bar(snapshot: Snapshot, default_days: int = 30) -> None:
    """Drawn by the main script, since only its widgets keep their place in the URL from page to page."""
    periods, choices = cached(named_periods, snapshot), cached(filter_choices, snapshot)
    st.session_state[_CHOSEN] = EVERYTHING
    if periods:
        with st.container(horizontal=True, gap="xsmall", key="filters"):
            first, last = _period(periods, f"Last {default_days} days")
            names = [_names(name, choices[name]) for name in ("cluster", "team", "service")]
        st.session_state[_CHOSEN] = Filters(first, last, *names)


def hide_filters(names: Collection[str]) -> None:
    """Hidden filters pick everything on this page, and keep their choice for the next."""
    if not names:
        return
    blank: dict[str, Any] = {f"{name}s": () for name in names if name != "period"}
    selectors = [f".st-key-{name}" for name in names]
    if "period" in names:
        blank |= {"first_day": None, "last_day": None}
        selectors.append(".st-key-days")
    if set(names) == set(ALL_FILTERS):
        selectors = ["div:has(> .st-key-filters)"]
    st.html(f"<style>{', '.join(selectors)} {{ display: none; }}</style>")
    st.session_state[_CHOSEN] = replace(filters(), **blank)


def period_in_words(snapshot: Snapshot, chosen: Filters) -> str:
    if not chosen.first_day or not chosen.last_day:
        return ""
    return f"{formats.days(chosen.first_day, chosen.last_day)}, {snapshot.settings.timezone}"


def _period(periods: dict[str, tuple[date, date]], default: str) -> tuple[date, date]:
    options = [*periods, _CUSTOM]
    name = st.selectbox(
        "Period",
        options,
        options.index(default),
        key="period",
        label_visibility="collapsed",
        icon=":material/calendar_month:",
        bind="query-params",
        persist_state="session",
    )
    if name != _CUSTOM:
        return periods[name]
    picked = st.date_input(
        "Days",
        periods[default],
        format="YYYY-MM-DD",
        quick_select_options=False,
        key="days",
        label_visibility="collapsed",
        bind="query-params",
        persist_state="session",
    )
    return (min(picked), max(picked)) if picked else periods[default]


def _names(name: str, options: list[str]) -> tuple[str, ...]:
    picked = st.multiselect(
        name.capitalize(),
        options,
        placeholder=f"All {name}s",
        key=name,
        label_visibility="collapsed",
        bind="query-params",
        persist_state="session",
    )
    return tuple(picked)
