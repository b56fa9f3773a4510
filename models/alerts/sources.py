"""`source_stale`: feeds that came regularly, have stopped, and have not come back or have left a gap in the bill."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import pairwise
from typing import TypedDict

from models.alerts import words
from models.alerts.baseline import MIN_DAYS, WEEK
from models.alerts.signals import Explanation, Series, Signal, Subject
from models.core.days import DAY, days_between
from models.core.errors import Command, Message
from models.core.names import some_of

_GRACE_PERIOD = {"outcomes": 4 * DAY}
"""Verdicts are often days late. Any other feed is missed after one whole day."""
_FEED_PHRASES = {
    "bill": ("the bill of {}", "Totals lack it"),
    "requests": ("requests from {}", "GPU time may show as unmeasured, and shared cost may go to its owner"),
    "metrics": ("metrics from {}", "GPU time may show as unmeasured, and shared cost may go to its owner"),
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

    They are compared with the rest of the bill. The bill is also compared with the clock if it is pulled or loaded
    day by day, since a file of last year's figures has not stopped.
    """
    stopped: dict[date, list[tuple[date, Feed]]] = defaultdict(list)
    for feed in feeds:
        for latest, resumed in pairwise([*feed["days"], date.max]):
            # A bill that comes back still lacks the days between, until they are loaded.
            if resumed == date.max or (feed["kind"] == "bill" and resumed - latest > DAY):
                is_routine = feed["is_pull"] or sum(abs(day - latest) <= WEEK for day in feed["loaded_on"]) >= 3
                judged_until = yesterday if is_routine and feed["kind"] == "bill" else last_day
                if (due := _due(feed, latest, is_routine)) <= min(judged_until, resumed - DAY):
                    stopped[latest].append((due, feed))
    for latest, found in stopped.items():
        day, silent = min(due for due, _ in found), [feed for _, feed in found]
        period = days_between(latest - 4 * WEEK, max(day, last_day))
        brought = [{*feed["days"]} for feed in silent]
        series = Series("Feeds with data", "count", {one: sum(one in days for days in brought) for one in period})
        subject, why = Subject(f"source {latest}"), _explain(silent, latest)
        yield Signal("source_stale", subject, day, latest + DAY, period[-1], None, series, explanation=why)


def _due(feed: Feed, latest: date, is_routine: bool) -> date:
    """The first day after `latest` on which a feed is missed. Never, if it was not regular."""
    recent = [day for day in feed["days"] if latest - 4 * WEEK < day <= latest]
    if len(recent) < (1 if is_routine and feed["kind"] != "outcomes" else MIN_DAYS):
        return date.max
    pauses = sorted(after - before for before, after in pairwise(recent))
    usual = pauses[:-1] if feed["kind"] == "bill" else pauses  # one outage must not hide the next
    return latest + max([*usual, _GRACE_PERIOD.get(feed["kind"], DAY)])


def _explain(feeds: Sequence[Feed], latest: date) -> Explanation:
    silent = [feed for feed in feeds if feed["days"][-1] == latest]
    gaps = [_gap(feed, latest) for feed in feeds if feed["days"][-1] > latest]
    return Explanation("missing data", Message(_silence(silent, latest) if silent else None, *gaps))


def _gap(feed: Feed, latest: date) -> Message:
    first, last = latest + DAY, min(day for day in feed["days"] if day > latest) - DAY
    days = words.when(first) if first == last else f"{words.when(first)} to {words.when(last)}"
    pull = Command(f"pull --from {latest} --to {last + DAY}", "Pull those days again <how>.")
    lack = f"The bill of {words.name(feed['name'])} lacks {days}, so its totals are too low."
    return Message(lack, pull if feed["is_pull"] else "Load the files for those days.")


def _silence(feeds: Sequence[Feed], latest: date) -> str:
    names = {kind: [words.name(feed["name"]) for feed in feeds if feed["kind"] == kind] for kind in _FEED_PHRASES}
    kinds = [kind for kind in _FEED_PHRASES if names[kind]]
    listed = "; ".join(_FEED_PHRASES[kind][0].format(some_of(names[kind], 3)) for kind in kinds)
    pulled = sorted({words.name(feed["source"]) for feed in feeds if feed["is_pull"]})
    fix = f"Pull {some_of(pulled, 3)} again to see what is wrong." if pulled else "Load the files since then."
    return f"Nothing has arrived since {words.when(latest)}: {listed}. {_FEED_PHRASES[kinds[0]][1]}. {fix}"
