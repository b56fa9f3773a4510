"""Typed rows. Columns are declared once, as a TypedDict, and a query's result is validated against it."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeVar, cast

from models.core.arithmetic import sum_of_known

TypedRow = TypeVar("TypedRow", bound=Mapping[str, object])
Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)


def columns_of(row_type: type[Mapping[str, object]]) -> tuple[str, ...]:
    """In the order of their declaration, inherited ones first."""
    return tuple(row_type.__annotations__)


def part_of(row: Mapping[str, object], row_type: type[TypedRow]) -> TypedRow:
    """The columns of a wider row that the type declares."""
    return cast(TypedRow, {column: row[column] for column in columns_of(row_type)})


def sum_of(rows: Sequence[Mapping[str, Any]], row_type: type[TypedRow]) -> TypedRow:
    """The type's columns added up. One that no row knows stays unknown."""
    return cast(TypedRow, {column: sum_of_known(row[column] for row in rows) for column in columns_of(row_type)})


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    """In the order given. A key that no item has gives an empty list."""
    groups = defaultdict[Key, list[Item]](list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def sums_by(pairs: Iterable[tuple[Key, float]]) -> dict[Key, float]:
    return {key: sum(value for _, value in own) for key, own in grouped(pairs, lambda pair: pair[0]).items()}


def typed(row_type: type[TypedRow], rows: Sequence[Mapping[str, Any]], query: str) -> list[TypedRow]:
    """A query's rows, which must have every column that the type requires, and none that it does not declare."""
    if rows:
        lacking = vars(row_type)["__required_keys__"] - rows[0].keys()
        undeclared = rows[0].keys() - columns_of(row_type)
        if lacking or undeclared:
            raise TypeError(
                f"models/{query}.sql does not fit {row_type.__name__}. "
                f"Missing from the query: {sorted(lacking)}. Missing from the type: {sorted(undeclared)}."
            )
    return cast(list[TypedRow], rows)
