from dataclasses import dataclass, field
from typing import Literal, NamedTuple

ColumnType = Literal["text", "time", "number", "integer", "money", "boolean", "month", "day"]


@dataclass(frozen=True)
class Column:
    name: str
    type: ColumnType = "text"
    """Times are UTC without a zone, and a month is the text YYYY-MM."""
    required: bool = False
    choices: tuple[str, ...] = ()
    at_least: float | None = None
    above: float | None = None
    is_caseless: bool = False
    """In a key, it matches without regard to letter case or surrounding spaces."""


class Rule(NamedTuple):
    is_broken: str
    """SQL over a typed row, with each column's name in braces."""
    reason: str


DATED = (Column("starts", "day", True), Column("ends", "day"))
ENDS_BEFORE_START = Rule("{ends} < {starts}", "ends is before starts; check the two columns")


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
    rules: tuple[Rule, ...] = ()
    """What makes a row bad, beyond what its columns say."""
    clash: str | None = None
    """Set if the rows of one file that share a key must agree: the reason given when they do not."""
    adds_up: bool = False
    """The rows of one load that share a key all count, and only a later load replaces them."""

    def key_terms(self, table: str) -> list[str]:
        """The key, as SQL over a table of this kind."""
        caseless = {column.name for column in self.columns if column.is_caseless}
        return [f'name_key({table}."{name}")' if name in caseless else f'{table}."{name}"' for name in self.key]
