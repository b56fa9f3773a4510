"""A form that adds a job to schedule."""

from datetime import datetime, timedelta

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import fields
from app.dashboard.pages.plan import removal
from app.dashboard.viewer import Viewer
from ingest.files.records import from_records
from models.core.days import now
from models.core.errors import Refused
from models.core.filters import EVERYTHING
from models.operations import writer
from models.planning import schedule
from models.reports.names import known_names

_LOAD_NAME = "A job typed in"


def show(viewer: Viewer) -> None:
    with st.expander("Add a job", icon=":material/add:"):
        with st.form("job", border=False):
            job = _fields(viewer)
            if st.form_submit_button("Add it"):
                with kit.saving():
                    _add(viewer, job)
        removal.show(viewer, _LOAD_NAME)


def _fields(viewer: Viewer) -> dict[str, object]:
    key = fields.form_key("job")
    zone, teams = viewer.snapshot.settings.timezone, kit.cached(known_names, viewer.snapshot)["team"]
    next_hour = kit.formats.local(now()).replace(minute=0, second=0, microsecond=0) + timedelta(hours=1)
    with st.grid(3, min_column_width=200):
        job: dict[str, object] = {
            "job_id": st.text_input("Name", key=f"{key} name").strip(),
            "team": st.selectbox("Team", teams, None, key=f"{key} team", placeholder="None"),
            "gpus": fields.number("GPUs", f"{key} gpus", 1, is_rate=True),
            "runtime_minutes": fields.number("Runs for, minutes", f"{key} minutes", 60),
            "earliest_start": st.datetime_input(kit.escape(f"Ready at ({zone})"), next_hour, key=f"{key} ready"),
            "deadline": st.datetime_input("Due at", next_hour + timedelta(hours=12), key=f"{key} due"),
        }
    return job | {"interruptible": st.checkbox("It can be split", key=f"{key} split")}


def _add(viewer: Viewer, job: dict[str, object]) -> None:
    job = {name: one.needed(0.1) if isinstance(one, fields.NumberInput) else one for name, one in job.items()}
    snapshot, ready, due = viewer.snapshot, job["earliest_start"], job["deadline"]
    if not (job["job_id"] and isinstance(ready, datetime) and isinstance(due, datetime)):
        raise Refused("A job needs its name, the time at which it is ready and the time at which it is due.")
    if due - ready < timedelta(minutes=float(str(job["runtime_minutes"]))):
        raise Refused("The job does not fit between the two times. Make it due later.")
    if any(known["job_id"] == job["job_id"] for known in schedule.jobs(snapshot, EVERYTHING)):
        raise Refused(f"There is a job named {job['job_id']} already. Give this one another name.")
    writer.load(viewer.home, [from_records("jobs", [job], name=_LOAD_NAME, settings=snapshot.settings)])
    kit.flash(f"{job['job_id']} is added.")
    fields.reset("job")
    kit.url.put("jobs")
