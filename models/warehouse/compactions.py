"""The days whose requests and metric samples `compact` has dropped."""

from datetime import date

from models.core.errors import Refused
from models.core.sql import Connection

FIXED_KINDS = ("allocations", "assets", "requests", "metrics", "holds", "sweeps")
"""The kinds that the requests were matched with or among. No more of them can be loaded for those days."""


def first_live_day(con: Connection, timezone: str) -> date:
    [(day, zone)] = con.execute("select max(first_live_day), max(timezone) from raw.compactions").fetchall()
    if zone not in (None, timezone):
        raise Refused(
            f"The months before {day} were compacted in the time zone {zone}, so their days cannot be "
            f'cut again. Set timezone = "{zone}", or load into a new home.'
        )
    return day or date.min
