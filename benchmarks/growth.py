"""How a day's load grows with ten times the requests, the pods or the teams, and how the warehouse grows in a week."""

import os
import tempfile
from pathlib import Path
from unittest.mock import patch

from benchmarks.fleet_data import Stretch, write
from benchmarks.measuring import KINDS, Took, fill, say
from models.core.home import Home
from models.operations.current import open_snapshot
from models.operations.writer import open_writer
from models.warehouse.batch import Batch

HOURS = 7 * 24


def a_day(requests: int = 1, pods: int = 1, teams: int = 1) -> tuple[Took, int]:
    """What loading a day into a new home took, and the lines of its ledger. Holds and outcomes go with the requests."""
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, POD_TIMES=str(pods), TEAM_TIMES=str(teams)):
        took = fill(home := Path(folder, "home"), Stretch(0, 24), scale=requests)
        return took, open_snapshot(Home(home)).select("select count(*) as lines from ledger")[0]["lines"]


def store(home: Home, stretch: Stretch) -> None:
    with tempfile.TemporaryDirectory() as folder, open_writer(home) as writer:
        for kind in KINDS:
            writer.add(Batch(kind, write(kind, stretch, Path(folder, f"{kind}.parquet")), kind))


def main() -> None:
    usual, usual_lines = a_day()
    say("A day", f"{usual}, {usual_lines:,} lines")
    for what in ("requests", "pods", "teams"):
        took, lines = a_day(**{what: 10})
        ratios = f"{took.cpu_seconds / usual.cpu_seconds:.1f} times the CPU, {took.megabytes / usual.megabytes:.1f}"
        say(f"Ten times the {what}", f"{took}: {ratios} the memory, {lines / usual_lines:.1f} the lines")
    for way, step in (("at once", HOURS), ("hour by hour", 1)):
        with tempfile.TemporaryDirectory() as folder:
            home = Home(Path(folder))
            for first in range(0, HOURS, step):
                store(home, Stretch(first, step))
            say(f"A week stored {way}", f"{home.warehouse_file.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
