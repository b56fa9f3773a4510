"""One condition that began on one day. Signals about the same thing at the same time make one alert."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from models.core.settings.alerts import AlertKind
from models.published.snapshot import Snapshot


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


class Account(NamedTuple):
    """What happened and why, in words and in figures."""

    cause: str
    message: str
    monthly: float | None = None
    parts: tuple[Part, ...] = ()


class Trace(NamedTuple):
    """The figure that was watched."""

    label: str
    unit: str
    values: dict[date, float]
    bar: float | None = None
    bar_label: str = "what was usual for that day"


@dataclass(frozen=True)
class Signal:
    kind: AlertKind
    subject: Subject
    day: date
    since: date
    last_day: date
    """The last day on which the condition held."""
    amount: float | None
    trace: Trace
    explain: Callable[[Snapshot], Account]
    """Kept for later, since it reads the ledger again and most signals are never shown."""
