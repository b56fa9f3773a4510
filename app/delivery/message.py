"""A message as plain text, whatever the channel."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple, Protocol

from models.alerts.outbox import What
from models.alerts.report import TITLES, Alert


class Attachment(NamedTuple):
    name: str
    media_type: str
    content: Callable[[], bytes]


@dataclass(frozen=True)
class Message:
    what: What
    key: str
    day: date
    team: str | None
    title: str
    body: str
    link: str
    attachments: tuple[Attachment, ...] = ()
    labels: dict[str, str] = field(default_factory=dict)
    """What Alertmanager routes by."""


class Sender(Protocol):
    takes_attachments: bool

    def send(self, message: Message) -> None:
        """Raises `Refused`, in words that hold nothing of the address."""


def titled(title: str, name: str | None) -> str:
    """Channels differ in how they read a title, so a name is put there only if it is markup in none."""
    return f"{title}: {name}" if name and re.fullmatch(r"[^\W_]+([ -][^\W_]+)*", name) and len(name) <= 60 else title


def of_alert(key: str, alert: Alert) -> Message:
    labels = {"kind": alert["kind"], "team": alert["team"], "service": alert["service"], "cause": alert["cause"]}
    return Message(
        "alert",
        key,
        alert["day"],
        alert["team"],
        titled(TITLES[alert["kind"]], alert["service"] or alert["team"]),
        alert["message"],
        alert["link"],
        labels={name: value for name, value in labels.items() if value},
    )
