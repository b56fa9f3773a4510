"""The time and memory that it takes to pull a day of containers from OpenCost.

    python -m benchmarks.pull_opencost [--containers 2000]

The stand-in server's answers are made beforehand, so it takes next to no time. Rows have as many fields and
labels as real ones. The pull is a process of its own, and includes building and publishing the ledger.
"""

import argparse
import tempfile
from datetime import datetime
from pathlib import Path

from benchmarks.measuring import goodspend, say
from tests.support import opencost_server as stand_in

DAY = datetime(2026, 11, 2)
NODES = 100
UNREAD_FIELDS = {f"someResourceUsageAverage{number}": 12345.67891 for number in range(40)}


def rows_of(hour: datetime, containers: int) -> list[object]:
    rows = [stand_in.idle_row(hour, 600)]
    for number in range(containers):
        gpus, app = int(number % 10 == 0), f"app{number // 5}"
        labels = {f"example_com_label_{n}": f"{app}-{n}" for n in range(12)} | {"team": f"t{number // 200}"}
        properties = {
            "node": f"node-{number // 10 % NODES}",
            "namespace": f"ns{number // 50}",
            "labels": labels,
        }
        cost = 3.0 if gpus else 0.02 + hour.hour / 1000
        row = stand_in.container(hour, f"{app}-{number}", cost, gpus=gpus, properties=properties)
        rows.append(row | UNREAD_FIELDS)
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--containers", type=int, default=2000)
    containers = parser.parse_args().containers
    with stand_in.OpenCostServer() as server, tempfile.TemporaryDirectory() as folder:
        home, answers = Path(folder), {}
        server.assets = lambda hour: [stand_in.node(hour, f"node-{number}") for number in range(NODES)]
        for first in range(0, 24, 6):
            hours = [DAY + (first + number) * stand_in.HOUR for number in range(6)]
            body = stand_in.allocation_body(*(rows_of(hour, containers) for hour in hours))
            answers[hours[0]] = stand_in.Answer(200, body)
        server.fault = lambda asked: asked.route == "/allocation" and answers[asked.window[0]]
        (home / "goodspend.toml").write_text(f'[opencost]\nurl = "{server.url}"\nwindow_hours = 6\n')
        megabytes = sum(len(answer.body) for answer in answers.values()) / 1e6
        print(f"A day of {containers:,} containers on {NODES} nodes: {megabytes:.0f} MB of JSON")
        for name in ("First pull", "The same day again, unchanged"):
            say(name, goodspend(home, "pull", "--from", DAY.date(), "--to", DAY.date()))


if __name__ == "__main__":
    main()
