"""The changes that a team could make by itself."""

from dataclasses import replace

from models.core.filters import Filters
from models.planning.candidates import Recommendation
from models.planning.decisions import teams_of
from models.planning.recommendations import recent, recommendations
from models.published.snapshot import Snapshot


def own_advice(snapshot: Snapshot, filters: Filters) -> list[Recommendation]:
    """The planners need an admin's snapshot, so only advice on the teams' own workloads, services or pre-warms goes on.

    The teams are the filter's, else the viewer's. An admin who names none gets it all.
    """
    key, whole = snapshot.settings.team_key, snapshot.for_all_teams()
    teams = set(map(key, filters.teams))
    if snapshot.teams is not None:
        teams = set(snapshot.teams).intersection(teams or snapshot.teams)
    elif not teams:
        return recommendations(snapshot, filters)
    filters = replace(filters, teams=tuple(sorted(teams)))
    if not teams or (period := recent(whole, filters)) is None:
        return []

    def is_theirs(one: Recommendation) -> bool:
        if one.planner == "compare":  # it quotes both services' outcomes, and a hosted model has no owner
            own = (snapshot if snapshot.teams == frozenset(teams) else whole.for_teams(frozenset(teams))).own_services()
            return {snapshot.settings.service_key(one.evidence[side]) for side in ("first", "second")} <= own
        return teams_of(whole, one, period) <= teams

    return list(filter(is_theirs, recommendations(whole, filters)))
