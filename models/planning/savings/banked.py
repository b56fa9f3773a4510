"""How much of what a change freed left the bill, and how much stayed in it as idle or under other work."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict

from models.planning.savings.freed import Days, Freed, Part
from models.published.snapshot import Snapshot


class _Pool(TypedDict):
    is_gpus_only: bool
    fall: float
    idle_fall: float


@dataclass(frozen=True)
class Banked:
    """A month. The three add up to what was freed."""

    realised: float
    moved_to_idle: float
    taken_by_other_work: float
    is_shared: bool
    """Other accepted changes freed the same capacity in the same weeks."""


def banked(snapshot: Snapshot, freed: Freed, others: Sequence[Freed], days: Days) -> Banked | None:
    """None if a cluster's bill has no idle cost, so that nothing says where the money went."""
    realised = idle = 0.0
    is_shared = False
    for cluster, part in freed.parts.items():
        if part.is_api:
            realised += part.amount
            continue
        models = sorted(part.gpu_models) or [""]
        pools = snapshot.read(
            _Pool, "planning/savings/pool", days.period, **vars(days), cluster=cluster, gpu_models=models
        )
        if not pools:
            return None
        [pool] = pools
        beside = [other.parts[cluster] for other in others if cluster in other.parts]
        rivals = [
            one
            for one in beside
            if one.amount * part.amount > 0 and (one.gpu_models & part.gpu_models or not pool["is_gpus_only"])
        ]
        left, idled = _shares(pool, [part, *rivals], days.months)
        realised += left * part.amount
        idle += idled * part.amount
        is_shared |= bool(rivals)
    return Banked(realised, idle, sum(part.amount for part in freed.parts.values()) - realised - idle, is_shared)


def _shares(pool: _Pool, parts: Sequence[Part], months: float) -> tuple[float, float]:
    """The shares that left the bill and that went idle. For added GPUs: that entered it, and that came from idle."""
    whole = months * sum(part.gpu_amount if pool["is_gpus_only"] else part.amount for part in parts)
    if not whole:
        return 0, 0
    idled = min(max(-pool["idle_fall"] / whole, 0), 1)
    return min(max(pool["fall"] / whole, 0), 1 - idled), idled
