"""Jobs staggered within their deadlines, before and after."""

from dataclasses import replace

import plotly.graph_objects as go
import streamlit as st
from plotly.colors import hex_to_rgb

from app.dashboard import kit
from app.dashboard.kit import Column, Figure, charts, colors
from app.dashboard.kit.formats import local
from app.dashboard.pages.plan import job_form, planner_notes
from app.reports import savings
from models.core.days import now
from models.planning import schedule

viewer, filters = kit.page("How few GPUs can meet every deadline?", hide=["cluster", "service"], needs_bill=False)
snapshot = viewer.snapshot
coming, past = schedule.coming_and_past(snapshot, filters, now())
job_form.show(viewer)
if not kit.is_measured(snapshot, "jobs"):
    kit.not_measured("Jobs", how="Add one above, or upload a file of jobs.")
    kit.link("data", "Upload jobs")
    st.stop()

with st.container(horizontal=True, vertical_alignment="bottom"):
    options = {"coming": f"Coming jobs ({len(coming):,})", "past": f"Past jobs ({len(past):,})"}
    is_coming = kit.url.switch("Jobs", "jobs", options, "coming" if coming or not past else "past") == "coming"
    gpus = kit.url.enter(
        "GPUs to finish earliest on", "gpus", None, 0.1, placeholder="Empty finds the lowest peak", width=280
    )
    searches = {"thorough": "Thorough", "quick": "Quick, as for recommendations"}
    is_quick = gpus is None and kit.url.choose("Search", "search", searches, width=260) == "quick"
if is_coming:
    st.caption("Every job that can still start, planned from now on. The period only sets the price of a GPU.")
else:
    st.caption("The jobs that became ready in this period, as they could have run." + " None is coming." * (not coming))
if not (coming if is_coming else past):
    st.info("No job is coming." if is_coming else "No past job became ready in this period with these filters.")
    st.stop()

plan = None
with kit.refusals(), st.spinner("Scheduling…"):
    plan = savings.schedule(snapshot, filters, gpus, jobs="coming" if is_coming else "past", quick=is_quick).full
if plan is None:
    st.stop()

before, after = plan.before, plan.after
kit.headline(
    Figure(
        "Peak GPUs",
        f"{before.peak:g} → {after.peak:g}",
        "With every job starting when ready, then staggered.",
    ),
    Figure(
        "Done at",
        f"{local(after.finish):%H:%M}",
        f"On {kit.formats.day(local(after.finish))}, with every deadline met.",
    ),
    Figure(
        "GPU-hours",
        after.gpu_hours,
        f"Against {kit.number(before.gpu_hours)} before. Only a split adds any.",
        "number",
    ),
    Figure(
        "Saving a month",
        schedule.monthly_saving(snapshot, replace(filters, teams=()), plan),
        "Estimated, if the jobs recur and GPUs are kept for their peak; at most the bill's idle GPU cost.",
        missing="No priced idle cost",
    ),
)
planner_notes.answer(plan.verdict)

with kit.card("GPUs in use", "The area under each line is the GPU-hours."):
    figure = go.Figure(layout={"hovermode": "x unified"})
    for name, table, color, dash in (
        ("Before", before, colors.ORANGE, "dot"),
        ("After", after, colors.BLUE, "solid"),
    ):
        figure.add_scatter(
            x=[*map(local, table.demand)],
            y=[*table.demand.values()],
            name=name,
            mode="lines",
            fill="tozeroy",
            fillcolor=f"rgba{(*hex_to_rgb(color), 0.15)}",
            line={"shape": "hv", "color": color, "dash": dash},
        )
    charts.draw(figure.update_yaxes(title="GPUs"), height=220)


def gantt(table: schedule.Timetable, color: str) -> go.Figure:
    places = {name: place for place, name in enumerate(dict.fromkeys(row["job_id"] for row in after.rows))}
    rows, is_readable = table.rows, len(places) <= 40
    lanes = [places[row["job_id"]] for row in rows]
    spans = [
        (
            lane,
            (start := local(row["start"])),
            (end := local(row["end"])),
            f"{row['job_id']}: {start:%H:%M} to {end:%H:%M}",
        )
        for lane, row in zip(lanes, rows, strict=True)
    ]
    figure, gpus = go.Figure(layout={"showlegend": False}), [f"{row['gpus']:g}" * is_readable for row in rows]
    charts.add_spans(figure, spans, "", color, text=gpus, insidetextanchor="middle", textangle=0, constraintext="none")
    charts.add_points(figure, [local(row["deadline"]) for row in rows], lanes, "", colors.RED, "tick", hoverinfo="x")
    charts.label_rows(figure, [*places], row_height=30, margin=70)
    if not is_readable:
        figure.update_layout(height=1020, yaxis_showticklabels=False)
    return figure.update_xaxes(range=[local(moment) for moment in plan_span])


plan_span = plan.span
with kit.side_by_side():
    with kit.card("Before", "Each job as soon as it is ready. A bar shows its GPUs; a red tick is its deadline."):
        charts.draw(gantt(before, colors.ORANGE), key="before")
    with kit.card("After", "Staggered. A job with several bars is split."):
        charts.draw(gantt(after, colors.BLUE), key="after")

with kit.card("The schedule", "A split job has one row per part."):
    kit.table(
        after.rows,
        [
            Column("job_id", "Job"),
            "team",
            Column("gpus", "GPUs", "number"),
            Column("start", "Start", "time"),
            Column("end", "End", "time"),
            Column("deadline", "Deadline", "time"),
        ],
        download="schedule",
    )
planner_notes.assumptions(schedule.ASSUMPTIONS)
