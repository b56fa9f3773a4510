from pydantic import Field

from models.core.settings.base import Section


class Api(Section):
    """The limits on what programs push."""

    max_body_mb: float = Field(default=5, gt=0, le=100)
    """The largest push."""
    pushes_per_second: int = Field(default=500, ge=1)
    """How often one token may push."""
    max_waiting_mb: float = Field(default=200, gt=0)
    """Pushes are refused while this much is waiting to be published."""
    publish_every_s: float = Field(default=30, ge=1)
    """The least time between two batches of pushes."""
    key_hours: float = Field(default=72, gt=0)
    """How long an `Idempotency-Key` is remembered."""
