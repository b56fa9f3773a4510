"""Finds and runs the `.sql` files, each named by its path under `models`."""

import re
from collections.abc import Mapping
from datetime import date, datetime
from decimal import Decimal
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection as Connection

from models.core.days import naive_utc

__all__ = ["Connection", "Row"]

FOLDER = Path(__file__).parents[2]
Row = dict[str, Any]
_COMMENT_TEXT_OR_PARAMETER = re.compile(r"--.*|'[^']*'|\$([a-z_]+)")


@cache
def text(name: str) -> str:
    """The statement in `name.sql`. A file that says `-- same as: other` stands for that one."""
    content = (FOLDER / f"{name}.sql").read_text(encoding="utf-8")
    twin = re.match(r"-- same as: (\S+)", content)
    return text(twin[1]) if twin else content


def names_in(folder: str) -> list[str]:
    return [f"{folder}/{file.stem}" for file in sorted((FOLDER / folder).glob("*.sql"))]


@lru_cache(maxsize=2000)
def words_in(statement: str) -> frozenset[str]:
    """Those outside its comments, among which are the names of the tables that it reads."""
    return frozenset(re.findall(r"\w+", re.sub(r"--.*", "", statement)))


def execute(con: Connection, statement: str, parameters: Mapping[str, Any]) -> Connection:
    return con.execute(filled(statement, parameters))


def filled(statement: str, parameters: Mapping[str, Any]) -> str:
    """With each `$name` written in as a constant, since a view cannot be prepared."""

    def fill(token: re.Match[str]) -> str:
        return f"({literal(parameters[token[1]])})" if token[1] else token[0]

    return _COMMENT_TEXT_OR_PARAMETER.sub(fill, statement)


def fetch(result: Connection) -> list[Row]:
    columns = [column[0] for column in result.description]
    return [dict(zip(columns, row, strict=True)) for row in result.fetchall()]


def rows(con: Connection, name: str, /, **parameters: Any) -> list[Row]:
    return fetch(execute(con, text(name), parameters))


def literal(value: object) -> str:
    """A Python value as a SQL constant. Anything that is not a list, a number or a time is text."""
    match value:
        case None:
            return "null"
        case int() | Decimal():
            return f"{value:f}" if isinstance(value, Decimal) else str(value)
        case float():
            return f"'{float(value)}'::double"
        case datetime():
            return f"timestamp '{naive_utc(value)}'"
        case date():
            return f"date '{value}'"
        case list() | tuple():
            return f"[{', '.join(map(literal, value))}]"
    return "'" + str(value).replace("'", "''").replace("\0", "") + "'"
