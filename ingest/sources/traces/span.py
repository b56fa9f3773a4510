"""A span of any tracing tool, with its attributes as plain values."""

from base64 import b64decode
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

SpanId = tuple[str, str]
"""The trace's id and the span's, as lower-case hexadecimal."""
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Span:
    id: SpanId
    parent: SpanId
    name: str
    scope: str
    """The library that made it."""
    is_client: bool
    has_failed: bool
    start: datetime | None
    end: datetime | None
    attributes: dict[str, Any]
    resource: dict[str, Any]

    def first(self, *names: str) -> Any:
        """The first of these attributes that the span has, else that its resource has."""
        places = (self.attributes, self.resource)
        return next((place[name] for place in places for name in names if place.get(name) is not None), None)


def hex_id(text: str | None) -> str:
    """Tempo writes ids in base 64, which is padded at both of their lengths."""
    return b64decode(text).hex() if text and text.endswith("=") else (text or "").lower()


def time_of(micros: int) -> datetime | None:
    return _EPOCH + timedelta(microseconds=micros) if micros else None
