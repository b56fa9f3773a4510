"""The warehouse's size after a week of the fleet, stored at once and hour by hour. Nothing is built."""

import tempfile
from pathlib import Path

from benchmarks.fleet_data import Stretch, write
from benchmarks.measuring import KINDS, say
from models.core.home import Home
from models.operations.writer import open_writer
from models.warehouse.batch import Batch

HOURS = 7 * 24


def store(home: Home, stretch: Stretch) -> None:
    with tempfile.TemporaryDirectory() as folder, open_writer(home) as writer:
        for kind in KINDS:
            writer.add(Batch(kind, write(kind, stretch, Path(folder, f"{kind}.parquet")), kind))


def main() -> None:
    for way, step in (("at once", HOURS), ("hour by hour", 1)):
        with tempfile.TemporaryDirectory() as folder:
            home = Home(Path(folder))
            for first in range(0, HOURS, step):
                store(home, Stretch(first, step))
            say(f"A week stored {way}", f"{home.warehouse_file.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
