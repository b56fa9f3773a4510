"""A home with some months of the fleet. The past can be thin, so that a year is stored in a few minutes."""

import os
import tempfile
from datetime import timedelta
from pathlib import Path

import duckdb

from benchmarks.fleet_data import EPOCH, IS_PLAIN, MONTH_HOURS, Stretch, write
from benchmarks.measuring import KINDS, Took, fill, goodspend, python
from models.core.home import Home
from models.operations.current import open_snapshot

FULL_DAYS = int(os.environ.get("FULL_DAYS", 360))
"""How many of the last days are whole. Those before have the same pods, teams and outcomes, and so about as many
daily rows, but one window a day and a hundredth of the requests and holds."""
_BY_THE_DAY = """
    select * replace (
        window_start + interval 1 day as window_end, start + interval 1 day as "end",
        24 * gpu_hours as gpu_hours, 24 * gpu_cost as gpu_cost, 24 * total_cost as total_cost
    )
    from hourly where hour(window_start) = 0
"""


def filled(folder: Path, months: int) -> Path:
    home = folder / f"{months}-months"
    if not home.exists():
        hours = months * MONTH_HOURS
        if thin := max(hours - 24 * FULL_DAYS, 0):
            _fill_thinly(home, Stretch(0, thin))
        for first in range(thin, hours, MONTH_HOURS):
            fill(home, Stretch(first, min(MONTH_HOURS, hours - first)))
    goodspend(home, "query", "select 1")  # brings it up to date, if it was made by other code
    return home


def hours_stored(home: Path) -> int:
    [row] = open_snapshot(Home(home)).select("select max(window_end) as until from billed_windows")
    return (row["until"] - EPOCH) // timedelta(hours=1)


def load_next(home: Path, hours: int) -> Took:
    return fill(home, Stretch(hours_stored(home), hours))


def _fill_thinly(home: Path, stretch: Stretch) -> None:
    with tempfile.TemporaryDirectory(dir=home.parent) as folder:
        files = {kind: Path(folder, f"{kind}.parquet") for kind in ("rates",) * (not IS_PLAIN) + KINDS}
        hourly = write("allocations", stretch, Path(folder, "hourly.parquet"))
        duckdb.read_parquet(str(hourly)).query("hourly", _BY_THE_DAY).to_parquet(str(files["allocations"]))
        for kind, file in files.items():
            write(kind, stretch, file, scale=0.01 if kind in ("requests", "holds") else 1)
        python("-m", "benchmarks.measuring", home, *files.values())
