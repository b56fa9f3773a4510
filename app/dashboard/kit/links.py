"""Links between views. Each keeps the URL's parameters."""

from collections.abc import Sequence
from typing import Any, NamedTuple
from urllib.parse import urlencode

import streamlit as st

from app.dashboard.kit import url
from app.dashboard.kit.text import escape
from app.dashboard.navigation import SCRIPTS, Page, View, first_view, sections_for, views_for

_PLACE = "kit.place"
Parameter = str | Sequence[str] | None
OWN_PAGES: dict[str, tuple[str, str]] = {
    "team": ("team", "name"),
    "service": ("service", "name"),
    "workload": ("service", "runs"),
    "task": ("tasks", "task"),
}
"""For each kind of name, the view that it leads to and the parameter that it sets."""


class Place(NamedTuple):
    page: Page
    view: View
    is_admin: bool


def route(is_admin: bool) -> st.Page:
    """Finds the view that the address names, and gives its script."""
    views = views_for(is_admin)
    start = views[first_view(is_admin)][1]
    scripts = [st.Page(SCRIPTS / start.script, title="Goodspend", url_path="start", default=True)]
    # Without an entry of its own, an admin's link would give a member Streamlit's "Page not found".
    closed = [path for path in views_for(is_admin=True) if path not in views]
    scripts += [st.Page(SCRIPTS / start.script, title=path, url_path=path) for path in closed]
    script = st.navigation([*scripts, *(_script(view) for _, view in views.values())], position="hidden")
    if script.url_path in closed:
        st.info("That link is to a page for admins, so this is your team's page.", icon=":material/lock:")
    page, view = views.get(script.url_path, views[start.path])
    st.session_state[_PLACE] = Place(page, view, is_admin)
    st.set_page_config(f"{view.tab or page.title} · Goodspend")
    return script


def here() -> Place:
    place: Place = st.session_state[_PLACE]
    return place


def menu() -> None:
    with st.container(gap=None, key="menu"):
        for name, pages in sections_for(here().is_admin).items():
            if name:
                st.caption(name)
            for page in pages:
                with st.container(key="open-page" if page == here().page else None):
                    _link(page.views[0], page.title, icon=f":material/{page.icon}:")


def tabs() -> None:
    if len(views := here().page.views) > 1:
        with st.container(horizontal=True, gap=None, key="tabs"):
            for view in views:
                with st.container(key="open-tab" if view == here().view else None, width="content"):
                    _link(view, view.tab)


def link(view: str, label: str, /, **query: Parameter) -> None:
    """A link to a view, if this viewer may open it. A parameter set to None is dropped."""
    if found := views_for(here().is_admin).get(view):
        st.page_link(
            _script(found[1]),
            label=f":primary[{escape(label)}]",
            icon=":material/arrow_forward:",
            icon_position="right",
            query_params=url.carried(query),
        )


def in_text(kind: str, name: str) -> str:
    """A name as a Markdown link to its page. Streamlit opens it in a new tab."""
    return f"[{escape(name)}]({_address(kind, name)})"


def button_column(kind: str, label: str, key: str, names: Sequence[str | None], **look: Any) -> Any:
    """A grid column of names that open their pages. Call `follow` after the grid."""
    width = 36 + 7 * max(len(name or "") for name in (label, *names))  # a grid measures only its first few cells
    return st.column_config.ButtonColumn(
        label, width=width, type="tertiary", alignment="left", key=f"{kind} {key}", **look
    )


def follow(kind: str, key: str, names: Sequence[str | None]) -> None:
    clicked = st.session_state.get(f"{kind} {key}")
    if clicked and clicked["label"] in names:
        # `st.switch_page` would first add this page, with the next one's parameters, to the browser's history.
        st.html(f'<script>location.assign("{_address(kind, clicked["label"])}")</script>', unsafe_allow_javascript=True)


def _address(kind: str, name: str) -> str:
    """Percent-encoded, so it is safe in Markdown and in a script."""
    view, parameter = OWN_PAGES[kind]
    return f"./{view}?{urlencode(url.carried({parameter: name}), doseq=True)}"


def _link(view: View, label: str, icon: str | None = None) -> None:
    st.page_link(
        _script(view), label=label, icon=icon, query_params=url.carried({}), width="stretch" if icon else "content"
    )


def _script(view: View) -> st.Page:
    return st.Page(SCRIPTS / view.script, title=view.tab or view.path, url_path=view.path)
