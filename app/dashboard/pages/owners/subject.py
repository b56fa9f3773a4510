"""Which team or service a page is about."""

from dataclasses import replace
from typing import Literal

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import links
from app.dashboard.kit.filter_bar import named, stop_if_unknown
from app.dashboard.viewer import Viewer, current
from models.core.filters import Filters
from models.reports.names import by_cost, known_names, services_of

_LIMIT = 8


def page(role: Literal["team", "service"], question: str) -> tuple[Viewer, Filters, str]:
    """Starts the page. The name is the link's, else the filter's, else that of the most expensive.

    It has a parameter of its own, so that looking at one team does not narrow every other page.
    """
    snapshot = current().snapshot
    workload = kit.url.get("runs") if role == "service" else None
    users = kit.cached(services_of, snapshot, workload) if workload else []
    parameter = "name" if kit.url.get("name") else role
    known = kit.cached(known_names, snapshot)[role]
    asked = users if workload and parameter == role else named(snapshot, role, parameter)
    name = next(iter(asked or kit.cached(by_cost, snapshot, role) or known), "")
    is_found = name in known and bool(asked or not workload)

    def picker() -> None:
        if is_found:
            icon = f":material/{links.here().page.icon}:"
            kit.url.choose(
                role.capitalize(), "name", known, name, quietly=True, label_visibility="collapsed", icon=icon
            )

    viewer, filters = kit.page(question, title=name if is_found else "", hide=["team", "service"], lead=picker)
    if workload and not asked:
        st.warning(kit.escape(f"No service that you can see runs on “{workload}”."), icon=":material/search_off:")
        st.stop()
    if not users:
        stop_if_unknown(snapshot, role, parameter)
    if others := [links.in_text("service", other) for other in users if other != name]:
        st.caption(
            f"{kit.escape(workload)} also works for {', '.join(others[:_LIMIT])}{' and more' * bool(others[_LIMIT:])}."
        )
    return viewer, replace(filters, teams=(name,)) if role == "team" else replace(filters, services=(name,)), name
