"""Unowned cost and unmatched requests, each with a suggested setting."""

import difflib
import re
from collections.abc import Sequence
from typing import NamedTuple, TypedDict

from models.core.filters import EVERYTHING
from models.core.settings import name_key
from models.published.snapshot import Snapshot
from models.reports.periods import filter_choices
from models.reports.prices.unset import blank_unpriced

EXTERNAL = "external"
_HOSTED = re.compile(r"(^|/)(gpt-(?!oss)|o\d|claude|gemini|text-embedding-)", re.I)
_ALIKE = 0.6


class _Unowned(TypedDict):
    namespace: str
    cost: float | None
    workloads: list[str]
    labelled_team: str | None


class Unowned(_Unowned):
    suggestion: str | None


class Unmatched(TypedDict):
    model: str
    requests: int
    suggestion: str | None


class LooseEnds(NamedTuple):
    unowned_cost: float | None
    """None if some of it is on GPUs without a price."""
    unmatched_requests: int


def loose_ends(snapshot: Snapshot) -> LooseEnds:
    costs = [row["cost"] for row in _unowned(snapshot)]
    requests = sum(snapshot.lookup(str, int, "reports/loose_ends/unmatched_models").values())
    return LooseEnds(None if None in costs else round(sum(filter(None, costs)), 6), requests)


def unowned(snapshot: Snapshot) -> list[Unowned]:
    """By namespace, most expensive first. The suggestion is its other pods' team, else a team of a like name."""
    rows = _unowned(snapshot)
    fallbacks = {"unassigned", *(name_key(row["namespace"]) for row in rows)}
    paying = [team for team in filter_choices(snapshot)["team"] if name_key(team) not in fallbacks]
    teams = [*snapshot.settings.teams, *paying]
    return [{**row, "suggestion": row["labelled_team"] or _nearest(row["namespace"], teams)} for row in rows]


def unmatched_models(snapshot: Snapshot) -> list[Unmatched]:
    requests, workloads = snapshot.lookup(str, int, "reports/loose_ends/unmatched_models"), gpu_workloads(snapshot)
    suggested = {model: EXTERNAL if _HOSTED.search(model) else _nearest(model, workloads) for model in requests}
    return [Unmatched(model=model, requests=requests[model], suggestion=suggested[model]) for model in requests]


def gpu_workloads(snapshot: Snapshot) -> list[str]:
    return snapshot.column(str, "reports/loose_ends/gpu_workloads")


def _unowned(snapshot: Snapshot) -> list[_Unowned]:
    rows = snapshot.read(_Unowned, "reports/loose_ends/unowned")
    return blank_unpriced(snapshot, EVERYTHING, rows, ["cost"], ["namespace"])[0]


def _nearest(name: str, known: Sequence[str]) -> str | None:
    """The one that shares the most words, else the one that is spelled most alike. A tie suggests nothing."""

    def words(text: str) -> list[str]:
        return re.findall(r"[^\W_]+", name_key(text.rpartition("/")[2]))

    def likeness(other: str) -> tuple[int, float]:
        shared = {word for word in words(name) if len(word) > 1} & {*words(other)}
        return len(shared), difflib.SequenceMatcher(None, "".join(words(name)), "".join(words(other))).ratio()

    ranked = sorted(((likeness(one), one) for one in {name_key(one): one for one in known}.values()), reverse=True)
    if not ranked or ranked[0][0] < (0, _ALIKE) or (ranked[1:] and ranked[1][0] == ranked[0][0]):
        return None
    return ranked[0][1]
