from pydantic import Field

from models.core.settings.base import Section


class Warehouse(Section):
    memory_limit_mb: int = Field(default=1200, ge=200)
    """The memory that DuckDB may use in a load before it spills to disk."""
    lock_wait_s: float = Field(default=120, ge=0)
    """How long a second writer waits for the first."""
    keep_detail_days: int = Field(default=400, ge=0)
    """`compact` drops requests and metric samples of the months that ended longer ago than this.
    If it is set, `serve` compacts by itself."""
