"""Why is my bill this? A team's lines, then their days and rules, then one day's hours and loads."""

from datetime import date

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column, charts
from app.dashboard.pages.chargeback import statement_bar
from app.dashboard.pages.chargeback.statement_table import EVERYTHING, LABELS
from app.dashboard.viewer import Viewer
from app.reports.statements import explain_bill
from models.core.states import FAMILIES
from models.statements import why
from models.statements.statement import Line, Statement

_LINES = (
    Column("reason", "For"),
    "service",
    Column("place", "Workload or cluster"),
    "gpu_hours",
    Column("rate", "Per GPU-hour", "unit_cost"),
    "amount",
)
_HOURS = [
    Column("hour", "Hour", "time"),
    Column("pod", "Pod"),
    Column("state", "State", "state"),
    Column("quantity", "Quantity", "number", "What the pod, or the cluster's idle or overhead, was billed for."),
    Column("unit", "Unit"),
    Column("rate", "× Rate", "unit_cost"),
    Column("share", "× Share", "percent", "The part of that charge which is on this line."),
    Column("cost", "= Cost", "unit_cost"),
    Column("rule", "Rule"),
    Column("evidence", "Evidence"),
    Column("follows", "Follows", "text", "The pod, or the workload, whose shares this pod takes."),
    Column("hold_id", "Hold"),
    Column("load_ids", "Load"),
]
_LOADS = (Column("id", "Load", "count"), "kind", "name", "source", "loaded_at", "loaded_by")


def show(viewer: Viewer, statement: Statement) -> None:
    teams = {team.only_team or "": team for team in statement.each_team()}
    with kit.card("Why is my bill this?", "Click a figure above, or choose here."):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            team = teams[kit.url.choose("Team", "team", list(teams), key_of=viewer.snapshot.settings.team_key)]
            heading = kit.url.choose("Column", "column", LABELS, EVERYTHING)
            statement_bar.download(team, "html", "Printable statement")
        lines = [line for line in team.lines if heading in (line.heading, EVERYTHING)]
        lines.sort(key=lambda line: -abs(line.amount))
        if not lines:
            kit.nothing("This team has nothing in this column.")
            return
        kit.table([_row(line) for line in lines], _LINES, max_rows=8)
        for line in lines:
            if line.heading == "tariff" and line.unit:  # too long for a cell
                st.caption(kit.escape(f"{line.workload}: {line.reason} = {kit.money(line.amount, 2)}"))
        if heading not in (*FAMILIES, EVERYTHING):
            kit.nothing(statement.terms.policy[LABELS[heading]])
    if usage := [line for line in lines if line.state]:
        _days(viewer, statement, usage)


def _row(line: Line) -> dict[str, object]:
    derived = {"reason": line.reason, "rate": line.rate, "place": line.workload or line.cluster}
    return line._asdict() | derived | {"gpu_hours": line.gpu_hours or None}


def _days(viewer: Viewer, statement: Statement, lines: list[Line]) -> None:
    with kit.card("Down to the hour", "One line, day by day and hour by hour, before rounding."):
        choices = st.container(horizontal=True)
        named = {f"{one.reason}: {one.service}, {one.workload or one.cluster}": one for one in lines}
        with choices:
            line = named[kit.url.choose("Line", "line", list(named), quietly=True, width=640)]
        chosen = (viewer.snapshot, statement.month, line.team, None, line.state, line.workload, line.service)
        by_day = kit.cached(explain_bill, *chosen, cluster=line.cluster)
        days = list(by_day.rows)
        if not days or any(row["day"] is None for row in days):
            kit.nothing("Data or settings have changed since the close, so only this line's total is on record.")
            return
        with choices:
            labels = {str(row["day"]): kit.formats.day(row["day"]) for row in why.sums(days, "day")}
            day = date.fromisoformat(kit.url.choose("Day", "day", labels, quietly=True, width=160))
        charts.draw(
            charts.daily_bars(why.sums(days, "day"), color=kit.colors.STATE_COLORS[line.state or ""]),
            height=160,
        )
        rules = [row | {"words": why.rule_in_words(row["rule"])} for row in why.sums(days, "rule")]
        columns = ("rule", Column("words", "Why this team pays"), "cost")
        kit.short_table(rules, columns)
        for sentence in by_day.full:
            st.caption(kit.escape(sentence))

        hours = list(kit.cached(explain_bill, *chosen, day, line.cluster).rows)
        known = [column for column in _HOURS if any(row.get(column.key) is not None for row in hours)]
        kit.table(hours, known, download=f"ledger-{day}", max_rows=8)
        if viewer.is_admin:
            with st.expander("The loads behind this day"):
                kit.table(why.loads_behind(viewer.snapshot, hours, day), _LOADS, max_rows=8)
