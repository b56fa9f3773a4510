"""What a change would do, for the review before it is saved."""

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column
from models.core.names import some_of
from models.operations.previews import Consequences
from models.statements import months

_MOVES = (
    Column("team", "Team"),
    Column("before", "Bill now", "money"),
    Column("after", "Bill after", "money"),
    "change",
)
_EFFECT = [
    Column("service", "Service"),
    Column("cost_per_verified_before", "Per verified now", "unit_cost"),
    Column("cost_per_verified_after", "Per verified after", "unit_cost"),
    Column("meets_after", "Meets its requirement after", "flag"),
]
_MAX_SERVICES = 8


def show(found: Consequences) -> None:
    moves, effect, before, after = found
    if moves.teams:
        st.markdown(f"**Whose money moves in {some_of(map(months.in_words, moves.months), 3)}**")
        kit.short_table(moves.teams, _MOVES)
    else:
        st.markdown("**No team's bill changes.**")
    if moves.closed_months:
        closed = some_of(map(months.in_words, moves.closed_months))
        st.warning(f"The statement of {closed} stays as it was closed, so its difference becomes a correction.")
    if before.unowned_cost != after.unowned_cost:
        amounts = f"{kit.money(before.unowned_cost)} to {kit.money(after.unowned_cost)}"
        st.markdown(kit.escape(f"Spend with no owner goes from {amounts}."))
    if before.unmatched_requests != after.unmatched_requests:
        st.markdown(f"Requests with no workload go from {before.unmatched_requests:,} to {after.unmatched_requests:,}.")
    if effect:
        kit.short_table(effect[:_MAX_SERVICES], _EFFECT)
        rest = f" {len(effect) - _MAX_SERVICES} more services change too." if effect[_MAX_SERVICES:] else ""
        st.caption(f"Cost per verified outcome, over everything stored.{rest}")
