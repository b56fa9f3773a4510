"""Every kind of input: its columns and its key."""

from models.core.kinds import accounting, planning, pools, prices, recharges
from models.core.kinds.base import Column, Kind

__all__ = ["KINDS", "Column", "Kind"]

KINDS = {
    kind.name: kind
    for module in (accounting, prices, recharges, pools, planning)
    for kind in vars(module).values()
    if isinstance(kind, Kind)
}
