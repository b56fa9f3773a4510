"""Runs things in processes of their own, and prints what they took."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.fleet_data import IS_PLAIN, MONTH_HOURS, Stretch
from models.core.home import Home
from models.operations import writer
from models.warehouse.batch import Batch

KINDS = ("allocations", "holds", "outcomes", "requests")


class Took(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: int

    def against(self, other: "Took") -> str:
        return f"{self.seconds / other.seconds:.2f} ({self.cpu_seconds / other.cpu_seconds:.2f} in CPU)"

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s ({self.cpu_seconds:.1f} s of CPU), {self.megabytes:,} MB"


def python(*arguments: object) -> Took:
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        took = Took(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024)
        if status:
            output.seek(0)
            sys.exit(f"{arguments} failed:\n{output.read()}")
    return took


def goodspend(home: Path, *arguments: object) -> Took:
    return python("-m", "app", "--home", home, *arguments)


def say(what: str, result: object) -> None:
    print(f"{what}: {result}", flush=True)


def fill(home: Path, stretch: Stretch, kinds: tuple[str, ...] = KINDS, scale: float = 1) -> Took:
    """Loads a stretch of the fleet, from typed Parquet files, in one transaction."""
    if stretch.first_hour == 0 and "allocations" in kinds and not IS_PLAIN:
        kinds = ("rates", *kinds)
    with tempfile.TemporaryDirectory(dir=home.parent) as folder:
        files = [Path(folder, f"{kind}.parquet") for kind in kinds]
        python("-m", "benchmarks.fleet_data", stretch.first_hour, stretch.hours, scale, *files)
        return python("-m", "benchmarks.measuring", home, *files)


def month(number: int) -> Stretch:
    return Stretch(number * MONTH_HOURS, MONTH_HOURS)


if __name__ == "__main__":
    paths = [Path(name) for name in sys.argv[2:]]
    writer.load(Home(Path(sys.argv[1])), [Batch(path.stem, path, path.name) for path in paths])
