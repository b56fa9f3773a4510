"""`source_stale`: feeds that came regularly, have stopped, and have not come back."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from functools import partial
from itertools import pairwise
from typing import TypedDict

from models.alerts import words
from models.alerts.baseline import FEWEST_DAYS, WEEK
from models.alerts.signals import Account, Signal, Subject, Trace
from models.core.days import DAY, days_between
from models.core.names import some_of
from models.published.snapshot import Snapshot

_PATIENCE = {"outcomes": 4 * DAY}
"""Verdicts are often days late. Any other feed is missed after one whole day."""
_WHAT = {
    "bill": ("the bill of {}", "Totals lack it"),
    "requests": ("requests from {}", "GPU time may show as unmeasured, and shared cost fall on its owner"),
    "metrics": ("metrics from {}", "GPU time may show as unmeasured, and shared cost fall on its owner"),
    "outcomes": ("outcomes of {}", "There is no cost per verified outcome"),
}


class Feed(TypedDict):
    kind: str
    name: str
    days: list[date]
    loaded_on: list[date]
    source: str
    is_pull: bool


def stale_sources(feeds: Sequence[Feed], last_day: date, yesterday: date) -> Iterator[Signal]:
    """Feeds that stopped on the same day are one incident.

    They are held against the rest of the bill. The bill is also held against the clock if it is pulled or loaded
    day by day, since a file of last year's figures has not stopped.
    """
    stopped: dict[date, list[tuple[date, Feed]]] = defaultdict(list)
    for feed in feeds:
        latest = feed["days"][-1]
        recent = [day for day in feed["days"] if day > latest - 4 * WEEK]
        is_routine = feed["is_pull"] or sum(abs(day - latest) <= WEEK for day in feed["loaded_on"]) >= 3
        longest_pause = max((after - before for before, after in pairwise(recent)), default=DAY)
        due = latest + max(longest_pause, _PATIENCE.get(feed["kind"], DAY))
        was_regular = len(recent) >= (1 if is_routine and feed["kind"] != "outcomes" else FEWEST_DAYS)
        if was_regular and due <= (yesterday if is_routine and feed["kind"] == "bill" else last_day):
            stopped[latest].append((due, feed))
    for latest, found in stopped.items():
        day, silent = min(due for due, _ in found), [feed for _, feed in found]
        period = days_between(latest - 4 * WEEK, max(day, last_day))
        brought = [{*feed["days"]} for feed in silent]
        trace = Trace("Feeds with data", "count", {one: sum(one in days for days in brought) for one in period})
        explain = partial(_explain, silent, latest)
        yield Signal("source_stale", Subject(f"source {latest}"), day, latest + DAY, period[-1], None, trace, explain)


def _explain(feeds: Sequence[Feed], latest: date, _snapshot: Snapshot) -> Account:
    names = {kind: [words.name(feed["name"]) for feed in feeds if feed["kind"] == kind] for kind in _WHAT}
    kinds = [kind for kind in _WHAT if names[kind]]
    listed = "; ".join(_WHAT[kind][0].format(some_of(names[kind], 3)) for kind in kinds)
    pulled = sorted({words.name(feed["source"]) for feed in feeds if feed["is_pull"]})
    fix = f"`goodspend pull` says what is wrong with {some_of(pulled, 3)}." if pulled else "Load the files since then."
    return Account(
        "missing data", f"Nothing has come since {words.when(latest)}: {listed}. {_WHAT[kinds[0]][1]}. {fix}"
    )
