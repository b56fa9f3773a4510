"""Decides which of a file's columns holds each of ours."""

import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from ingest.files.numbers import Unit, check_currency, unit_of_header
from ingest.files.options import ReadOptions
from ingest.files.table import header_key, normalised
from models.core.currencies import currency_codes
from models.core.errors import Flag, Refused
from models.core.kinds import Column, Kind
from models.core.names import some_of
from models.core.settings import name_key


@dataclass(frozen=True)
class Field:
    """One of our columns, and where its cells come from."""

    column: Column
    position: int | None = None
    header: str = ""
    constant: str | None = None
    currency: str | None = None
    """Set if the whole file is in one currency."""

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def unit(self) -> Unit:
        return unit_of_header(self.header, self.name)

    @property
    def is_in_utc(self) -> bool:
        return bool(re.search(r"(^|_)(utc|gmt)$", normalised(self.header)))


def resolve_columns(given: Mapping[str, str], kind: Kind, flag: str) -> dict[str, str]:
    ours = {header_key(column.name): column.name for column in kind.columns}
    for name, value in given.items():
        if header_key(name) not in ours:
            fix: object = f"There are: {', '.join(ours.values())}."
            if flag == "--map" and header_key(value) in ours:
                fix = Flag(f"map {shlex.quote(f'{value}={name}')}", "Put ours first, <how>.")
            raise Refused(f"{name!r} is given to {flag.lstrip('-')}, but {kind.name} have no such column.", fix)
    return {ours[header_key(name)]: value for name, value in given.items()}


def fields_of(headers: Sequence[str], kind: Kind, options: ReadOptions, name: str) -> list[Field]:
    mapped, constants = resolve_columns(options.map, kind, "--map"), resolve_columns(options.set, kind, "--set")
    taken = {header_key(theirs) for theirs in mapped.values()}
    fields = []
    for column in kind.columns:
        if column.name in constants:
            fields.append(Field(column, constant=constants[column.name].strip()))
        elif theirs := mapped.get(column.name):
            if not (found := _named(headers, theirs)):
                raise Refused(f"{name} has no column {theirs!r} to map to {column.name}. It has: {listed(headers)}.")
            fields.append(_only(found, headers, column, name))
        elif column.name not in mapped and (
            found := [at for at in own_positions(headers, column) if header_key(headers[at]) not in taken]
        ):
            fields.append(_only(found, headers, column, name))
    return fields


def with_currency(fields: Sequence[Field], kind: Kind, home_currency: str, name: str) -> list[Field]:
    """A header such as `Amount (IDR)` gives the file its currency. One that contradicts it is refused."""
    stated = [field for field in fields if field.column.type == "money" and field.unit.currency]
    chosen = next((field for field in fields if field.name == "currency"), None)
    codes = [code for field in stated if (code := field.unit.currency.upper()) in currency_codes()]
    column = next((column for column in kind.columns if column.name == "currency"), None)
    if column and codes and codes[0] != home_currency and not chosen:
        chosen = Field(column, constant=codes[0])
        fields = [*fields, chosen]
    currency = chosen.constant.upper() if chosen and chosen.constant else None
    for field in stated:
        if chosen and not currency and field.unit.currency.upper() in codes:
            raise Refused(
                f"{name}: the column {field.header!r} names a currency, and so does the column {chosen.header!r}.",
                "Rename the first.",
                Flag(f"set currency={field.unit.currency.upper()}", "Or choose the currency <how>."),
            )
        try:
            check_currency(field.unit.currency, currency or home_currency)
        except ValueError as reason:
            raise Refused(f"{name}: the column {field.header!r} {reason}.") from None
    return [replace(field, currency=currency) for field in fields]


def excluded_values(
    headers: Sequence[str], fields: Sequence[Field], options: ReadOptions, name: str
) -> dict[int, list[str]]:
    """The words of --leave-out, by their column's position. A column is named as ours or as the file's."""
    excluded: dict[int, list[str]] = {}
    for column, words in options.leave_out.items():
        ours = [one.position for one in fields if one.name == column and one.position is not None]
        if not (found := ours or _named(headers, column)):
            raise Refused(f"{name} has no column {column!r} to filter rows by. It has: {listed(headers)}.")
        excluded.setdefault(found[0], []).extend(map(name_key, words))
    return excluded


def missing_required(present: Iterable[str], kind: Kind) -> list[tuple[str, ...]]:
    """The requirements that these columns do not meet, each as a group of alternative columns."""
    have = set(present)
    needs = [*((column.name,) for column in kind.columns if column.required), *kind.one_of, *kind.needs]
    return [need for need in needs if have.isdisjoint(need)]


def listed(headers: Sequence[str]) -> str:
    return some_of((re.sub(r"[\x00-\x1f\x7f]", " ", header[:60]) for header in headers if header), 30)


def _matching(headers: Sequence[str], name: str) -> list[int]:
    return [at for at, header in enumerate(headers) if header_key(header) == header_key(name)]


def _named(headers: Sequence[str], name: str) -> list[int]:
    exact = [at for at, header in enumerate(headers) if header == name]
    return exact or _matching(headers, name) or _matching([header.partition(" (")[0] for header in headers], name)


def stem(header: str) -> str:
    """Without a unit or a remark: `Latency (s)`, `latency_ms`, `finished_at_utc`."""
    bare = normalised(re.sub(r"\s*[(\[].*[)\]]\W*$", "", header))
    return re.sub(r"_(ms|s|secs?|seconds|mins?|minutes|h|hours|utc|usd|eur|gbp)$", "", bare).replace("_", "")


def own_positions(headers: Sequence[str], column: Column) -> list[int]:
    return _matching(headers, column.name) or [at for at, one in enumerate(headers) if _differs_by_unit(one, column)]


@lru_cache(maxsize=10_000)
def _differs_by_unit(header: str, column: Column) -> bool:
    if column.name == "currency":  # if it were ignored, its amounts would be taken for the home's currency
        return bool(re.fullmatch(r"(billing|invoice|iso)?(currency(code)?|ccy|währung)", header_key(header)))
    if stem(column.name) != header_key(column.name):
        return stem(header) == stem(column.name) and unit_of_header(header, column.name).is_stated
    remark = re.search(r"\((utc|gmt|%|[$€£]|[A-Z]{3})\)|\[(utc|gmt|%|[$€£])\]|_(utc|usd|eur|gbp)$", header, re.I)
    return column.type != "text" and bool(remark) and stem(header) == header_key(column.name)


def _only(positions: list[int], headers: Sequence[str], column: Column, name: str) -> Field:
    if len(positions) > 1:
        duplicates = " and ".join(f"{headers[at]!r} (column {at + 1})" for at in positions)
        raise Refused(f"{name}: {duplicates} could each be {column.name}. Rename one.", Flag("map", "Or choose <how>."))
    return Field(column, positions[0], headers[positions[0]])
