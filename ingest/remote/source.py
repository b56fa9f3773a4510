"""The interface of a source that is read by the hour."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, Protocol, TypeVar, runtime_checkable
from urllib.parse import urlsplit

import pyarrow as pa

from models.core import days
from models.core.errors import Refused
from models.core.settings import Settings
from models.core.settings.sources import Endpoint, without_secrets
from models.warehouse.batch import Batch

HOUR = timedelta(hours=1)
AnyEndpoint = TypeVar("AnyEndpoint", bound=Endpoint)


class TooLarge(Refused):
    """The window is too large for the server. `pull` halves it, and gives up only at a single hour."""


@dataclass(frozen=True)
class HourRange:
    """Whole hours, in UTC without a zone. The end is excluded."""

    start: datetime
    end: datetime

    @staticmethod
    def around(start: datetime, end: datetime) -> "HourRange":
        """The whole hours that hold two times."""
        return HourRange(hour_of(start), hour_of(end + HOUR - timedelta.resolution))

    @property
    def hours(self) -> list["HourRange"]:
        starts = (self.start + number * HOUR for number in range((self.end - self.start) // HOUR))
        return [HourRange(start, start + HOUR) for start in starts]

    def __str__(self) -> str:
        same_day = self.start.date() == self.end.date()
        return f"{self.start:%Y-%m-%d %H:%M} to {self.end:{'' if same_day else '%Y-%m-%d '}%H:%M} UTC"


@dataclass(frozen=True)
class Check:
    """One thing that a connection test looked for."""

    status: Literal["found", "missing", "failed"]
    message: str
    """A sentence. For anything but `found`, it also says what to do."""


@runtime_checkable
class Source(Protocol):
    name: str
    """`prometheus` or `prometheus:prod`. Its batches carry it, and `pull prometheus` picks both."""
    window: timedelta
    """The most whole hours to ask for at once."""
    reread: timedelta
    """How much of what is stored each pull reads again."""
    warnings: list[str]
    """Warnings from fetching."""

    def fetch(self, period: HourRange) -> list[Batch]:
        """A batch for each hour and kind (see `hourly_batch`). Raises `TooLarge`, or else `Refused`."""

    def probe(self) -> list[Check]:
        """What is there and what is missing. Raises `Refused` if the source cannot be reached."""


def hour_of(moment: datetime) -> datetime:
    return moment.replace(minute=0, second=0, microsecond=0)


def finished_until(settings: Settings) -> datetime:
    """The end of the last hour that has had time to settle."""
    return hour_of(days.now() - timedelta(minutes=settings.pull.settle_minutes))


def hourly_batch(kind: str, rows: pa.Table, source: str, hour: HourRange, digest: str | None = None) -> Batch:
    """The same rows in any order have the same digest, so an unchanged hour is not stored again."""
    name, digest = f"{source} {hour}", digest or digest_of(rows)
    return Batch(kind, rows, name, source, digest, is_pull=True, covers_from=hour.start, covers_to=hour.end)


def digest_of(rows: pa.Table) -> str:
    from pyarrow import csv

    text = pa.BufferOutputStream()
    keys = [(field.name, "ascending") for field in rows.schema if not pa.types.is_null(field.type)]
    csv.write_csv(rows.sort_by(keys) if keys else rows, text)
    return hashlib.sha256(text.getvalue()).hexdigest()


def named(family: str, configured: AnyEndpoint | Sequence[AnyEndpoint] | None) -> dict[str, AnyEndpoint]:
    """A settings table, or a list of them, by source name: the family, then the cluster or the address."""
    endpoints = list(configured) if isinstance(configured, Sequence) else [configured] if configured else []
    found: dict[str, AnyEndpoint] = {}
    for endpoint in endpoints:
        address = urlsplit(without_secrets(endpoint.url))
        label = endpoint.cluster or (f"{address.netloc}{address.path}".rstrip("/") if endpoints[1:] else None)
        name = f"{family}:{label}" if label else family
        if found.setdefault(name, endpoint) is not endpoint:
            raise Refused(f"Two [[{family}]] tables in goodspend.toml are {label}. Give each its own cluster.")
    return found
