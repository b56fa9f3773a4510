from pydantic import Field

from models.core.settings.base import Section


class Api(Section):
    """The limits on what programs push."""

    max_body_mb: float = Field(default=5, gt=0, le=100)
    """The largest push."""
    max_otlp_mb: float = Field(default=64, gt=0, le=1000)
    """The largest export of traces or logs, once unzipped."""
    pushes_per_second: int = Field(default=500, ge=1)
    """How often one token may push."""
    max_waiting_mb: float = Field(default=200, gt=0)
    """Pushes are refused while this much is waiting or set aside. One team's may fill half of it."""
    minutes_ahead: float = Field(default=10, ge=0, le=1e9)
    """A pushed row that is dated further ahead than this is refused."""
    max_age_days: int = Field(default=400, ge=1, le=40_000)
    """A pushed row, or one that a member uploads, is refused if it is older than both this and the first bill."""
    publish_every_s: float = Field(default=30, ge=1)
    """The least time between two batches of pushes."""
    key_hours: float = Field(default=72, gt=0)
    """How long an `Idempotency-Key` is remembered."""
