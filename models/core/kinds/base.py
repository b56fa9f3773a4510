from dataclasses import dataclass, field
from typing import Literal

ColumnType = Literal["text", "time", "number", "integer", "money", "boolean", "month"]


@dataclass(frozen=True)
class Column:
    name: str
    type: ColumnType = "text"
    """Times are UTC without a zone, and a month is the text YYYY-MM."""
    required: bool = False
    choices: tuple[str, ...] = ()
    at_least: float | None = None
    above: float | None = None


@dataclass(frozen=True)
class Kind:
    """One kind of input, stored in the warehouse table of the same name."""

    name: str
    columns: tuple[Column, ...]
    key: tuple[str, ...] = ()
    """Rows that agree on these replace one another. A kind with a subtler key has a file in `sql/loads`."""
    one_of: tuple[tuple[str, ...], ...] = ()
    """Groups of columns of which every row needs at least one."""
    needs: tuple[tuple[str, ...], ...] = field(default=(), kw_only=True)
    """Groups of columns of which a file needs at least one, though a row may leave them all empty."""
    span: tuple[str, str] | None = None
    """SQL for a row's first and last instant, for the kinds that the ledger's days are built from."""
