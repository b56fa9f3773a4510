"""Which team or service a page is about."""

from dataclasses import replace
from typing import Literal

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import links
from app.dashboard.kit.filter_bar import named, stop_if_unknown
from app.dashboard.viewer import Viewer, current
from app.reports import costs
from models.core.filters import ROLES, Filters
from models.core.names import some_of
from models.reports.names import by_cost, known_names, services_of
from models.reports.overview import totals

_LIMIT = 8


def page(role: Literal["team", "service"], question: str) -> tuple[Viewer, Filters, str]:
    """Starts the page. The name is the link's, else the filter's, else that of the most expensive under the filters.

    It has a parameter of its own, so that looking at one team does not narrow every other page.
    """
    snapshot = current().snapshot
    workload = kit.url.get("runs") if role == "service" else None
    users = kit.cached(services_of, snapshot, workload) if workload else []
    parameter = "name" if kit.url.get("name") else role
    known = kit.cached(known_names, snapshot)[role]
    asked = users if workload and parameter == role else named(snapshot, role, parameter)
    narrowed = Filters(None, None, *(tuple(named(snapshot, one)) for one in ROLES))
    names = asked or kit.cached(by_cost, snapshot, role, narrowed) or kit.cached(by_cost, snapshot, role) or known
    name = next(iter(names), "")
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
    other_role, unused = ("service", narrowed.services) if role == "team" else ("team", narrowed.teams)
    if unused:
        st.caption(kit.escape(f"This is the whole {role}. The {other_role} filter ({some_of(unused)}) is not applied."))
    if others := [links.in_text("service", other) for other in users if other != name]:
        st.caption(
            f"{kit.escape(workload)} also works for {', '.join(others[:_LIMIT])}{' and more' * bool(others[_LIMIT:])}."
        )
    filters = replace(filters, teams=(name,)) if role == "team" else replace(filters, services=(name,))
    if narrowed.clusters:
        _stop_if_elsewhere(viewer, filters, name)
    return viewer, filters, name


def _stop_if_elsewhere(viewer: Viewer, filters: Filters, name: str) -> None:
    """Under a cluster filter that leaves nothing of it, every card would say that data is missing."""
    rows = kit.cached(costs.ledger, viewer.snapshot, replace(filters, clusters=()), ["cluster"]).rows
    if rows and not kit.cached(totals, viewer.snapshot, filters):
        chosen, actual = some_of(filters.clusters), some_of([row["cluster"] for row in rows])
        st.info(kit.escape(f"{name} has no cost in {chosen} in this period. It runs in {actual}."))
        kit.link(links.here().view.path, "Show it in every cluster", name=name, cluster=None)
        st.stop()
