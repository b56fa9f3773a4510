"""What has been loaded, and whether new outcomes will find their cost."""

import difflib
from collections.abc import Iterable
from datetime import datetime
from typing import TypedDict

from models.core.settings import name_key
from models.published.snapshot import Snapshot
from models.reports.periods import filter_choices


class Load(TypedDict):
    id: int
    kind: str
    source: str
    name: str
    rows: int
    replaced: int
    first_at: datetime | None
    last_at: datetime | None
    covers_from: datetime | None
    covers_to: datetime | None
    loaded_at: datetime
    loaded_by: str
    undone_at: datetime | None
    undone_by: str | None


def loads(snapshot: Snapshot, *, with_undone: bool = False, last: int | None = None, search: str = "") -> list[Load]:
    return snapshot.read(Load, "reports/loads", with_undone=with_undone, last=last, search=search)


def services_without_cost(snapshot: Snapshot, services: Iterable[str]) -> dict[str, list[str]]:
    """Those of these services that have no ledger line, each with the nearest names that have one."""
    known = {name_key(service): service for service in filter_choices(snapshot)["service"]}
    return {
        service: [known[key] for key in _nearest(name_key(service), list(known))]
        for service in services
        if snapshot.settings.service_key(service) not in known
    }


def _nearest(name: str, known: list[str]) -> list[str]:
    overlapping = [key for key in known if name in key or key in name]
    return list(dict.fromkeys([*difflib.get_close_matches(name, known), *overlapping]))[:3]
