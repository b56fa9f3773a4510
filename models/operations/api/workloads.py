"""Which workloads a team's rows may name: those that it owns, and those that an admin has tied it to."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import date, datetime
from fnmatch import fnmatchcase
from typing import Literal
from weakref import WeakKeyDictionary

from models.core.days import DAY, day_of
from models.core.sql import Row
from models.published.snapshot import Snapshot

Access = Literal["owner", "user", "none"]
_GENERATED = re.compile(r"-(\d+|[^\Waeiou_]{5,10})(?=-|$)")
"""The parts of a pod's name that Kubernetes makes up: an ordinal, or a hash without vowels."""
_indexes: WeakKeyDictionary[Snapshot, dict[date, "_Index"]] = WeakKeyDictionary()


def access_to_target(snapshot: Snapshot, kind: str, row: Mapping[str, str]) -> Access:
    """The least access that the snapshot's teams have to any workload that a request or hold could be matched to."""
    start, end = (datetime.fromisoformat(row[edge]) for edge in ("start", "end"))
    days = {day_of(moment, snapshot.settings.zone) for moment in (start, end)}
    return _least(_index(snapshot, day).access(kind, row, day, end) for day in days)


def is_hosted(snapshot: Snapshot, row: Mapping[str, str]) -> bool:
    """A provider that a span only names yields to the settings and to the engines that serve its model."""
    if "provider" in row or row.keys() & {"pod", "workload"}:
        return "provider" in row
    if (routes := snapshot.settings.routes_of(row.get("model"))) or "fallback_provider" not in row:
        return routes == ["external"]
    return not _index(snapshot, day_of(datetime.fromisoformat(row["start"]), snapshot.settings.zone)).serving(row)


def _index(snapshot: Snapshot, day: date) -> "_Index":
    indexes = _indexes.setdefault(snapshot, {})
    if (month := day.replace(day=1)) not in indexes:
        indexes[month] = _Index(snapshot, month)
    return indexes[month]


class _Index:
    """A month's workloads by each name that finds them. It follows `listening/040_target_workloads.sql`."""

    def __init__(self, snapshot: Snapshot, month: date) -> None:
        whole, settings, teams = snapshot.for_all_teams(), snapshot.settings, snapshot.teams or frozenset()
        self._settings = settings
        self._granted = [pattern for team in teams for pattern in settings.team(team).workloads]
        self._used = {
            row["workload"]
            for row in whole.rows("operations/api/tied_workloads")
            if settings.team_key(row["team"] or settings.service(row["service"] or "").team or "") in teams
        }
        self._by_name = defaultdict[tuple[str, str], list[Row]](list)
        self._workload_names = defaultdict[str, set[str]](set)
        self._states: dict[tuple[str, date], tuple[Access, datetime]] = {}
        last_day = (month + 31 * DAY).replace(day=1) - DAY
        for row in whole.rows("operations/api/workload_names", first_day=month, last_day=last_day):
            field, name = row["field"], row["name"]
            keys = [(field, name)]
            if field == "pod":
                keys += [("stem", _GENERATED.sub("", name)), ("pods of", row["workload"])]
                owners = (row["owner"], settings.service(row["service"]).team)
                row["is_own"] = any(owner and settings.team_key(owner) in teams for owner in owners)
            elif field == "workload":
                keys += [(field, name.split("/", parts)[-1]) for parts in (1, 2)]
                self._workload_names[row["workload"]].add(name)
            for key in keys:
                self._by_name[key].append(row)

    def access(self, kind: str, row: Mapping[str, str], day: date, end: datetime) -> Access:
        pod = row.get("pod", "")
        same_name = self._find("pod", pod, row)
        is_billed = any(one["first_day"] <= day <= one["last_day"] for one in same_name)
        # A push usually comes before its bill, so a new pod is known by the names of its predecessors.
        by_pod = _workloads(_nearest(same_name or self._find("stem", _GENERATED.sub("", pod), row), day))
        named = _workloads(self._find("workload", row.get("workload", ""), row))
        if not (named or is_billed):
            named = self.serving(row)
        states = [self._state(workload, day) for workload in by_pod | named]
        if not states:
            parts = (row.get("cluster"), row.get("namespace"), row.get("workload") or _GENERATED.sub("", pod))
            return "user" if parts[-1] and _fits(self._granted, ["/".join(filter(None, parts))]) else "none"
        access = _least(access for access, _ in states)
        is_bill_in = all(billed_until >= end for _, billed_until in states)
        if pod and not by_pod and not is_bill_in:  # it may yet turn out to be another team's
            return "none"
        if pod and not is_billed and is_bill_in and kind == "requests" and access == "user":
            return "none"  # it would find no pod, and so cost the other users their evidence
        return access

    def _find(self, field: str, name: str, row: Mapping[str, str]) -> list[Row]:
        found = self._by_name.get((field, name), [])
        return [one for one in found if all(row.get(key, one[key]) == one[key] for key in ("cluster", "namespace"))]

    def serving(self, row: Mapping[str, str]) -> set[str]:
        if not (patterns := self._settings.routes_of(row.get("model"))):
            return _workloads(self._find("model", row.get("model", ""), row))
        routed = (workload for workload, names in self._workload_names.items() if _fits(patterns, names))
        return {workload for workload in routed if self._find("pods of", workload, row)}

    def _state(self, workload: str, day: date) -> tuple[Access, datetime]:
        """The teams' access to a workload on a day, and how far its bill reaches."""
        if (workload, day) not in self._states:
            pods = self._by_name["pods of", workload]
            own = [pod["is_own"] for pod in _nearest(pods, day)]
            is_tied = any(own) or workload in self._used or _fits(self._granted, self._workload_names[workload])
            access: Access = "owner" if all(own) else "user" if is_tied else "none"
            self._states[workload, day] = access, max(pod["last_seen"] or datetime.min for pod in pods)
        return self._states[workload, day]


def _nearest(rows: list[Row], day: date) -> list[Row]:
    """Those that were billed on the day, else on the nearest day."""
    distances = [max((row["first_day"] - day).days, (day - row["last_day"]).days, 0) for row in rows]
    least = min(distances, default=0)
    return [row for row, distance in zip(rows, distances, strict=True) if distance == least]


def _workloads(rows: list[Row]) -> set[str]:
    return {row["workload"] for row in rows}


def _fits(patterns: list[str], names: Iterable[str]) -> bool:
    return any(fnmatchcase(name, one) or fnmatchcase(name, f"*/{one}") for name in names for one in patterns)


def _least(found: Iterable[Access]) -> Access:
    return min(found, key=("none", "user", "owner").index)
