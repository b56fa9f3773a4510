"""Do we need more GPUs? The observed peak against tested capacity, never against GPU activity."""

from collections.abc import Mapping
from dataclasses import replace

from models.core.errors import Command, Message
from models.core.filters import Filters
from models.core.rows import grouped
from models.planning.capacity import loadtests
from models.planning.capacity.loadtests import StoredRun, Targets
from models.planning.capacity.one_setup import Demand, Fleet, Sizing, size
from models.planning.common import (
    CASH_CAVEAT,
    Workload,
    find_workload,
    names_workload,
    validate_amounts,
    workloads,
)
from models.published.snapshot import Snapshot
from models.reports.caveats import usage_caveats

COLUMNS = (
    *("workload", "model", "hardware", "sustainable_rate", "peak_rate", "replicas", "headroom"),
    *("replicas_needed", "monthly_saving", "brief_queues", "persistent_queues"),
)
NO_TESTS = Message(
    "Capacity comes from load tests, never from GPU activity.",
    Command("load loadtests FILE --set workload=NAME", "Load `vllm bench serve` or GuideLLM results <how>."),
)
ASSUMPTIONS = (
    "The sustainable rate is the highest tested rate, per replica, that completes 95% of its arrivals and "
    "meets the targets. Replicas are assumed to share the load evenly.",
    "The peak is the busiest minute. Replicas needed cover it with the burst allowance, plus the spares.",
    "A replica is a pod, counted over the last 24 billed hours. A persistent queue lasts 5 minutes.",
    CASH_CAVEAT,
)


def sizings(
    snapshot: Snapshot,
    filters: Filters,
    workload: str | None = None,
    targets: Mapping[str, float | None] | None = None,
    burst: float | None = None,
    spares: int | None = None,
) -> list[Sizing]:
    """One for each setup and workload that it fits. With `workload`, setups that fit none are tried on it."""
    given = {name: value for name, value in (targets or {}).items() if value is not None}
    validate_amounts(burst_allowance=burst, number_of_spares=spares, **given)
    ramps = loadtests.ramps(snapshot.read(StoredRun, "planning/capacity/loadtests"))
    if not ramps:
        return []
    settings, picked = snapshot.settings, workloads(snapshot, filters)
    chosen = find_workload(workload, picked) if workload else None
    pairs: list[tuple[list[StoredRun], str]] = []  # the name is empty where a setup fits no workload
    for ramp in ramps:
        test = ramp[0]
        fits = [name for name in picked if _fits(test, picked[name])]
        if chosen and (chosen in fits or not (fits or test["workload"])):
            pairs.append((ramp, chosen))
        elif not chosen and (fits or not (filters.clusters or filters.teams or filters.services)):
            pairs += [(ramp, name) for name in fits or [""]]
    names = [name for _, name in pairs]
    demand = snapshot.read(Demand, "planning/capacity/demand", filters, workloads=names)
    replicas = snapshot.read(Fleet, "planning/capacity/replicas", filters, workloads=names)
    days, fleets = grouped(demand, lambda day: day["workload"]), {row["workload"]: row for row in replicas}
    in_doubt = usage_caveats(snapshot, filters, names)
    burst = settings.planning.burst_allowance if burst is None else burst
    spares = settings.planning.spare_replicas if spares is None else spares
    found = []
    for ramp, name in pairs:
        limits = replace(Targets.of(settings, picked[name]["services"] if name else []), **given)
        found.append(size(ramp, limits, picked.get(name), days[name], fleets.get(name), burst, spares, in_doubt[name]))
    return sorted(found, key=lambda one: (one.row["workload"] is None, one.row["workload"]))


def _fits(test: StoredRun, workload: Workload) -> bool:
    if test["workload"]:
        return names_workload(test["workload"], workload)
    return workload["workload"] in (test["model_workloads"] or ())
