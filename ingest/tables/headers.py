"""Decides which of a file's columns holds each of ours."""

import difflib
import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from ingest.tables.numbers import Unit, unit_of_header
from ingest.tables.options import ReadOptions
from ingest.tables.table import normalised, squashed
from models.errors import Refused
from models.kinds import KINDS, Column, Kind

# Only ever suggested: a column that is called `id` or `status` can mean anything.
_LIKELY = {
    "service": "service_name app application agent bot product project",
    "finished_at": "completed_at solved_at resolved_at closed_at ended_at end_time finished completed solved "
    "resolved closed end timestamp datetime time when date day created_at",
    "started_at": "start_time started start opened_at opened created_at created",
    "verdict": "result outcome passed success correct resolved resolution grade status state rating",
    "score": "reward accuracy",
    "task_id": "task ticket_id ticket case_id case conversation_id instance_id sample_id trace_id run_id id",
    "attempt": "attempt_number try trial",
    "count": "tasks quantity n",
    "latency_ms": "latency duration elapsed response_time",
    "task_type": "type category",
    "request_id": "request id span_id",
    "hold_id": "hold id",
    "job_id": "job job_name id name",
    "start": "start_time started_at started begin timestamp",
    "end": "end_time ended_at finished_at finished stop",
    "time": "timestamp datetime date",
    "pod": "pod_name k8s_pod_name",
    "name": "metric metric_name",
    "input_tokens": "prompt_tokens context_tokens",
    "output_tokens": "completion_tokens generated_tokens",
    "month": "period billing_period invoice_month date",
    "amount": "cost total",
    "item": "description",
}


@dataclass(frozen=True)
class Field:
    """One of our columns, and where its cells come from."""

    column: Column
    position: int | None = None
    header: str = ""
    constant: str | None = None

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def unit(self) -> Unit:
        return unit_of_header(self.header, self.name)

    @property
    def is_in_utc(self) -> bool:
        return bool(re.search(r"(^|_)(utc|gmt)$", normalised(self.header)))


def by_our_names(given: Mapping[str, str], kind: Kind, flag: str) -> dict[str, str]:
    ours = {squashed(column.name): column.name for column in kind.columns}
    for name, value in given.items():
        if squashed(name) not in ours:
            turned = f" Ours comes first: {flag} {shlex.quote(f'{value}={name}')}." * (
                squashed(value) in ours
            )
            raise Refused(
                f"{flag} {name}: {kind.name} have no such column.{turned} There are: {', '.join(ours.values())}."
            )
    return {ours[squashed(name)]: value for name, value in given.items()}


def fields_of(headers: Sequence[str], kind: Kind, options: ReadOptions, name: str) -> list[Field]:
    mapped, constants = by_our_names(options.map, kind, "--map"), by_our_names(options.set, kind, "--set")
    taken = {squashed(theirs) for theirs in mapped.values()}
    fields = []
    for column in kind.columns:
        if column.name in constants:
            fields.append(Field(column, constant=constants[column.name].strip()))
        elif theirs := mapped.get(column.name):
            found = [at for at, header in enumerate(headers) if header == theirs] or _alike(headers, theirs)
            if not found:
                raise NoSuchColumn(
                    f"{name} has no column {theirs!r}, which is mapped to {column.name}. It has: {listed(headers)}."
                )
            fields.append(_only(found, headers, column, name))
        elif column.name not in mapped and (
            found := [at for at in _own(headers, column) if squashed(headers[at]) not in taken]
        ):
            fields.append(_only(found, headers, column, name))
    return fields


class NoSuchColumn(Refused):
    pass


def lacking(present: Iterable[str], kind: Kind) -> list[tuple[str, ...]]:
    """The needs that these columns leave unmet, each as the columns that would meet it."""
    have = set(present)
    needs = [*((column.name,) for column in kind.columns if column.required), *kind.one_of, *kind.needs]
    return [need for need in needs if have.isdisjoint(need)]


def suggested(headers: Sequence[str], kind: Kind) -> dict[str, str]:
    """Our columns to theirs: those that match by name, then likely ones."""
    chosen = {column.name: headers[own[0]] for column in kind.columns if (own := _own(headers, column))}
    for column in kind.columns:
        free = {_stem(header): header for header in reversed(headers) if header not in chosen.values()}
        names = [squashed(name) for name in _LIKELY.get(column.name, "").split() if squashed(name) in free]
        names += difflib.get_close_matches(squashed(column.name), free, n=1, cutoff=0.85)
        if names and column.name not in chosen:
            chosen[column.name] = free[names[0]]
    return chosen


def missing_columns(headers: Sequence[str], fields: Sequence[Field], kind: Kind, name: str) -> Refused:
    needs = lacking((field.name for field in fields), kind)
    cause = f"{name} has no column for {'; '.join(' or '.join(need) for need in needs)}. It has: {listed(headers)}."
    for other in KINDS.values():
        own = [column.name for column in other.columns if _own(headers, column)]
        if other is not kind and len(own) > 2 and not lacking(own, other):
            return Refused(
                f"{cause}\nIt looks like {other.name}, not {kind.name}: `goodspend load {other.name}`."
            )
    likely, flags = suggested(headers, kind), []
    for need in needs:
        ours = next((column for column in need if column in likely), None)
        flags.append(f"--map {shlex.quote(f'{ours}={likely[ours]}')}" if ours else f"--set {need[0]}=VALUE")
    return Refused(
        f"{cause}\nName a column with --map OURS=THEIRS, or give every row one value with --set. "
        f"Perhaps: {' '.join(flags)}"
    )


def listed(headers: Sequence[str]) -> str:
    shown = ", ".join(re.sub(r"[\x00-\x1f\x7f]", " ", header[:60]) for header in headers[:30] if header)
    return shown + (f" and {len(headers) - 30:,} more" if len(headers) > 30 else "")


def _alike(headers: Sequence[str], name: str) -> list[int]:
    return [at for at, header in enumerate(headers) if squashed(header) == squashed(name)]


def _stem(header: str) -> str:
    """Without a unit or a remark: `Latency (s)`, `latency_ms`, `finished_at_utc`."""
    bare = normalised(re.sub(r"\s*[(\[].*[)\]]\W*$", "", header))
    return re.sub(r"_(ms|s|secs?|seconds|mins?|minutes|h|hours|utc|usd|eur|gbp)$", "", bare).replace("_", "")


def _own(headers: Sequence[str], column: Column) -> list[int]:
    def differs_by_unit(header: str) -> bool:
        has_unit = _stem(column.name) != squashed(column.name)
        if has_unit:
            return _stem(header) == _stem(column.name) and unit_of_header(header, column.name).is_stated
        remark = re.search(
            r"\((utc|gmt|%|[$€£]|[A-Z]{3})\)|\[(utc|gmt|%|[$€£])\]|_(utc|usd|eur|gbp)$", header, re.I
        )
        return column.type != "text" and bool(remark) and _stem(header) == squashed(column.name)

    return _alike(headers, column.name) or [
        at for at, header in enumerate(headers) if differs_by_unit(header)
    ]


def _only(positions: list[int], headers: Sequence[str], column: Column, name: str) -> Field:
    if len(positions) > 1:
        twins = " and ".join(f"{headers[at]!r} (column {at + 1})" for at in positions)
        raise Refused(f"{name}: {twins} could each be {column.name}. Rename one, or choose with --map.")
    return Field(column, positions[0], headers[positions[0]])
