from pydantic import Field

from models.core.settings.base import Section


class Warehouse(Section):
    memory_limit_mb: int = Field(default=1200, ge=200)
    """DuckDB's memory in a load, before spilling to disk."""
    lock_wait_s: float = Field(default=120, ge=0)
    """How long a second writer waits for the first."""
    keep_detail_days: int = Field(default=400, ge=0)
    """Days after a month's end until `compact` drops its telemetry.
    If set, `serve` compacts automatically."""
