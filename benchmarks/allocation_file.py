"""Peak memory of `goodspend load allocations` on a synthetic response: python -m benchmarks.allocation_file [MB]"""

import json
import sys
import tempfile
from datetime import timedelta
from pathlib import Path

from benchmarks.fleet_data import EPOCH
from benchmarks.measuring import goodspend, say
from models.core.home import Home
from models.core.settings import Settings
from models.operations.current import open_snapshot
from tests.support.opencost_server import container

PODS = 2200
UNUSED = {
    f"{resource}{figure}": 0.123456
    for resource in ("cpu", "ram", "pv", "network", "loadBalancer")
    for figure in ("Hours", "RequestAverage", "UsageAverage", "UsageMax", "LimitAverage", "Efficiency", "CostIdle")
}
"""OpenCost's rows are mostly figures that Goodspend does not store."""


def write(file: Path, megabytes: int) -> int:
    """An hour a step, until the file has that size. Returns the number of rows, which cost $3 each."""
    hours = 0
    with file.open("w", encoding="utf-8") as text:
        text.write('{"code": 200, "data": [null')
        while text.tell() < megabytes * 1e6:
            start = EPOCH + timedelta(hours=hours)
            rows = (container(start, f"app{n // 5}-{n % 5}", gpus=int(n < 200), **UNUSED) for n in range(PODS))
            text.write("," + json.dumps({row["name"]: row for row in rows}))
            hours += 1
        text.write("]}")
    return hours * PODS


def main(megabytes: int = 361) -> None:
    with tempfile.TemporaryDirectory() as folder:
        file, home = Path(folder, "allocations.json"), Path(folder, "home")
        rows = write(file, megabytes)
        took, limit = goodspend(home, "load", "allocations", file), Settings().warehouse.memory_limit_mb
        say(f"{megabytes} MB, {rows:,} rows", f"{took}, {took.megabytes / limit:.2f} of memory_limit_mb")
        assert open_snapshot(Home(home)).select("select sum(cost) as cost from ledger_daily")[0]["cost"] == 3 * rows


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
