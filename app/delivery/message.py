"""A message as plain text, whatever the channel."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import groupby
from typing import NamedTuple, Protocol

from models.alerts import words
from models.alerts.outbox import What
from models.alerts.report import TITLES, Alert
from models.core.errors import Refused

_COMBINED_BYTES = 12_000
"""As JSON. Teams takes 28 KB, which it may count in UTF-16."""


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


class RateLimited(Refused):
    """The channel takes nothing more in this run."""


class Sender(Protocol):
    takes_attachments: bool
    combines: bool
    """It takes few posts, so several messages go in one."""

    def send(self, message: Message) -> None:
        """Raises `Refused`, with a message that never quotes the address."""


def titled(title: str, name: str | None) -> str:
    """Channels differ in how they read a title, so a name is put there only if it is markup in none."""
    return f"{title}: {name}" if name and re.fullmatch(r"[^\W_]+([ -][^\W_]+)*", name) and len(name) <= 60 else title


def batches(messages: Sequence[Message]) -> Iterator[list[Message]]:
    """Runs of messages of one kind that fit in one post."""
    for _, alike in groupby(messages, lambda message: message.what):
        batch: list[Message] = []
        for message in alike:
            if batch and len(json.dumps(combined([*batch, message]).body)) > _COMBINED_BYTES:
                yield batch
                batch = []
            batch.append(message)
        yield batch


def combined(batch: Sequence[Message]) -> Message:
    first = batch[0]
    if len(batch) == 1:
        return first
    link = first.link if all(one.link == first.link for one in batch) else first.link.partition("?")[0]
    body = "\n\n".join(f"{one.title}\n{one.body}" for one in batch)
    return replace(first, title=f"{len(batch)} {first.what}s from Goodspend", body=body, link=link)


def of_alert(key: str, alert: Alert) -> Message:
    labels = {"kind": alert["kind"], "team": alert["team"], "service": alert["service"], "cause": alert["cause"]}
    return Message(
        "alert",
        key,
        alert["day"],
        alert["team"],
        titled(TITLES[alert["kind"]], alert["service"] or alert["team"]),
        alert["message"] + (f"\nTeam: {words.name(alert['team'])}" if alert["team"] else ""),
        alert["link"],
        labels={name: value for name, value in labels.items() if value},
    )
