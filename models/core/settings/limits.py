from pydantic import Field

from models.core.settings.base import Section


class Limits(Section):
    """Bounds beyond which a value is implausible, such as a mistyped year."""

    days_ahead: int = Field(default=2, ge=0, le=40_000)
    """How far in the future a record may be dated."""
    request_days: int = Field(default=7, ge=1, le=40_000)
    """The longest request."""
    window_days: int = Field(default=400, ge=1, le=40_000)
    """The longest OpenCost window."""
    gap_days: int = Field(default=7, ge=1, le=40_000)
    """The longest gap between rows that a file covers without `--from` and `--to`."""
    trace_spans: int = Field(default=100_000, ge=1)
    """The most spans in a trace."""
    trace_depth: int = Field(default=500, ge=1)
    """The deepest nesting of spans."""
