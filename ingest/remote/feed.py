"""What the run sees of any source: rounds of batches, each stored before the next is fetched."""

from collections.abc import Generator
from dataclasses import dataclass
from datetime import date
from typing import Protocol

from ingest.remote.source import Check
from models.warehouse.batch import Batch

Rounds = Generator[list[Batch], None, None]


@dataclass(frozen=True)
class Order:
    """What one `pull` was asked for. Both days are included."""

    first_day: date | None = None
    last_day: date | None = None
    replace: bool = False


class Feed(Protocol):
    name: str
    is_ordered: bool
    """A batch moves the source's position past those before it, so none may be skipped."""
    warnings: list[str]
    """What it found doubtful, apart from what its batches carry."""

    def rounds(self, order: Order) -> Rounds:
        """What is new. It is resumed only once the last round is stored, and raises `Refused` to give up."""

    def probe(self) -> list[Check]: ...
