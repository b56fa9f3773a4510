"""A form that adds a job to schedule."""

from datetime import datetime, timedelta

import streamlit as st

from app.dashboard import kit
from app.dashboard.viewer import Viewer
from ingest.files.records import from_records
from models.core.days import now
from models.core.errors import Refused
from models.core.filters import EVERYTHING
from models.operations import writer
from models.planning import schedule
from models.reports.names import known_names


def show(viewer: Viewer) -> None:
    with st.expander("Add a job", icon=":material/add:"), st.form("job", border=False):
        job = _fields(viewer)
        if st.form_submit_button("Add it"):
            with kit.saving():
                _add(viewer, job)


def _fields(viewer: Viewer) -> dict[str, object]:
    zone, teams = viewer.snapshot.settings.timezone, kit.cached(known_names, viewer.snapshot)["team"]
    next_hour = kit.formats.local(now()).replace(minute=0, second=0, microsecond=0) + timedelta(hours=1)
    with st.grid(3, min_column_width=200):
        job: dict[str, object] = {
            "job_id": st.text_input("Name", key="job_name").strip(),
            "team": st.selectbox("Team", teams, None, key="job_team", placeholder="None"),
            "gpus": st.number_input("GPUs", 0.1, None, 1.0, 1.0, "%g", key="job_gpus"),
            "runtime_minutes": st.number_input("Runs for, minutes", 1.0, None, 60.0, 15.0, "%g", key="job_minutes"),
            "earliest_start": st.datetime_input(kit.escape(f"Ready at ({zone})"), next_hour, key="job_ready"),
            "deadline": st.datetime_input("Due at", next_hour + timedelta(hours=12), key="job_due"),
        }
    return job | {"interruptible": st.checkbox("It can be split", key="job_split")}


def _add(viewer: Viewer, job: dict[str, object]) -> None:
    snapshot, ready, due = viewer.snapshot, job["earliest_start"], job["deadline"]
    if not (job["job_id"] and isinstance(ready, datetime) and isinstance(due, datetime)):
        raise Refused("A job needs its name, the time at which it is ready and the time at which it is due.")
    if due - ready < timedelta(minutes=float(str(job["runtime_minutes"]))):
        raise Refused("The job does not fit between the two times. Make it due later.")
    if any(known["job_id"] == job["job_id"] for known in schedule.jobs(snapshot, EVERYTHING)):
        raise Refused(f"There is a job named {job['job_id']} already. Give this one another name.")
    writer.load(viewer.home, [from_records("jobs", [job], name="A job typed in", settings=snapshot.settings)])
    kit.flash(f"{job['job_id']} is added. To take it back, undo its load on the Data page.")
    kit.url.put("jobs")
