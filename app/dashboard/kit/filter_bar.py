"""The period, cluster, team and service filters."""

from collections.abc import Callable, Collection
from datetime import date
from typing import Any, Literal

import streamlit as st

from app.dashboard.kit import formats, links, url
from app.dashboard.kit.caching import cached
from app.dashboard.kit.text import escape
from models.core.filters import EVERYTHING, ROLES, Filters, Role
from models.core.settings import name_key
from models.published.snapshot import Snapshot
from models.reports.names import known_names, spelled
from models.reports.periods import named_periods, period_before
from models.reports.prices.unset import unset_prices

ALL_FILTERS = ("period", "cluster", "team", "service")
_CUSTOM = "Custom"
_CHOSEN = "kit.filters"


def filters() -> Filters:
    """What the filter bar of this page is set to."""
    chosen: Filters = st.session_state.get(_CHOSEN, EVERYTHING)
    return chosen


def set_filters(chosen: Filters) -> None:
    st.session_state[_CHOSEN] = chosen


def before(snapshot: Snapshot, chosen: Filters) -> Filters | None:
    """The period before, if both it and this one are fully billed and priced, so that a change means something."""
    earlier = cached(period_before, snapshot, chosen)
    return None if earlier and unset_prices(snapshot, earlier) else earlier


def filter_bar(
    snapshot: Snapshot, hide: Collection[str], default_days: int, lead: Callable[[], None] | None = None
) -> None:
    """Hidden filters pick everything on this page, and keep their choice for the next."""
    st.session_state[_CHOSEN] = EVERYTHING
    if set(hide) == set(ALL_FILTERS) or not (periods := cached(named_periods, snapshot)):
        return
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center", key="filters"):
        if lead:
            lead()
        first, last = (None, None) if "period" in hide else _period(periods, f"Last {default_days} days")
        names = [() if role in hide else _names(snapshot, role) for role in ROLES]
    st.session_state[_CHOSEN] = Filters(first, last, *names)
    for role in ROLES:
        if role not in hide:
            stop_if_unknown(snapshot, role)


def named(snapshot: Snapshot, role: Role, parameter: str | None = None) -> list[str]:
    """What the URL names, spelled as the reports spell it."""
    asked = url.get_all(parameter or role)
    return list(dict.fromkeys(spelled(snapshot, role, name) or name for name in asked))


def stop_if_unknown(snapshot: Snapshot, role: Role, parameter: str | None = None, also: Collection[str] = ()) -> None:
    """A member is told the same of another team as of one that does not exist.

    `also` has names that today's data may lack, such as a closed statement's.
    """
    asked, others = named(snapshot, role, parameter), set(map(name_key, also))
    if unknown := [name for name in asked if not spelled(snapshot, role, name) and name_key(name) not in others]:
        among = "" if snapshot.teams is None else " among those that you can see"
        st.warning(escape(f"There is no {role} named “{unknown[0]}”{among}."), icon=":material/search_off:")
        rest = [name for name in asked if name not in unknown]
        links.link(links.here().view.path, "Go on without it", **{parameter or role: rest})
        st.stop()


def choose_one(snapshot: Snapshot, role: Literal["team", "service"], options: list[str]) -> str | None:
    """One of `options` or all, for a page that has no such filter. It is the filter's own choice."""
    stop_if_unknown(snapshot, role, also=options)
    value = next(iter(named(snapshot, role)), None)
    shown = options if value is None or value in options else [*options, value]
    look: dict[str, Any] = {"placeholder": f"All {role}s", "label_visibility": "collapsed", "width": 240}
    st.selectbox(role.capitalize(), shown, None, **url.bound(role, value), **look)
    return value


def format_period(snapshot: Snapshot, chosen: Filters) -> str:
    if not chosen.first_day or not chosen.last_day:
        return ""
    return f"{formats.days(chosen.first_day, chosen.last_day)}, {snapshot.settings.timezone}"


def _period(periods: dict[str, tuple[date, date]], default: str) -> tuple[date, date]:
    icon = ":material/calendar_month:"
    name = url.choose("Period", "period", [*periods, _CUSTOM], default, label_visibility="collapsed", icon=icon)
    if name != _CUSTOM:
        return periods[name]
    return url.choose_days("Days", "days", periods[default], quick_select_options=False, label_visibility="collapsed")


def _names(snapshot: Snapshot, role: Role) -> tuple[str, ...]:
    picked = named(snapshot, role)
    options = dict.fromkeys([*cached(known_names, snapshot)[role], *picked])  # an unknown name can then be taken out
    st.multiselect(
        role.capitalize(), options, placeholder=f"All {role}s", label_visibility="collapsed", **url.bound(role, picked)
    )
    return tuple(picked)
