"""A month's statement. Its lines feed every page, command and export."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from decimal import Decimal
from itertools import groupby
from typing import NamedTuple, TypedDict, cast

from models.core.errors import Refused, Setting
from models.core.names import some_of
from models.core.rows import grouped
from models.core.settings import Settings, name_key
from models.core.settings.base import label_key
from models.core.sql import Row
from models.core.states import STATES
from models.reports.ledger import LABEL
from models.statements.rounding import ZERO, apportion, total_of, totals_by
from models.statements.terms import Terms

NO_DEPARTMENT, NO_LABEL = "No department", "No label"
DETAIL_COLUMNS = (
    *("month", "status", "team", "cost_center", "gl_account", "cluster", "service", "workload"),
    *("family", "state", "corrects", "gpu_hours", "amount", "currency"),
)


class Line(NamedTuple):
    """A team's cost for one service, workload and state; or its adjustment for a cluster; or a correction."""

    team_key: str
    team: str
    cost_center: str | None
    gl_account: str | None
    heading: str
    cluster: str | None
    service: str | None
    workload: str | None
    state: str | None
    corrects: str | None
    """The closed month that a correction belongs to."""
    corrects_team: str | None
    """The team's key in that month, before any later alias."""
    gpu_hours: Decimal | None
    amount: Decimal
    department: str | None = None
    labels: str | None = None
    """A JSON list of labels, cost and GPU-hours, for each combination of its pods' labels."""
    note: str | None = None
    """What it is for, where its state or heading does not say enough."""
    quantity: Decimal | None = None
    unit: str | None = None
    """What it bought, apart from GPU-hours: Tokens, Requests or Hours."""
    clusters: str | None = None
    """A correction's amount by cluster, as a JSON object."""

    def by_label(self, key: str) -> dict[str | None, "Line"]:
        """Its parts, by their value of one label. They add up to it."""
        variants = [
            (json.loads(labels or "{}").get(key), Decimal(cost), Decimal(hours))
            for labels, cost, hours in json.loads(self.labels or "[]")
        ]
        hours = totals_by((value, hours) for value, _, hours in variants)
        amounts = apportion(self.amount, totals_by((value, cost) for value, cost, _ in variants))
        parts = {value: self._replace(amount=amount, gpu_hours=hours[value]) for value, amount in amounts.items()}
        return parts or {None: self}

    @property
    def reason(self) -> str:
        if self.note:
            return self.note
        if self.state:
            return STATES[self.state].label
        return f"Correction of {self.corrects}" if self.corrects else "Adjustment to the invoice"

    @property
    def rate(self) -> Decimal | None:
        """Per GPU-hour. A few cents would give a rate that is mostly rounding."""
        return self.amount / self.gpu_hours if self.gpu_hours and abs(self.amount) >= 1 else None


class PriceSteps(TypedDict, total=False):
    """The steps from OpenCost's figure to the ledger. All but `currency` are in `billed_in`."""

    billed_in: str
    opencost: Decimal
    time: Decimal
    shared_gpus: Decimal
    rates: Decimal
    currency: Decimal


class BridgeRow(PriceSteps):
    """The steps are present only if the month had any, so that a stored bridge keeps its hash."""

    cluster: str
    ledger: Decimal
    adjustment: Decimal
    rounding: Decimal
    charged: Decimal
    invoiced: Decimal | None
    items: dict[str, Decimal]


class TeamTotal(TypedDict):
    """It also has an amount under each of its statement's headings, which are stored with the statement."""

    team: str
    cost_center: str | None
    total: Decimal


class Closure(NamedTuple):
    id: int
    closed_at: datetime
    closed_by: str
    is_forced: bool
    digest: str
    reopened_at: datetime | None


@dataclass(frozen=True)
class Statement:
    month: str
    terms: Terms
    lines: list[Line]
    """In order of team, then heading."""
    bridge: list[BridgeRow] = field(default_factory=list)
    """From OpenCost's figure to the invoices, one row per cluster. Only on a statement of all the teams."""
    closure: Closure | None = None
    only_team: str | None = None
    only_department: str | None = None
    is_by_department: bool = False
    """Its summary has one row per department, and its exports take the teams department by department."""
    label: str | None = None
    """If set, its summary has a row for each value of this label, which is one of its terms'."""

    @property
    def status(self) -> str:
        if self.closure is None:
            return "provisional"
        return "superseded" if self.closure.reopened_at else "closed"

    @property
    def reference(self) -> str:
        """Unique to a closed statement, so that an accounting system can reject a duplicate."""
        return f"GS-{self.month}-{self.closure.id if self.closure else 'PROVISIONAL'}"

    @property
    def status_text(self) -> str:
        if self.closure is None:
            return "Provisional: the month is open, and these figures can still change."
        when = f"{self.closure.closed_at:%Y-%m-%d %H:%M} UTC"
        closed = f"Closed{' by force' * self.closure.is_forced} on {when} by {self.closure.closed_by}."
        return f"Superseded: the month was reopened. {closed}" if self.closure.reopened_at else closed

    @property
    def total(self) -> Decimal:
        return total_of(line.amount for line in self.lines)

    def by_heading(self) -> dict[str, Decimal]:
        return dict.fromkeys(self.terms.headings, ZERO) | totals_by((ln.heading, ln.amount) for ln in self.lines)

    def _amounts(self) -> dict[str, Decimal]:
        return self.by_heading() | {"total": self.total}

    def by_team(self) -> list[TeamTotal]:
        return [
            cast(TeamTotal, {"team": team.only_team, "cost_center": team.lines[0].cost_center, **team._amounts()})
            for team in self.each_team()
        ]

    def by_label(self) -> dict[str | None, "Statement"]:
        """Unlabelled lines come last. They include idle, overhead, hosted calls, adjustments and corrections."""
        parts = grouped(self._labelled_lines(), lambda part: part[0])
        values = sorted(parts, key=lambda value: (value is None, name_key(value or ""), value))
        return {one: replace(self, lines=[line for _, line in parts[one]], bridge=[], label=None) for one in values}

    def _labelled_lines(self) -> Iterator[tuple[str | None, Line]]:
        for line in self.lines:
            yield from line.by_label(label_key(self.label)).items() if self.label else [(None, line)]

    def summary(self) -> Sequence[Row]:
        if self.label:
            return [{LABEL + self.label: value, **part._amounts()} for value, part in self.by_label().items()]
        if self.is_by_department:
            return [{"department": part.lines[0].department, **part._amounts()} for part in self.each_department()]
        return [dict(row) for row in self.by_team()]

    @property
    def summary_columns(self) -> tuple[str, ...]:
        names = ("department",) if self.is_by_department else ("team", "cost_center")
        return (*([LABEL + self.label] if self.label else names), *self.terms.headings, "total")

    @property
    def is_departmental(self) -> bool:
        return self.is_by_department or self.only_department is not None

    @property
    def detail_columns(self) -> tuple[str, ...]:
        columns: tuple[str, ...] = (*DETAIL_COLUMNS, "department") if self.is_departmental else DETAIL_COLUMNS
        columns = (*columns, "note") if "tariff" in self.terms.headings else columns
        return (*columns, LABEL + self.label) if self.label else columns

    def detail(self) -> list[Row]:
        shared = {"month": self.month, "status": self.status, "currency": self.terms.currency}
        rows = (
            shared | line._asdict() | {"family": line.heading, f"{LABEL}{self.label}": value}
            for value, line in self._labelled_lines()
        )
        return [{column: row[column] for column in self.detail_columns} for row in rows]

    def corrections(self) -> dict[str, Decimal]:
        """By the month that they correct."""
        return dict(sorted(totals_by((ln.corrects, ln.amount) for ln in self.lines if ln.corrects).items()))

    def each_team(self) -> list["Statement"]:
        teams = (list(lines) for _, lines in groupby(self.lines, lambda line: line.team_key))
        return [replace(self, lines=lines, bridge=[], only_team=lines[0].team) for lines in teams]

    def each_department(self) -> list["Statement"]:
        """The teams with no department come last."""
        lines = grouped(self.lines, lambda line: line.department)
        return [
            replace(self, lines=lines[name], bridge=[], only_department=name or NO_DEPARTMENT, is_by_department=False)
            for name in sorted(lines, key=lambda name: (name is None, name_key(name or "")))
        ]

    def with_label(self, name: str) -> "Statement":
        kept = sorted(self.terms.labels, key=lambda one: label_key(one) != label_key(name))
        for label in kept:
            if name_key(label_key(label)) == name_key(label_key(name)):
                return replace(self, label=label)
        raise Refused(
            f"The statement of {self.month} has no label {name!r}. It has: {some_of(kept) or 'none'}.",
            Setting("owners", "List labels in `report_labels` <how>."),
            self.closure and "A closed month keeps those that it was closed with.",
        )

    def of_team(self, name: str, settings: Settings) -> "Statement":
        """A team's part, by the name that it had on this statement or by the one it has now."""
        lines = [line for line in self.lines if line.team_key == name_key(name)]
        lines = lines or self.lines_of(name, settings)
        if not lines:
            known = some_of((row["team"] for row in self.by_team()), 20) or "none"
            raise Refused(f"The statement of {self.month} has no team {name!r}. Its teams are: {known}.")
        return replace(self, lines=lines, bridge=[], only_team=lines[0].team)

    def lines_of(self, team: str, settings: Settings) -> list[Line]:
        """The lines of this team under its name and all its aliases."""
        keys = {line.team_key for line in self.lines}
        same = {key for key in keys if settings.team_key(key) == settings.team_key(team)}
        return [line for line in self.lines if line.team_key in same]

    def digest(self) -> str:
        return hashlib.sha256(self.hashed_content()).hexdigest()

    def hashed_content(self) -> bytes:
        terms, lines = asdict(self.terms), [list(line) for line in self.lines]
        if self.terms.format < 3:
            del terms["format"]
            lines = [line[: Line._fields.index("note")] for line in lines]
        if self.terms.is_first_format:  # it was hashed without headings, departments and labels
            del terms["headings"], terms["labels"]
            lines = [line[:-2] for line in lines]
        content = [self.month, terms, lines, self.bridge]
        return json.dumps(content, default=str).encode()
