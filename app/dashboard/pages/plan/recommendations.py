"""The recommendations that save the most, each with a link to its evidence."""

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import fields
from app.dashboard.pages.plan import follow_up
from app.dashboard.viewer import Viewer
from app.reports import savings
from app.reports.parameters import in_utc
from models.core.days import day_of, now
from models.core.filters import Filters
from models.operations import deciding
from models.planning import recommendations as planner
from models.planning.candidates import Recommendation
from models.planning.common import CASH_CAVEAT
from models.planning.decisions import id_of

_INPUTS = ("load", "may_wait", "worth", "prewarm_load", "gpus", "ttft_ms", "tpot_ms", "burst", "spares")
"""What the planners let people enter. A recommendation is made without any of it."""
_PAGES = {"unused": "idle", "reservation": "team"}


def show(viewer: Viewer, filters: Filters) -> None:
    """To read: what was realised so far and, for admins, what is left to do."""
    follow_up.summary(viewer, filters)
    if viewer.is_admin:
        card(viewer, filters, can_decide=False)


def card(viewer: Viewer, filters: Filters, can_decide: bool) -> None:
    result = kit.cached(savings.recommendations, viewer.snapshot, filters)
    found, total = result.full, planner.total_saving(result.full)
    summary = f"An estimated {kit.money(total, 0)} a month, none of it counted twice. " if total else ""
    with kit.card("What to change first", summary + CASH_CAVEAT if found else ""):
        for one in found:
            line(viewer, one, filters if can_decide else None)
        if not found:
            kit.nothing(result.notes[0])
        kit.notes("\n".join(kit.cached(planner.withheld, viewer.snapshot, filters)))
        if can_decide:
            kit.notes("\n".join(kit.cached(planner.load_tests_to_run, viewer.snapshot, filters)))
        elif found:
            kit.link("plan", "Accept or dismiss")


def line(viewer: Viewer, one: Recommendation, decide_under: Filters | None = None) -> None:
    money = kit.escape(kit.money(abs(one.monthly_saving), 0))
    color, verb = ("green", "to save") if one.monthly_saving > 0 else ("orange", "more")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f":{color}[**{money}**]  \n:gray[:small[{verb} a month]]", width=110)
        st.markdown(f"**{kit.escape(one.action)}**  \n:gray[:small[{kit.escape(one.trade_off)}]]", width="stretch")
        if viewer.is_admin:
            with st.container(width=90, gap=None):
                _evidence_link(one)
                if decide_under:
                    _choices(viewer, decide_under, id_of(one))


def _evidence_link(one: Recommendation) -> None:
    """To the planner that made it, set up to give the same saving."""
    filters = one.filters
    query = {
        **kit.url.dropping(*_INPUTS),
        "period": "Custom",
        "days": [str(filters.first_day), str(filters.last_day)],
        "cluster": filters.clusters,
        "team": filters.teams,
        "service": filters.services,
        **one.evidence,
    }
    kit.link(_PAGES.get(one.planner, f"plan_{one.planner}"), "Evidence", **query)


def _choices(viewer: Viewer, filters: Filters, advice_id: str) -> None:
    settings = viewer.snapshot.settings
    popover = st.popover(":primary[Decide]", type="tertiary", key=f"decide {advice_id}")
    with popover, st.form(advice_id, border=False, enter_to_submit=False):
        st.caption("Accepting logs the change, and measures it a week later. Making it is up to you.")
        made = fields.moment("When the change is made", f"made {advice_id}", hint=f"{settings.timezone}; empty for now")
        note = st.text_input("A note, or the reason for dismissing it", key=f"note {advice_id}").strip()
        with st.container(horizontal=True):
            is_accepted = st.form_submit_button("Accept", type="primary", key=f"accept {advice_id}")
            is_dismissed = st.form_submit_button("Dismiss", key=f"dismiss {advice_id}")
        if is_accepted or is_dismissed:
            with kit.saving():
                if is_accepted:
                    local = made.value(day_of(now(), settings.zone))
                    deciding.accept(viewer.home, advice_id, in_utc(local, settings.zone), note or None, filters)
                else:
                    deciding.dismiss(viewer.home, advice_id, note, filters)
