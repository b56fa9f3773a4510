"""Warns of rows that are far from the rest of their file, as a mistyped month or year does."""

from collections.abc import Callable
from pathlib import Path

from models.core import sql
from models.core.errors import Flag, Message
from models.core.kinds import Kind
from models.core.settings import Settings
from models.core.sql import Connection, literal

_OUTLIERS = Path(__file__).with_suffix(".sql")


def outlier_warnings(
    con: Connection, file: Path, kind: Kind, settings: Settings, place_of: Callable[[int], str]
) -> list[str]:
    """`place_of` names the row at a position of the Parquet file."""
    rows = f"read_parquet({literal(file)}, file_row_number = true)"
    if kind.name == "requests":
        spans = f'select file_row_number as row, null::varchar as part, start, "end" from {rows}'
    elif kind.name == "outcomes":  # these cover whole days, service by service
        nothing = "(select null::timestamp as finished_at, null::timestamp as started_at where false)"
        day = f"timezone({literal(settings.timezone)}, coalesce(finished_at, started_at) at time zone 'UTC')::date"
        spans = f"""
            select file_row_number as row, lower(service) as part, {day} as start, start + 1 as "end"
            from (from {rows} union all by name {nothing})"""
    else:
        return []
    con.execute(f"create view spans as {spans}")
    days = settings.limits.gap_days
    return [
        Message(
            f"{place_of(one['row'])} ({one['start']:%Y-%m-%d}){_near(one['rows'] - 1)} is over {days} days from the "
            f"other rows of {one['part'] or 'the file'}, so the days between are not covered. Check its date.",
            Flag("from and --to", "If those days were quiet, give the file's period <how>."),
        )
        for one in sql.fetch(sql.execute(con, _OUTLIERS.read_text(encoding="utf-8"), {"gap_days": days}))
    ]


def _near(rows: int) -> str:
    return f", with {rows:,} near it," if rows else ""
