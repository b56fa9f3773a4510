"""The interface of a pulled source: rounds of batches, each stored before the next is fetched."""

from collections.abc import Generator
from dataclasses import dataclass
from datetime import date
from typing import Protocol

from ingest.remote.source import Check
from models.warehouse.batch import Batch

Rounds = Generator[list[Batch], None, None]


@dataclass(frozen=True)
class PullOptions:
    """The options of one `pull`. Both days are included."""

    first_day: date | None = None
    last_day: date | None = None
    replace: bool = False
    latest_only: bool = False
    """Without days, go back at most a day beyond what is read again, and leave the rest to a refill."""


class Feed(Protocol):
    name: str
    is_ordered: bool
    """A batch moves the source's position past those before it, so none may be skipped."""
    warnings: list[str]
    """Warnings that belong to no batch."""

    def rounds(self, options: PullOptions) -> Rounds:
        """What is new. It is resumed only once the last round is stored, and raises `Refused` to give up."""

    def probe(self) -> list[Check]: ...
