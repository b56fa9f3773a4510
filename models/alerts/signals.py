"""One condition that began on one day. Signals about the same thing at the same time make one alert."""

from collections.abc import Callable
from datetime import date, datetime
from typing import NamedTuple

from models.core.days import DAY
from models.core.settings.alerts import AlertKind
from models.published.snapshot import Snapshot

SHOWN_BEFORE, SHOWN_AFTER = 35 * DAY, 21 * DAY
"""The days around an alert that its chart shows."""


class Subject(NamedTuple):
    topic: str
    """`service`, `budget`, or `source` with the last day that it brought."""
    team: str | None = None
    service: str | None = None


class Part(NamedTuple):
    """A row of the evidence: what something cost on the day, and what it usually does."""

    workload: str
    state: str
    usual: float
    now: float
    change: float


class Explanation(NamedTuple):
    """An alert's message, cause and evidence."""

    cause: str
    message: str
    monthly: float | None = None
    parts: tuple[Part, ...] = ()
    redaction: tuple[str, str] | None = None
    """A phrase of the message about another team's pods, and what a member reads instead."""


class Series(NamedTuple):
    """The daily series that the alert is about."""

    label: str
    unit: str
    values: dict[date, float]
    threshold: float | None = None
    threshold_label: str = "what was usual for that day"


class Signal(NamedTuple):
    kind: AlertKind
    subject: Subject
    day: date
    since: date
    last_day: date
    """The last day on which the condition held."""
    amount: float | None
    series: Series
    task_days: tuple[date, ...] = ()
    """The days whose outcomes it is based on, all of which a member must be allowed to see."""
    explanation: Explanation = Explanation("", "")
    logged: str | None = None
    """The sentence of the message that quotes the service's change log."""
    known_since: datetime | None = None
    """When a build first found it. None if that build had no earlier result to compare with."""


Detection = tuple[Signal, Callable[[Snapshot], Explanation]]
"""Explaining a signal queries the ledger, so it is deferred: an unchanged signal keeps its stored explanation."""
