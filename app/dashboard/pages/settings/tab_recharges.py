"""The re-charges in force, and a form that adds one."""

from decimal import Decimal
from difflib import get_close_matches

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column, fields
from app.dashboard.pages.settings import known, review, tab
from app.dashboard.pages.settings.price_forms import dates
from app.dashboard.viewer import Viewer
from models.core.errors import Refused
from models.core.kinds.recharges import SELECTORS
from models.core.settings import name_key
from models.reports.recharges import recharges

_FORM = fields.Form("recharge")
_COLUMNS = ("starts", "ends", Column("applies_to", "Lines of"), Column("to_team", "Go to", "team"), "share", "load_id")


def _form(viewer: Viewer) -> None:
    choices = {"team": known.teams(viewer), "service": known.services(viewer)}
    with st.grid(4, min_column_width=170):
        lines = {
            name: fields.name(f"Lines of {name}", choices.get(name, []), _FORM.key(name), placeholder="Any")
            for name in SELECTORS
        }
        days = dates(viewer, _FORM)
    recipients = _recipients(choices["team"])
    st.caption(
        "Idle and overhead follow the moved lines, and a closed month gets a correction. "
        "A share of 0 cancels a row, and undo is on the Data page."
    )
    if st.button("Review re-charge", type="primary"):
        with kit.refusals():
            shares = _shares(recipients)
            if not (shares and days["starts"] and any(lines.values())):
                raise Refused("A re-charge needs the lines that it moves, the team that they go to and its first day.")
            entries = [{**lines, "to_team": team, "share": float(share), **days} for team, share in shares.items()]
            moved = ", ".join(filter(None, lines.values()))
            parts = " and ".join(f"{float(share * 100):g}% of {moved} to {team}" for team, share in shares.items())
            doubts = [_doubt(name, lines[name], names) for name, names in choices.items()]
            doubts += [_doubt("team", team, choices["team"]) for team in shares]
            title, caution = f"{parts}, from {days['starts']}", "\n".join(filter(None, doubts))
            review.enter(viewer, _FORM, title, "recharges", *entries, caution=caution)


def _recipients(teams: list[str]) -> list[tuple[str | None, fields.NumberInput]]:
    """A row for each team that takes a share. Choosing a team adds an empty row."""
    rows: list[tuple[str | None, fields.NumberInput]] = []
    while not rows or rows[-1][0]:
        more = [len(rows) + 1] if rows else []
        labels = (f"Team {more[0]}, for a split", f"Share {more[0]}, %") if more else ("Go to team", "Share, %")
        with st.grid(4, min_column_width=170):
            team = fields.name(labels[0], teams, _FORM.key("to", *more))
            rows.append(
                (team, fields.number(labels[1], _FORM.key("share", *more), None if more else 100, is_rate=True))
            )
    return rows


def _shares(recipients: list[tuple[str | None, fields.NumberInput]]) -> dict[str, Decimal]:
    shares: dict[str, Decimal] = {}
    for team, typed in recipients:
        if team:
            if (share := typed.share()) is None:
                raise Refused(f"Fill in the share of {team}.")
            if name_key(team) in map(name_key, shares):
                raise Refused(f"{team} is chosen twice. Give it one share.")
            shares[team] = share
        elif shares and typed.text:
            raise Refused(f"Choose a team for {typed.label}.")
    if (total := sum(shares.values())) > 1:
        raise Refused(f"The shares add up to {float(total * 100):g}%. Make them 100% or less.")
    return shares


def _doubt(kind: str, name: str | None, names: list[str]) -> str:
    if not name or name_key(name) in map(name_key, names):
        return ""
    close = get_close_matches(name, names, n=1)
    return f"No {kind} is named {name}. " + (f"Did you mean {close[0]}?" if close else "Is it a new one?")


with tab.page("Whose lines go to another team?", edits_file=False) as viewer:
    about = "Move lines to another team from a day on: a reorganisation, or a service that several teams fund."
    with kit.card("Re-charges", about):
        if rows := kit.cached(recharges, viewer.snapshot):
            kit.table(rows, _COLUMNS, download="recharges", max_rows=8)
        _form(viewer)
