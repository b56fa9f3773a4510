"""Who changed which settings through Goodspend."""

import json
from datetime import datetime
from typing import TypedDict

from models.core.settings.saving import Edit
from models.published.snapshot import Snapshot


class SettingChange(TypedDict):
    id: int
    changed_at: datetime
    changed_by: str
    title: str
    edits: str
    has_secrets: bool
    taken_back_by: int | None


def setting_changes(snapshot: Snapshot) -> list[SettingChange]:
    """The newest first."""
    return snapshot.read(SettingChange, "reports/setting_changes")


def edits_of(change: SettingChange) -> list[Edit]:
    return [Edit(tuple(keys), before, after) for keys, before, after in json.loads(change["edits"])]
