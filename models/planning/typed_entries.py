"""The jobs and changes that were added in a form, and so can be edited there."""

from models.planning.schedule import Job
from models.published.snapshot import Snapshot
from models.reports.changes import Change

LOAD_NAMES = {"jobs": "A job typed in", "changes": "A logged change"}


class TypedJob(Job):
    load_id: int


class TypedChange(Change):
    load_id: int


def typed_jobs(snapshot: Snapshot) -> list[TypedJob]:
    return snapshot.read(TypedJob, "planning/typed_jobs", load_name=LOAD_NAMES["jobs"])


def typed_changes(snapshot: Snapshot) -> list[TypedChange]:
    return snapshot.read(TypedChange, "planning/typed_changes", load_name=LOAD_NAMES["changes"])
