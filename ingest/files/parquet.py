"""Parquet, whose values are validated as text, like any other file's."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import duckdb
from duckdb.sqltypes import DuckDBPyType

from ingest.files import limits
from ingest.files.table import Row, Table, as_text, path_literal
from models.core.errors import Refused
from models.core.sql import Connection


class _Leaf(NamedTuple):
    header: str
    text: str
    value: str
    """SQL for its text, and for the value that Python gets. A number stays one, so that 1.234 is never 1234."""


def parquet_table(path: Path, name: str) -> Table:
    source = f"read_parquet({path_literal(path)}, hive_partitioning = false)"
    with _connected(name) as con:
        described = con.execute(f"from {source} limit 0").description
        columns = [leaf for title, type_, *_ in described for leaf in _leaves([title], type_)]
    limits.check_width(name, len(columns))

    def scan(positions: Iterable[int]) -> str:
        return f"select {', '.join(f'{columns[at].text} as c{at}' for at in set(positions))} from {source}"

    def rows() -> Iterator[Row]:
        with _connected(name) as con:
            con.execute(f"select {', '.join(column.value for column in columns)} from {source}")
            found = (cells for some in iter(lambda: con.fetchmany(10_000), []) for cells in some)
            yield from (Row(number, cells) for number, cells in enumerate(found, 1) if any(map(as_text, cells)))

    return Table([column.header for column in columns], rows, scan)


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
    numbers = {"double": f"if(isnan({value}), null, {value})", "float": f"({text})::double", "decimal": value}
    yield _Leaf(".".join(names), text, numbers.get(type_.id, text))


@contextmanager
def _connected(name: str) -> Iterator[Connection]:
    try:
        with duckdb.connect() as con:
            con.execute("set enable_progress_bar = false")
            yield con
    except (duckdb.Error, RuntimeError, UnicodeError) as error:  # the last two, for a damaged column name
        cause = str(error).splitlines()[0][:200]
        raise Refused(f"{name} is truncated or damaged ({cause}). Export it again.") from None
