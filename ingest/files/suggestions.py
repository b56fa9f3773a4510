"""Suggests column mappings. They are never applied without confirmation."""

import difflib
import shlex
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import islice

from ingest.files.headers import Field, listed, missing_required, own_positions, stem
from ingest.files.numbers import is_unit
from ingest.files.rules import NUMERIC
from ingest.files.table import Table, header_key, normalised
from ingest.files.trials import LIKELY_NAMES
from models.core.errors import Command, Flag, Message, Refused
from models.core.kinds import KINDS, Kind

_SYNONYMS = {
    "service": "service_name app application agent bot product project",
    "finished_at": "completed_at solved_at resolved_at closed_at ended_at end_time finished completed solved "
    "resolved closed end timestamp datetime time when date day created_at",
    "started_at": "start_time started start opened_at opened created_at created",
    "verdict": "result outcome passed success correct resolved resolution grade status state rating",
    "score": "reward accuracy",
    "task_id": "task ticket_id ticket case_id case conversation_id instance_id sample_id trace_id run_id id",
    "attempt": "attempt_number try",
    "trial": LIKELY_NAMES,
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


def yes_no_columns(table: Table) -> set[str]:
    """The headers of the columns whose first rows hold nothing but yes or no."""
    values: defaultdict[str, set[str]] = defaultdict(set)
    for row in islice(table.rows(), 50):
        for header, cell in zip(table.headers, row.cells, strict=False):
            if cell is not None and (text := str(cell).strip().lower()):
                values[header].add(text)
    return {header for header, seen in values.items() if seen <= _YES_OR_NO}


def suggested(headers: Sequence[str], kind: Kind, yes_no: Collection[str] = ()) -> dict[str, str]:
    """Our columns to theirs: those that match by name, then likely ones."""
    chosen = {column.name: headers[own[0]] for column in kind.columns if (own := own_positions(headers, column))}
    for column in kind.columns:
        unused = [header for header in reversed(headers) if header not in chosen.values()]
        if column.type in ("time", "day", "month"):
            unused = [header for header in unused if header not in yes_no]
        # `Agent minutes` is a quantity, though `Agent` might name a service.
        free = {stem(header): header for header in unused if column.type in NUMERIC or not _is_quantity(header)}
        names = [header_key(name) for name in _SYNONYMS.get(column.name, "").split() if header_key(name) in free]
        names += difflib.get_close_matches(header_key(column.name), free, n=1, cutoff=0.85)
        if names and column.name not in chosen:
            chosen[column.name] = free[names[0]]
    return chosen


_YES_OR_NO = {"yes", "no", "y", "n", "true", "false", "1", "0"}
_NOT_MISSPELLINGS = ("mode", "county", "scorer", "grade", "graded")
"""Close to our names, but ordinary columns of other tools."""
_OFTEN_CONSTANT = ("service", "pod", "kind", "cluster", "month", "workload", "model")


def misspelled(headers: Sequence[str], fields: Sequence[Field], kind: Kind) -> dict[str, str]:
    """The unused headers that are nearly the name of one of our columns, each with that name."""
    used, ours = {field.position for field in fields}, {header_key(one.name): one.name for one in kind.columns}
    found = {}
    for header in (header for at, header in enumerate(headers) if at not in used):
        if (name := header_key(header)) and name not in ours and name not in _NOT_MISSPELLINGS:
            transposed = [one for one in ours if one[0] == name[0] and sorted(one) == sorted(name)]
            if close := transposed or difflib.get_close_matches(name, ours, n=1, cutoff=0.85):
                found[header] = ours[close[0]]
    return found


def reject_misspelled(
    headers: Sequence[str], fields: Sequence[Field], kind: Kind, mapped: Iterable[str], name: str
) -> None:
    """Unless the user has said which column holds ours, or that none does."""
    decided = {header_key(ours) for ours in (*mapped, *(field.name for field in fields))}
    for theirs, ours in misspelled(headers, fields, kind).items():
        if header_key(ours) not in decided:
            raise Refused(
                f"{name} has the column {theirs[:60]!r}, which looks like a misspelling of {ours}.",
                Flag(f"map {shlex.quote(f'{ours}={theirs}')}", "Use it <how>."),
                Flag(f"map {ours}=", "Or leave it out <how>."),
            )


def kind_by_name(headers: Sequence[str]) -> str | None:
    """The kind whose columns these are."""
    own = {name: [one.name for one in kind.columns if own_positions(headers, one)] for name, kind in KINDS.items()}
    fitting = [name for name, columns in own.items() if len(columns) > 2 and not missing_required(columns, KINDS[name])]
    return max(fitting, key=lambda name: len(own[name]), default=None)


def kind_by_guess(headers: Sequence[str]) -> str | None:
    """The kind that the suggestions would fit best, with one value for every row where that is usual."""
    likely = {name: suggested(headers, kind) for name, kind in KINDS.items() if kind.needs}
    fitting = [
        name
        for name, own in likely.items()
        if len(own) > 1 and not missing_required([*own, *_OFTEN_CONSTANT], KINDS[name])
    ]
    return max(fitting, key=lambda name: len(likely[name]), default=None)


def _is_quantity(header: str) -> bool:
    words = normalised(header).split("_")
    return len(words) > 1 and words[-1] != "utc" and is_unit(words[-1]) and stem(header) != header_key(header)


def missing_columns(table: Table, fields: Sequence[Field], kind: Kind, name: str) -> Refused:
    headers = table.headers
    needs = missing_required((field.name for field in fields), kind)
    wanted = "; ".join(" or ".join(need) for need in needs)
    cause = f"{name} has no column for {wanted}. It has: {listed(headers)}."
    if (other := kind_by_name(headers)) and other != kind.name:
        return Refused(f"{cause}\nIt looks like {other}, not {kind.name}.", load_as(other))
    likely, flags = suggested(headers, kind, yes_no_columns(table)), []
    for need in needs:
        ours = next((column for column in need if column in likely), None)
        if ours:
            flags.append(f"--map {shlex.quote(f'{ours}={likely[ours]}')}")
        else:
            flags.append(f"--set {need[0]}=VALUE" if need[0] in _OFTEN_CONSTANT else f"--map {need[0]}=COLUMN")
    advice = "Name a column for each, or give every row one value, perhaps <how>."
    return Refused(f"{cause}\n", Flag(" ".join(flags).removeprefix("--"), advice))


def load_as(kind: str) -> Command:
    return Command(f"load {kind}", f"Load it as {kind} <how>.")


def unused_columns(headers: Sequence[str], fields: Sequence[Field], kind: Kind) -> list[str]:
    """A note on the columns that are not stored, if there are any."""
    used = {field.position for field in fields}
    unused = [header for position, header in enumerate(headers) if header and position not in used]
    likely = [
        f"--map {shlex.quote(f'{ours}={theirs}')}"
        for ours, theirs in suggested(unused, kind).items()
        if all(field.name != ours for field in fields)
    ]
    hint = Flag(" ".join(likely).removeprefix("--"), "Some of them may be usable <how>.") if likely else None
    return [Message(f"columns not stored: {listed(unused)}.", hint)] if unused else []
