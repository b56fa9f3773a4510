"""Which span attribute says what: the packaged dialects, and the user's own."""

from models.core.settings import Settings
from models.core.settings.base import with_packaged
from models.core.settings.traces import Dialect

ROLES = {"calls": "call", "tools": "tool", "retrievals": "retrieval", "agents": "agent"}
"""The keys that list operations, each with the role that it gives a span."""
FIELDS = tuple(key for key in Dialect.model_fields if key not in ROLES)
"""The keys that list attributes."""


def dialects(settings: Settings) -> list[Dialect]:
    """In order of precedence, the user's first."""
    return list(with_packaged(settings.dialects, Dialect, "dialects").values())


def attributes_of(field: str, settings: Settings) -> list[str]:
    return list(dict.fromkeys(name for dialect in dialects(settings) for name in getattr(dialect, field)))
