"""A user's SELECT, narrowed by its cursor column."""

from collections.abc import Iterator, Sequence
from typing import Any

import sqlalchemy as sa

from models.core.errors import Refused

Row = sa.Row[*tuple[Any, ...]]


class Query:
    def __init__(self, connection: sa.Connection, text: str, cursor: str | None) -> None:
        self._connection = connection
        # Escaped, or `:name` would be a parameter. The line break ends any trailing comment.
        inner = text.strip().rstrip("; \n").replace(":", r"\:")
        self._select = sa.select(sa.text("*")).select_from(sa.text(f"({inner}\n) pulled"))
        with connection.execute(self._select.where(sa.false())) as nothing:
            self.columns = list(nothing.keys())
        lowered = [column.lower() for column in self.columns]
        if cursor and cursor.lower() not in lowered:
            raise Refused(f"The query has no column {cursor}, its cursor. It has: {', '.join(self.columns)}.")
        self.cursor_at = lowered.index(cursor.lower()) if cursor else 0
        self.cursor: sa.ColumnClause[Any] = sa.column(self.columns[self.cursor_at])

    def everything(self) -> Iterator[Row]:
        return self._stream(self._select)

    def in_order(self, *conditions: sa.ColumnElement[bool]) -> Iterator[Row]:
        return self._stream(self._select.where(self.cursor.is_not(None), *conditions).order_by(self.cursor))

    def first(self, count: int, *conditions: sa.ColumnElement[bool]) -> Sequence[Row]:
        return self._connection.execute(self._select.where(*conditions).limit(count)).all()

    def _stream(self, select: sa.Select[Any]) -> Iterator[Row]:
        with self._connection.execute(select, execution_options={"yield_per": 5000}) as result:
            yield from result
