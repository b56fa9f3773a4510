"""The one change that a team could make by itself."""

from datetime import date
from typing import TypedDict

from models.core.filters import Filters
from models.planning.candidates import Recommendation
from models.planning.recommendations import recent, recommendations
from models.published.snapshot import Snapshot


class _Owned(TypedDict):
    workload: str
    owner: str


def advice_for(snapshot: Snapshot, team: str, last_day: date) -> Recommendation | None:
    """The planners need an admin's snapshot, so only advice on the team's own workloads or pre-warms is passed on."""
    filters = Filters(last_day=last_day, teams=(team,))
    if (period := recent(snapshot, filters)) is None:
        return None
    key = snapshot.settings.team_key
    owners = {row["workload"]: row["owner"] for row in snapshot.read(_Owned, "planning/sole_owners", period)}
    for one in recommendations(snapshot, filters):
        if {key(requester or owners.get(workload, "")) for workload, requester in one.claims} == {key(team)}:
            return one
    return None
