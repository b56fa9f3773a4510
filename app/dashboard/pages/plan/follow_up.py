"""What became of the recommendations that were accepted or dismissed."""

from functools import partial

import streamlit as st

from app.dashboard import kit
from app.dashboard.viewer import Viewer
from app.reports import savings
from models.core.filters import Filters
from models.operations import deciding
from models.planning import savings as planner
from models.planning.decisions import reopened
from models.planning.savings import Saving

_STATUSES = {
    "dismissed": ":gray-badge[Dismissed]",
    "waiting": ":blue-badge[Waiting for a week's bill]",
    "unknown": ":gray-badge[Cannot be measured]",
    "not_seen": ":orange-badge[Not seen]",
    "reverted": ":orange-badge[Came back]",
    "measured": ":green-badge[Measured]",
}
_HELD = {True: ":green[Held]", False: ":red[**Worse**]", None: ":gray[Not measured]"}


def summary(viewer: Viewer, filters: Filters) -> None:
    """Nothing until a saving has been accepted."""
    if said := _total(viewer, filters):
        with kit.card("Savings realised"), st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(kit.escape(said), width="stretch")
            with st.container(width=90):
                kit.link("plan", "Details")


def show(viewer: Viewer, filters: Filters) -> None:
    rows = kit.cached(savings.savings, viewer.snapshot, filters).rows
    with kit.card("Estimated against realised", planner.METHOD if rows else ""):
        if not rows:
            kit.nothing(planner.NOTHING)
            return
        if said := _total(viewer, filters):
            st.markdown(kit.escape(said))
        for number, row in enumerate(rows):
            with st.container(border=True, gap="xsmall"):
                _heading(viewer, row, is_latest=all(newer["id"] != row["id"] for newer in rows[:number]))
                if row["after_from"]:
                    _figures(row)
                kit.notes(row["caveat"])
        kit.download_csv(rows, "savings")


def show_reopened(viewer: Viewer) -> None:
    if not (found := kit.cached(reopened, viewer.snapshot)):
        return
    with kit.card("Reopened", "Restoring a decision brings back its date, its note and what was measured."):
        for one in found:
            with st.container(horizontal=True, vertical_alignment="center"):
                detail = f"Was {one.status} for {kit.formats.day(kit.formats.local(one.made_at))}"
                st.markdown(f"{kit.escape(one.action)}  \n:gray[:small[{detail}]]", width="stretch")
                wants_restoring = st.button("Restore", key=f"restore {one.id}")
            if wants_restoring:
                with kit.saving():
                    deciding.restore(viewer.home, one.id)


def _total(viewer: Viewer, filters: Filters) -> str:
    return kit.cached(planner.total_in_words, viewer.snapshot, filters, partial(kit.money, places=0))


def _heading(viewer: Viewer, row: Saving, is_latest: bool) -> None:
    verb = "Dismissed" if row["status"] == "dismissed" else "Accepted for"
    estimate = f"{kit.money(abs(row['estimated']), 0)} a month {'less' if row['estimated'] > 0 else 'more'}"
    facts = [f"{verb} {kit.formats.day(row['day'])}", f"decided by {row['decided_by']}", f"estimated at {estimate}"]
    detail = kit.escape(" · ".join(filter(None, [*facts, row["reason"]])))
    with st.container(horizontal=True, vertical_alignment="center"):
        title = f"**{kit.escape(row['action'])}** {_STATUSES[row['status']]}"
        st.markdown(f"{title}  \n:gray[:small[{detail}]]", width="stretch")
        if is_latest:
            _reopen(viewer, row)


def _reopen(viewer: Viewer, row: Saving) -> None:
    loss = "the dismissal and its reason"
    if row["status"] != "dismissed":
        measured = "" if row["realised"] is None else f", and the {kit.money(row['realised'], 0)} that was measured"
        loss = f"the change logged for {kit.formats.day(row['day'])}{measured}"
    with st.popover("Reopen…", key=f"confirm reopening {row['id']}"):
        st.markdown(kit.escape(f"This removes {loss}. You can restore it afterwards."))
        if st.button("Remove and reopen", key=f"reopen {row['id']}"):
            with kit.saving():
                deciding.reopen(viewer.home, row["id"])
                kit.flash(f"Reopened: {row['action']}. It can be restored at the foot of this page.")


def _figures(row: Saving) -> None:
    before, after, margin = row["cost_per_1000_before"], row["cost_per_1000_after"], row["cost_per_1000_margin"]
    unit_costs = f"{kit.unit_cost(before)} → {kit.unit_cost(after)}" + (
        f" (± {kit.unit_cost(margin)})" if margin else ""
    )
    cells = {
        "Left the bill": f"**{kit.escape(kit.money(row['realised'], 0))}**",
        "Only moved to idle": kit.escape(kit.money(row["moved_to_idle"], 0)),
        "Per 1,000 verified": _HELD[None] if before is None or after is None else kit.escape(unit_costs),
        "Quality": _HELD[row["quality_held"]],
        "Latency": _HELD[row["latency_held"]],
    }
    with st.container(horizontal=True, gap="small"):
        for label, value in cells.items():
            st.markdown(f":gray[:small[{label}]]  \n{value}", width="content")
