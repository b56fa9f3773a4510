"""Data quality findings. Each SQL file here selects the cases of the code that it is named after.

Those in `caveats` also affect unit costs, and are shown beside them.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import NotRequired, TypedDict

from models.core import sql
from models.core.errors import Command, Flag, Message, Remedy, Setting
from models.core.filters import EVERYTHING, Filters
from models.core.names import some_of
from models.core.rows import TypedRow, columns_of
from models.published.snapshot import Snapshot
from models.reports.prices.unset import blank_unpriced

SEVERITIES = ("error", "warning", "info")
_FEW = 3


class _Details(TypedDict):
    severity: str
    cost: float | None
    """The money at stake, where that is known."""
    message: str
    fix: str


class Case(_Details):
    """A row of a finding's query."""

    subject: NotRequired[str | None]
    """What the case is about. With one, the other cases of its code are named instead of quoted."""
    command: NotRequired[str | None]
    flag: NotRequired[str | None]
    setting: NotRequired[str | None]
    """One of these three names the remedy that a `<how>` in `fix` stands for."""


class CaveatCase(Case):
    """A row of a query in `caveats`."""

    caveat: str | None
    """One sentence. Teams' members see it, so it holds no names or amounts."""
    workloads: list[str] | None
    services: NotRequired[list[str] | None]
    """The services that paid for the workloads are touched as well, apart from any `spared_services`."""
    spared_services: NotRequired[list[str] | None]
    is_about_price: NotRequired[bool]
    """It does not affect measured use, so advice to cut the workloads still applies."""


class Finding(_Details):
    code: str
    cases: int


COLUMNS = ("code", *columns_of(_Details))


def findings(snapshot: Snapshot, filters: Filters = EVERYTHING, *, each_case: bool = False) -> list[Finding]:
    """One row per code, or with `each_case` per case, sorted by severity, then by cost."""
    cases: list[tuple[str, Case]] = [
        *_cases(Case, "reports/findings", snapshot, filters),
        *caveat_cases(snapshot, filters),
    ]
    cases.sort(key=lambda found: (found[0], _rank(found[1])))
    if each_case:
        rows = [_merge(code, [case]) for code, case in cases]
    else:
        rows = [_merge(code, [case for _, case in own]) for code, own in groupby(cases, lambda found: found[0])]
    return blank_unpriced(snapshot, filters, sorted(rows, key=_rank), ["cost"], by=[])[0]


def caveat_cases(snapshot: Snapshot, filters: Filters) -> list[tuple[str, CaveatCase]]:
    return _cases(CaveatCase, "reports/findings/caveats", snapshot, filters)


def fix_of(case: Case) -> Remedy | str:
    named = ((Command, case.get("command")), (Flag, case.get("flag")), (Setting, case.get("setting")))
    return next((remedy(name, case["fix"]) for remedy, name in named if name), case["fix"])


def _cases(row_type: type[TypedRow], folder: str, snapshot: Snapshot, filters: Filters) -> list[tuple[str, TypedRow]]:
    queries = sql.names_in(folder)
    return [(query.rpartition("/")[2], case) for query in queries for case in snapshot.read(row_type, query, filters)]


def _rank(details: _Details) -> tuple[int, float, str]:
    return SEVERITIES.index(details["severity"]), -abs(details["cost"] or 0), details["message"]


def _merge(code: str, cases: Sequence[Case]) -> Finding:
    """Merges one code's sorted cases into a finding."""
    first = cases[0]
    if others := [*dict.fromkeys(case.get("subject") for case in cases)][1:]:
        message = f"{first['message']} Likewise {some_of(others, _FEW)}."
    else:
        rest = f" There are {len(cases) - _FEW:,} more like these." if cases[_FEW:] else ""
        message = " ".join(case["message"] for case in cases[:_FEW]) + rest
    return {
        "code": code,
        "severity": first["severity"],
        "cost": _total_cost([case["cost"] for case in cases if case["cost"] is not None]),
        "message": message,
        "fix": Message(*dict.fromkeys(map(fix_of, cases[:_FEW]))),
        "cases": len(cases),
    }


def _total_cost(costs: Sequence[float]) -> float | None:
    """One case that is too high does not make up for another that is too low."""
    if not costs:
        return None
    return round(sum(map(abs, costs)) if max(costs) > 0 else sum(costs), 9)
