"""Parquet, whose values meet the same checks as any other file's, most of them as text."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import duckdb
from duckdb.sqltypes import DuckDBPyType

from ingest.files import limits
from ingest.files.table import Row, Table, Typed, exactly
from models.core.errors import Refused
from models.core.sql import Connection

_AS_THEY_ARE = {
    ("time", "timestamp"): "timestamp",
    ("time", "timestamp with time zone"): "timestamptz",
    **{(ours, theirs): "bigint" for ours in ("integer", "number") for theirs in ("integer", "bigint")},
    **{(ours, "double"): "double" for ours in ("integer", "number")},
}
"""By our type and the file's, the columns whose text would be read back to the same value."""


class _Leaf(NamedTuple):
    header: str
    type: str
    value: str
    text: str
    """The SQL for its `value` as text."""


def parquet_table(path: Path, name: str) -> Table:
    source = f"read_parquet({exactly(path)}, hive_partitioning = false)"
    with _connected(name) as con:
        described = con.execute(f"from {source} limit 0").description
        columns = [leaf for title, type_, *_ in described for leaf in _leaves([title], type_)]
    limits.check_width(name, len(columns))

    def direct(positions: Iterable[int]) -> str:
        return f"select {', '.join(f'{columns[at].text} as c{at}' for at in set(positions))} from {source}"

    def typed(_con: Connection, wanted: Mapping[int, str]) -> Typed | None:
        types = {at: fit for at, ours in wanted.items() if (fit := _AS_THEY_ARE.get((ours, columns[at].type)))}
        cells = {at: f"{columns[at].value}::{types[at]}" if at in types else columns[at].text for at in wanted}
        cells |= {at: f"if(isnan({cells[at]}), null, {cells[at]})" for at in types if types[at] == "double"}
        select = f"select {', '.join(f'{cell} as c{at}' for at, cell in cells.items())} from {source}"
        return Typed(select, types) if types else None

    def rows() -> Iterator[Row]:
        with _connected(name) as con:
            con.execute(f"select {', '.join(column.text for column in columns)} from {source}")
            found = (cells for some in iter(lambda: con.fetchmany(10_000), []) for cells in some)
            yield from (Row(number, cells) for number, cells in enumerate(found, 1) if any(cells))

    return Table([column.header for column in columns], rows, direct, typed=typed)


def _leaves(names: list[str], type_: DuckDBPyType) -> Iterator[_Leaf]:
    if type_.id == "struct":
        for child, child_type in type_.children:
            assert isinstance(child_type, DuckDBPyType)
            yield from _leaves([*names, child], child_type)
        return
    value = ".".join('"' + name.replace('"', '""') + '"' for name in names)
    text = f"{value}::varchar"
    if type_.id == "timestamp with time zone":
        text = f"make_timestamp(epoch_us({value}))::varchar || 'Z'"
    elif type_.id in ("double", "float"):  # pandas holds whole numbers with gaps as floats, and gaps as NaN
        text = rf"case when not isnan({value}) then regexp_replace({text}, '\.0$', '') end"
    yield _Leaf(".".join(names), type_.id, value, text)


@contextmanager
def _connected(name: str) -> Iterator[Connection]:
    try:
        with duckdb.connect() as con:
            con.execute("set enable_progress_bar = false")
            yield con
    except (duckdb.Error, RuntimeError, UnicodeError) as error:  # the last two, for a damaged column name
        cause = str(error).splitlines()[0][:200]
        raise Refused(f"{name} is truncated or damaged ({cause}). Export it again.") from None
