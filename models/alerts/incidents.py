"""One incident is one alert, however many kinds of signal it gives."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import get_args

from models.alerts.baseline import NEW_NORMAL, WEEK
from models.alerts.signals import Signal, Subject
from models.core.days import DAY
from models.core.settings import name_key
from models.core.settings.alerts import AlertKind

KINDS: tuple[AlertKind, ...] = get_args(AlertKind)
SAME_INCIDENT = 2 * DAY
"""Late data can move an alert by a day or two. It is still the one that was acknowledged, or sent."""


@dataclass
class Incident:
    signals: list[Signal]

    @property
    def day(self) -> date:
        return self.signals[0].day

    @property
    def last_day(self) -> date:
        return max(signal.last_day for signal in self.signals)

    @property
    def subject(self) -> Subject:
        return self.signals[0].subject

    @property
    def lead(self) -> Signal:
        """The most informative of its first day's signals."""
        return self.signals[0]

    @property
    def kinds(self) -> list[AlertKind]:
        return list(dict.fromkeys(signal.kind for signal in self.signals))

    @property
    def id(self) -> str:
        return f"{self.day:%Y%m%d}-{key_of(self.subject)}"

    def is_same(self, key: str, day: date) -> bool:
        is_same_month = self.subject.topic != "budget" or day.replace(day=1) == self.day.replace(day=1)
        is_near = self.subject.topic != "service" or abs(day - self.day) <= SAME_INCIDENT
        return is_near and is_same_month and key == key_of(self.subject)

    def explains(self, later: Signal) -> bool:
        if self.subject.topic != "service":
            return False
        age = later.day - self.day
        if age <= SAME_INCIDENT:
            return True
        # A rise in spend or unit cost can take a while to stand out from the noise.
        max_delay = {"unit_cost_jump": NEW_NORMAL, "spend_jump": WEEK}.get(later.kind)
        earlier = [one for one in self.signals if one.last_day >= later.since - DAY and one.kind != "idle_gpus"]
        if later.kind == "spend_jump":
            earlier = [one for one in earlier if "requirement_missed" not in self.kinds]
        is_repeat = any(one.kind == later.kind for one in self.signals)
        return bool(max_delay and age <= max_delay and earlier and not is_repeat)


def key_of(subject: Subject) -> str:
    return hashlib.sha256(repr([name_key(part or "") for part in subject]).encode()).hexdigest()[:8]


def incidents(signals: Iterable[Signal]) -> list[Incident]:
    """Oldest first. A signal about a whole service that several teams pay for joins any of their incidents."""
    found: list[Incident] = []
    by_service: dict[str | None, list[Incident]] = defaultdict(list)
    for signal in sorted(signals, key=lambda one: (one.day, _has_no_single_payer(one), KINDS.index(one.kind))):
        team, earlier = name_key(signal.subject.team or ""), by_service[signal.subject.service]
        related = (
            one for one in reversed(earlier) if _has_no_single_payer(signal) or name_key(one.subject.team or "") == team
        )
        if incident := next((one for one in related if one.explains(signal)), None):
            incident.signals.append(signal)
        else:
            found.append(Incident([signal]))
            earlier.append(found[-1])
    return found


def _has_no_single_payer(signal: Signal) -> bool:
    return signal.subject.team is None and signal.kind == "unit_cost_jump"
