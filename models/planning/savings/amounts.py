"""How much of what a change freed left the bill, and how much stayed in it as idle or under other work."""

from collections.abc import Sequence
from typing import NamedTuple, TypedDict

from models.planning.savings.freed import Days, Freed, Part
from models.published.snapshot import Snapshot


class _Pool(TypedDict):
    is_gpus_only: bool
    fall: float
    idle_fall: float


class Amounts(NamedTuple):
    """A month. They add up to what the changed workloads stopped costing."""

    realised: float = 0
    moved_to_idle: float = 0
    taken_by_other_work: float = 0
    moved_elsewhere: float = 0


def split_freed(snapshot: Snapshot, freed: Freed, others: Sequence[Freed], days: Days) -> tuple[Amounts, bool] | None:
    """With whether `others` freed the same capacity. None if a bill has no idle cost to show where the money went."""
    realised = idle = 0.0
    is_shared = False
    for cluster, part in freed.parts.items():
        if part.is_api:
            realised += part.amount
            continue
        models = sorted(part.gpu_models)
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
    rest = sum(part.amount for part in freed.parts.values()) - realised - idle
    return Amounts(realised, idle, rest, freed.moved_elsewhere), is_shared


def _shares(pool: _Pool, parts: Sequence[Part], months: float) -> tuple[float, float]:
    """The shares that left the bill and that went idle. For added GPUs: that entered it, and that came from idle."""
    whole = months * sum(part.gpu_amount if pool["is_gpus_only"] else part.amount for part in parts)
    if not whole:
        return 0, 0
    idled = min(max(-pool["idle_fall"] / whole, 0), 1)
    return min(max(pool["fall"] / whole, 0), 1 - idled), idled
