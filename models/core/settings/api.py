from pydantic import Field

from models.core.settings.base import Section


class Api(Section):
    """The limits on what programs push."""

    max_body_mb: float = Field(default=5, gt=0, le=100)
    """The largest push."""
    max_otlp_mb: float = Field(default=64, gt=0, le=1000)
    """The largest export of traces or logs, once unzipped."""
    pushes_per_second: int = Field(default=500, ge=1)
    """The rate limit per token."""
    max_waiting_mb: float = Field(default=200, gt=0)
    """The limit on unpublished pushes. One team may use half."""
    minutes_ahead: float = Field(default=10, ge=0, le=1e9)
    """How far in the future a pushed row may be dated."""
    max_age_days: int = Field(default=400, ge=1, le=40_000)
    """Pushes and members' uploads older than both this and the first bill are refused."""
    publish_every_s: float = Field(default=30, ge=1)
    """The minimum interval between publishing pushes."""
    key_hours: float = Field(default=72, gt=0)
    """How long an `Idempotency-Key` is remembered."""
