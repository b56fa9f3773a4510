"""What counts as a verified outcome, service by service."""

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import Column, fields
from app.dashboard.pages.settings import form, known, tab
from app.dashboard.pages.settings.form import Field
from app.dashboard.viewer import Viewer
from models.core.settings.accounting import Service
from models.core.settings.saving import existing_key

_COLUMNS = (
    "service",
    "team",
    Column("min_pass_rate", "Must pass", "percent"),
    Column("deadline_ms", "Deadline, ms", "count"),
    Column("min_score", "Lowest score", "exact"),
    Column("ttft_ms", "First token, ms", "count"),
)


def show(viewer: Viewer) -> None:
    settings = viewer.snapshot.settings
    services = known.services(viewer)
    asked_for = kit.url.chosen("service", services)
    about = "A service that misses its requirement is never ranked as the cheaper choice."
    with kit.card("Service requirements", about):
        with st.container(width=320):
            chosen = fields.name("Service", services, "settings service", asked_for, placeholder="Choose or add one")
        if chosen:
            name = existing_key(chosen, settings.services)
            form.edit_table(viewer, f"Service {name}", ("services", name), _fields(viewer), can_remove=True)
        if settings.services:
            kit.short_table([{"service": name, **dict(one)} for name, one in settings.services.items()], _COLUMNS)


def _fields(viewer: Viewer) -> list[Field]:
    paying = "It pays for requests that name this service and no team."
    return [
        Field("min_pass_rate", "Must pass, %", "percent", "Of the graded tasks.", example="Such as 95"),
        Field("min_on_time_rate", "Must be on time, %", "percent", "Of the passed tasks.", example="The same"),
        Field("deadline_ms", "Deadline, ms", "number", "The longest latency that is on time."),
        Field("min_score", "Lowest score that passes", "number", "For outcomes with a score and no verdict."),
        Field("min_graded", "Graded tasks needed to judge", "number", default=Service().min_graded),
        Field("review_hourly_rate", "Cost of an hour's review", "number", "It never enters the chargeback."),
        Field("ttft_ms", "Target for the first token, ms", "number"),
        Field("tpot_ms", "Target for each output token, ms", "number"),
        Field("team", "Its team", "name", paying, known.teams(viewer)),
        Field("aliases", "Other names", "list", "Separated by commas."),
        Field("sampled", "Graded tasks are a random sample", "yes or no", "With no, a task without a verdict failed."),
        Field("sample_rate", "Share of tasks sampled, %", "percent", "Needed only if nothing lists the other tasks."),
        Field("graders", "Graders, the most trusted first", "list", "Separated by commas.", example="review, judge"),
    ]


tab.run("What must each service achieve?", show)
