"""The jobs and changes that were added in a form."""

from datetime import datetime
from typing import TypedDict

from models.published.snapshot import Snapshot


class TypedEntry(TypedDict):
    load_id: int
    name: str
    time: datetime


def typed_entries(snapshot: Snapshot, load_name: str) -> list[TypedEntry]:
    return snapshot.read(TypedEntry, "planning/typed_entries", load_name=load_name)
