"""What admins decided about recommendations, read from their marks."""

import hashlib
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict

from models.core.filters import Filters
from models.core.sql import Row
from models.planning.candidates import Recommendation
from models.planning.common import Claims
from models.published.snapshot import Snapshot

TOPIC = "recommendation"


class Advice(BaseModel):
    """A copy of a recommendation from when it was decided, since no planner repeats one that was followed."""

    model_config = ConfigDict(frozen=True)

    id: str
    action: str
    planner: str
    monthly_saving: float
    claims: Claims
    services: tuple[str, ...]
    """Most expensive first; for a change of model, the old one and the new."""
    clusters: tuple[str, ...]
    team: str | None
    """The one team whose money it is, and which may see it."""

    @property
    def workloads(self) -> list[str]:
        return sorted({workload for workload, _ in self.claims})


class Decision(Advice):
    status: Literal["accepted", "dismissed"]
    note: str | None
    made_at: datetime
    """When the change was made, or the advice dismissed."""
    load_id: int | None
    """The load that logged the change."""
    marked_by: str


def id_of(one: Recommendation) -> str:
    """Stable from day to day, since it depends only on the kind of change and its subject."""
    about = _models_of(one) or sorted({requester or workload for workload, requester in one.claims})
    return f"{one.planner}-{hashlib.sha256(repr([one.monthly_saving > 0, *about]).encode()).hexdigest()[:6]}"


def as_advice(snapshot: Snapshot, one: Recommendation, period: Filters) -> Advice:
    workloads = sorted({workload for workload, _ in one.claims})
    requesters = tuple(requester for _, requester in one.claims if requester)
    theirs = Filters(period.first_day, period.last_day, teams=requesters)
    touched = snapshot.lookup(tuple[str, str], float, "planning/touched", theirs, workloads=workloads)
    services = _models_of(one) or [service for service, _ in touched] or ["platform"]
    team, *other_teams = teams_of(snapshot, one, period)
    return Advice(
        id=id_of(one),
        action=one.action,
        planner=one.planner,
        monthly_saving=one.monthly_saving,
        claims=one.claims,
        services=tuple(dict.fromkeys(services)),
        clusters=tuple(sorted({cluster for _, cluster in touched})),
        team=team if team and not other_teams else None,
    )


def teams_of(snapshot: Snapshot, one: Recommendation, period: Filters) -> set[str]:
    """The keys of the teams whose workloads or pre-warms it changes. An empty one stands for a shared workload."""
    owners = snapshot.lookup(str, str, "planning/sole_owners", period)
    return {snapshot.settings.team_key(requester or owners.get(workload, "")) for workload, requester in one.claims}


def _models_of(one: Recommendation) -> list[str]:
    return [one.evidence["first"], one.evidence["second"]] if one.planner == "compare" else []


def decisions(snapshot: Snapshot) -> list[Decision]:
    """The decisions in force, oldest first."""
    return [_decision(mark) for mark in snapshot.rows("planning/decisions", topic=TOPIC)]


def reopened(snapshot: Snapshot) -> list[Decision]:
    """The decisions that were taken back and not made again, newest first."""
    return [_decision(mark) for mark in snapshot.rows("planning/reopened", topic=TOPIC)]


def _decision(mark: Row) -> Decision:
    return Decision.model_validate({**dict(Advice.model_validate_json(mark["advice"])), **mark})
