"""A form that adds a job to schedule, or edits or removes one."""

from datetime import date, timedelta

import streamlit as st

from app.dashboard import kit
from app.dashboard.kit import fields
from app.dashboard.kit.formats import local
from app.dashboard.pages.plan import entry_form
from app.dashboard.viewer import Viewer, current
from models.core.days import now
from models.core.errors import Refused
from models.core.filters import EVERYTHING
from models.planning import schedule
from models.planning.typed_entries import TypedJob, typed_jobs
from models.reports.names import known_names

_FORM = fields.Form("jobs")


def show(viewer: Viewer) -> None:
    typed = {job["load_id"]: job for job in kit.cached(typed_jobs, viewer.snapshot)}
    names = {
        load_id: f"{job['job_id']}, ready {local(job['earliest_start']):%Y-%m-%d %H:%M}"
        for load_id, job in typed.items()
    }
    with st.expander("Add or edit a job", icon=":material/add:", key="job form"):
        load_id = entry_form.choose(_FORM, "job", names)
        with st.form("job", border=False):
            _form(viewer, typed[load_id] if load_id else None)


def _form(viewer: Viewer, old: TypedJob | None) -> None:
    settings, load_id = viewer.snapshot.settings, old["load_id"] if old else None
    key, first = _FORM.key(load_id), old or _new_job()
    teams = kit.cached(known_names, viewer.snapshot)["team"]
    with st.grid(3, min_column_width=220):
        name = st.text_input("Name", first["job_id"], key=f"{key} name").strip()
        team = fields.one_of("Team", teams, f"{key} team", first.get("team"))
        gpus = fields.number("GPUs", f"{key} gpus", first["gpus"], is_rate=True)
        minutes = fields.number("Runs for, minutes", f"{key} minutes", first["runtime_minutes"])
        ready = fields.moment("Ready at", f"{key} ready", local(first["earliest_start"]), hint=settings.timezone)
        due = fields.moment("Due at", f"{key} due", local(first["deadline"]))
    can_split = st.checkbox("It can be split", bool(first.get("interruptible")), key=f"{key} split")
    wants_saving, wants_removal = entry_form.buttons("Add it", load_id)
    if load_id and wants_removal:
        entry_form.remove(viewer, _FORM, load_id, first["job_id"])
    if wants_saving:
        with kit.saving():
            _check_name(viewer, name, first["job_id"])
            start, end = (one.needed(local(now()).date()).replace(tzinfo=settings.zone) for one in (ready, due))
            if (end - start).total_seconds() < 60 * minutes.needed(0.1):
                raise Refused("The job does not fit between the two times. Make it due later.")
            job = {"job_id": name, "team": team, "gpus": gpus.needed(0.1), "runtime_minutes": minutes.needed()}
            times = {"earliest_start": start, "deadline": end, "interruptible": can_split}
            entry_form.save(viewer, _FORM, {**job, **times}, load_id)
            kit.flash(f"{name} is {'saved' if old else 'added'}.")
            _bring_into_view(name, start.date())


def _new_job() -> schedule.Job:
    next_hour = now().replace(minute=0, second=0, microsecond=0) + timedelta(hours=1)
    return {
        "job_id": "",
        "gpus": 1,
        "runtime_minutes": 60,
        "earliest_start": next_hour,
        "deadline": next_hour + timedelta(hours=12),
    }


def _check_name(viewer: Viewer, name: str, old_name: str) -> None:
    fields.require({"Name": name})
    if name != old_name and any(job["job_id"] == name for job in schedule.jobs(viewer.snapshot, EVERYTHING)):
        raise Refused(f"There is a job named {name} already. Give this one another name.")


def _bring_into_view(name: str, day: date) -> None:
    """Opens the list that has the job. Filters that would hide it give way."""
    snapshot = current().snapshot
    shown, everything = (schedule.coming_and_past(snapshot, one, now()) for one in (kit.filters(), EVERYTHING))
    is_coming = any(job["job_id"] == name for job in everything[0])
    query: dict[str, str | None] = {"jobs": "coming" if is_coming else "past"}
    if not any(job["job_id"] == name for jobs in shown for job in jobs):
        query |= {"team": None} if is_coming else {"team": None, "period": "Custom", "days": str(day)}
    kit.url.update(query)
