"""The link from a recommendation to the planner that made it, set up to give the same saving."""

from app.dashboard import kit
from models.planning.candidates import Recommendation

_INPUTS = ("load", "may_wait", "worth", "prewarm_load", "gpus", "ttft_ms", "tpot_ms", "burst", "spares")
"""What the planners let people enter. A recommendation is made without any of it."""
_PAGES = {"unused": "idle", "reservation": "team"}


def link(one: Recommendation) -> None:
    filters = one.filters
    query = {
        **kit.url.forgetting(*_INPUTS),
        "period": "Custom",
        "days": [str(filters.first_day), str(filters.last_day)],
        "cluster": filters.clusters,
        "team": filters.teams,
        "service": filters.services,
        **one.evidence,
    }
    kit.link(_PAGES.get(one.planner, f"plan_{one.planner}"), "Evidence", **query)
