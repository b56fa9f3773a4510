from pydantic import Field

from models.core.settings.base import Section


class Limits(Section):
    """What a load takes for a slip, such as a mistyped year."""

    days_ahead: int = Field(default=2, ge=0, le=40_000)
    """A request, hold, sample, outcome or window dated further ahead than this is refused."""
    request_days: int = Field(default=7, ge=1, le=40_000)
    """A request that lasts longer is a bad row."""
    window_days: int = Field(default=400, ge=1, le=40_000)
    """An OpenCost window that lasts longer is refused."""
    gap_days: int = Field(default=7, ge=1, le=40_000)
    """Without `--from` and `--to`, a file does not cover a longer stretch in which it has no row."""
    trace_spans: int = Field(default=100_000, ge=1)
    """A load that would give a trace more spans is refused."""
    trace_depth: int = Field(default=500, ge=1)
    """A load that would nest a trace's spans more deeply is refused."""
