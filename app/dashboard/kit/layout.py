"""Page layout: the header, its headline figures and its cards."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from app.dashboard.kit import links
from app.dashboard.kit.caching import cached
from app.dashboard.kit.filter_bar import ALL_FILTERS, filter_bar, filters, format_period, set_filters
from app.dashboard.kit.formats import FORMATS, Number, change
from app.dashboard.kit.notices import first_steps, show_flashes
from app.dashboard.kit.price_question import ask_for_prices
from app.dashboard.kit.text import escape, prose
from app.dashboard.viewer import Viewer, current
from models.core.filters import Filters
from models.reports.periods import filter_choices
from models.reports.prices.unset import priced_only

NOT_MEASURED = "Not measured"
_DELTA_COLORS: dict[str, Literal["inverse", "normal", "off"]] = {
    "lower": "inverse",
    "higher": "normal",
    "neither": "off",
}


def page(
    question: str,
    *,
    title: str = "",
    hide: Collection[str] = (),
    needs_bill: bool = True,
    needs_all_prices: bool = False,
    lead: Callable[[], None] | None = None,
) -> tuple[Viewer, Filters]:
    """Starts a page or a tab. `hide` names filters that do not apply, and those then pick everything.

    `lead` draws a choice of the page's own before the filters. With no bill to show,
    a page that needs one says what to do and stops here. Clusters whose GPUs lack a price are left out of its filters,
    and a page that cannot leave them out `needs_all_prices`.
    """
    viewer = current()
    heading = st.container(gap="xxsmall", key="heading")
    with heading:
        st.title(escape(title) or links.here().page.title, anchor=False)
        links.tabs()
        caption = st.empty()
    caption.caption(question)
    show_flashes("page")
    if needs_bill and not cached(filter_choices, viewer.snapshot)["cluster"]:
        first_steps(viewer.is_admin)
        st.stop()
    filter_bar(viewer.snapshot, hide, viewer.default_days, lead)
    chosen = filters()
    caption.caption(" · ".join(filter(None, [question, escape(format_period(viewer.snapshot, chosen))])))
    if needs_bill or set(hide) != set(ALL_FILTERS):  # all but Data and Settings
        ask_for_prices(viewer, chosen)
        if priced := cached(priced_only, viewer.snapshot, chosen, by_cluster=not needs_all_prices):
            set_filters(priced)
        elif needs_all_prices or "cluster" not in hide:
            st.stop()
    return viewer, filters()


@dataclass(frozen=True)
class Figure:
    """A headline figure. None of its text needs escaping."""

    label: str
    value: Number | str
    definition: str
    """One sentence. With no value, say why, or what to send."""
    kind: Literal["money", "unit_cost", "percent", "count", "number"] = "money"
    before: Number = None
    """The same figure for the period that `before()` gives."""
    better: Literal["lower", "higher", "neither"] = "lower"
    missing: str = NOT_MEASURED
    """Shown when there is no value."""
    details: Callable[[], None] | None = None
    """Draws a link to a view that explains it."""


def compared(now: Mapping[str, Any], before: Mapping[str, Any] | None) -> Callable[..., Figure]:
    """Like `Figure`, but takes a key in place of the value, and looks it up for both periods."""

    def figure(label: str, key: str, *more: Any, **named: Any) -> Figure:
        return replace(Figure(label, now[key], *more, **named), before=(before or {}).get(key))

    return figure


def headline(*figures: Figure) -> None:
    # Long figures get wider cards, in more rows, so that no number breaks across two lines.
    longest = max((len(_text(one)) for one in figures if any(map(str.isdigit, _text(one)))), default=0)
    least = 180 if len(figures) == 4 else 130  # a narrow window has two and two, not three and one
    with st.grid(max(len(figures), 2), min_column_width=least if longest <= 11 else 16 * longest, gap="xsmall"):
        for figure in figures:
            with st.container(border=True, height="stretch", gap="xxsmall"):
                st.metric(
                    escape(figure.label),
                    _value(figure),
                    delta := change(figure.value, figure.before, figure.kind),
                    delta_color=_DELTA_COLORS[figure.better],
                    delta_description=delta and _compared_with(),
                )
                st.caption(prose(figure.definition))
                if figure.details:
                    st.space("stretch")
                    figure.details()


def card(title: str, definition: str = "") -> DeltaGenerator:
    """A titled box for a chart or a table, used with `with`."""
    box = st.container(border=True, height="stretch", gap="xsmall")
    with box.container(gap=None):
        st.markdown(f"##### {escape(title)}", anchors=False)
        if definition:
            st.caption(prose(definition))
    return box


def side_by_side(columns: int = 2) -> DeltaGenerator:
    """Cards in a row, which stack when the window is narrow. Used with `with`."""
    return st.grid(columns, min_column_width=420)


def _compared_with() -> str:
    chosen = filters()
    if not chosen.first_day or not chosen.last_day:
        return "vs. before"
    length = (chosen.last_day - chosen.first_day).days + 1
    return "vs. the day before" if length == 1 else f"vs. prior {length} days"


def _value(figure: Figure) -> str:
    if figure.value is None:
        return f":gray[:small[{escape(figure.missing)}]]"
    return escape(_text(figure))


def _text(figure: Figure) -> str:
    return figure.value if isinstance(figure.value, str) else FORMATS[figure.kind](figure.value)
