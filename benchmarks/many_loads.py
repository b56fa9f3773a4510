"""The Data page and `loads` with 100,000 loads, against 1,000.

Storing that many one by one would take an hour, so one load of outcomes is split by SQL into one load a row.
"""

import mmap
import os
import statistics
import tempfile
from datetime import timedelta
from pathlib import Path

from benchmarks import viewers
from benchmarks.fleet_data import EPOCH, Stretch
from benchmarks.measuring import fill, goodspend, say
from models.core.home import Home
from models.operations import audit, writer
from tests.support.browser import served
from tests.support.build import batch

VIEWS = 31
SPLIT = """
update raw.outcomes set load_id = load_id + attempt, attempt = null where load_id = {id};
insert into raw.loads
select l.* replace (
    id + n as id, ['outcomes', 'requests', 'holds'][n % 3 + 1] as kind, 'push:agent-' || n % 5 as source,
    'pushes ' || uuid() as digest, 1 as rows, first_at + to_minutes(n) as first_at,
    first_at + to_minutes(n) as last_at, first_at + to_minutes(n) as loaded_at
)
from raw.loads as l, range(1, {count}) as numbers (n)
where id = {id}"""


def make_home(path: Path, count: int) -> Home:
    fill(path, Stretch(0, 24), scale=0.01)
    task = {"service": "llm0", "verdict": "pass"}
    rows = [task | {"attempt": n, "finished_at": EPOCH + timedelta(minutes=n)} for n in range(0, count, 3)]
    [receipt] = writer.load(home := Home(path), [batch("outcomes", rows, name="a push", adds=True)])
    with writer.open_writer(home) as opened:
        opened.con.execute(SPLIT.format(id=receipt.id, count=count))
    audit.rebuild(home)
    return home


def server_use() -> tuple[float, int]:
    """The CPU seconds and resident MB of this process's only child, from Linux's /proc."""
    [child] = [pid for file in Path("/proc/self/task").glob("*/children") for pid in file.read_text().split()]
    fields = Path(f"/proc/{child}/stat").read_text().split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK"), int(fields[23]) * mmap.PAGESIZE >> 20


def measure(home: Home) -> dict[str, float]:
    """Each view follows a publish, as it does while pushes arrive, so none finds its reports cached."""
    views, megabytes = [], []
    with served(home) as url:
        for number in range(VIEWS):
            job = {"job_id": str(number), "gpus": 1, "runtime_minutes": 1, "earliest_start": EPOCH, "deadline": EPOCH}
            writer.load(home, [batch("jobs", [job])])
            before, _ = server_use()
            viewers.view(url, "data", {})
            seconds, resident = server_use()
            views.append(seconds - before)
            megabytes.append(resident)
    say("The server's MB after every fifth view", megabytes[::5])
    command = min(goodspend(home.path, "loads").cpu_seconds for _ in range(3))
    return {"The Data page, median CPU s": statistics.median(views), "`loads`, CPU s": command}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        few, many = (measure(make_home(Path(folder, str(count)), count)) for count in (1000, 100_000))
    for what in few:
        say(what, f"{few[what]:.2f} with 1,000 loads, {many[what]:.2f} with 100,000: {many[what] / few[what]:.2f}×")


if __name__ == "__main__":
    main()
