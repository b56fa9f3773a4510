"""The changes that a team could make by itself."""

from dataclasses import replace
from datetime import date

from models.core.filters import Filters
from models.planning.candidates import Recommendation
from models.planning.decisions import teams_of
from models.planning.recommendations import recent, recommendations
from models.published.snapshot import Snapshot


def advice_for(snapshot: Snapshot, team: str, last_day: date) -> Recommendation | None:
    return next(iter(own_advice(snapshot, Filters(last_day=last_day, teams=(team,)))), None)


def own_advice(snapshot: Snapshot, filters: Filters) -> list[Recommendation]:
    """The planners need an admin's snapshot, so only advice on the teams' own workloads or pre-warms is passed on.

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
    return [one for one in recommendations(whole, filters) if teams_of(whole, one, period) <= teams]
