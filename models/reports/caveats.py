"""The findings that affect each service's and workload's unit cost.

A team's member cannot see the findings, but must know of one that touches their own figure. So they are read
over all teams, and only their sentences leave this module, under the names that the caller already has.
"""

from collections import defaultdict
from collections.abc import Iterable

from models.core.filters import Filters
from models.published.snapshot import Snapshot
from models.reports.findings import CaveatCase, caveat_cases


def caveats_of_workloads(snapshot: Snapshot, filters: Filters, workloads: Iterable[str]) -> dict[str, str | None]:
    return _by_workload(_cases(snapshot, filters), workloads)


def usage_caveats(snapshot: Snapshot, filters: Filters, workloads: Iterable[str]) -> dict[str, str | None]:
    """The caveats by which a workload may be busier than it looks. No cut is recommended for such a workload."""
    return _by_workload([case for case in _cases(snapshot, filters) if not case.get("is_about_price")], workloads)


def caveats_of_services(snapshot: Snapshot, filters: Filters, services: Iterable[str]) -> dict[str, str | None]:
    key, cases = snapshot.settings.service_key, _cases(snapshot, filters)
    everyone = snapshot.for_all_teams()
    payers = everyone.lookup(str, list[str], "reports/workload_payers", filters.period) if cases else {}
    caveats = defaultdict(list)
    for case in cases:
        paying = {key(service) for workload in case["workloads"] or () for service in payers.get(workload, ())}
        named = {key(service) for service in case.get("services") or () if service}
        for service in (paying - {*map(key, case.get("spared_services") or ())}) | named:
            caveats[service].append(case["caveat"])
    return {service: _joined(caveats[key(service)]) for service in services}


def _cases(snapshot: Snapshot, filters: Filters) -> list[CaveatCase]:
    """A unit cost is that of the whole service or workload, whatever else is picked."""
    return [case for _, case in caveat_cases(snapshot.for_all_teams(), filters.period) if case["caveat"]]


def _by_workload(cases: Iterable[CaveatCase], workloads: Iterable[str]) -> dict[str, str | None]:
    caveats = defaultdict(list)
    for case in cases:
        for workload in case["workloads"] or ():
            caveats[workload].append(case["caveat"])
    return {workload: _joined(caveats[workload]) for workload in workloads}


def _joined(sentences: Iterable[str | None]) -> str | None:
    return " ".join(filter(None, dict.fromkeys(sentences))) or None
