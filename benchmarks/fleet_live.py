"""How live the fleet feels with a year stored. Each part keeps its homes in the folder, for the next to use."""

import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path

from benchmarks import fleet, viewers
from benchmarks.fleet_data import EPOCH
from benchmarks.fleet_year import filled, hours_stored, load_next
from benchmarks.measuring import goodspend, say
from models.core.home import Home
from models.operations.api.inbox import Inbox, Push
from models.operations.api.publishing import publish_waiting
from models.operations.current import open_snapshot
from tests.support.browser import served

EDITS = {
    "A new idle policy": 'policy.idle = "even"',
    "A new standby policy": 'policy.standby = "owner"',
    "A GPU team's new owner": 'teams.team-1.aliases = ["team-2"]',
}
DATED = {
    "A re-charge of one team": ("recharges", f"starts,team,to_team,share\n{EPOCH:%F},team-3,team-4,0.4\n"),
    "A new GPU rate": ("rates", f"starts,cluster,gpu_hourly\n{EPOCH:%F},prod,2.5\n"),
}


def _until(hour_of_day: int, home: Path) -> Path:
    """The later in a day, the more of it is built again."""
    if hours := (hour_of_day - hours_stored(home)) % 24:
        load_next(home, hours)
    return home


def hour(folder: Path) -> None:
    """One more hour of every source, late in a day, with one month stored and with twelve."""
    homes = [_until(18, filled(folder, months)) for months in (1, 12)]
    runs = [[load_next(home, 1) for home in homes] for _ in range(5)]  # in turns, as a machine's speed drifts
    month, year = (sorted(times)[2] for times in zip(*runs, strict=True))
    say("One more hour, with a month stored (median of 5)", month)
    say("With twelve months stored", f"{year}, {year.seconds / month.seconds:.2f} times as long")


def pushed(folder: Path) -> None:
    """A thousand accepted outcomes, from the inbox to the Outcomes page of a running server, late in a day."""
    home = Home(_until(18, filled(folder, 12)))
    finished_at = str(EPOCH + timedelta(hours=hours_stored(home.path) - 1))
    count, times = "select sum(tasks) as tasks from outcome_tasks", []
    [before] = open_snapshot(home).select(count)
    for _ in range(6):
        rows = [
            {"service": f"llm{row % 20}", "task_id": uuid.uuid4().hex, "finished_at": finished_at, "verdict": "pass"}
            for row in range(1000)
        ]
        Inbox(home).accept([(Push("benchmark", None, "outcomes", rows), None)], most_mb=100)
        started = time.perf_counter()
        publish_waiting(home)
        times.append(time.perf_counter() - started)
    assert open_snapshot(home).select(count) == [{"tasks": before["tasks"] + 6000}]
    say("Storing, building and publishing a batch (median of 5)", f"{sorted(times[1:])[2]:.2f} s")


def changes(folder: Path) -> None:
    """Changes that reach every stored day, against the load of their requests."""
    load, home = fleet.load(folder), folder / "month"

    def report(what: str, *command: object) -> None:
        took = goodspend(home, *command)
        say(what, f"{took}, {took.against(load)} of that load")

    lines = []
    for what, line in EDITS.items():
        lines.append(line)
        Home(home).settings_file.write_text("\n".join(lines))
        report(what, "query", "select 1")
    for what, (kind, text) in DATED.items():
        (file := home.parent / f"new_{kind}.csv").write_text(text)
        report(what, "load", kind, file)


def commands(folder: Path) -> None:
    home = filled(folder, 12)
    reports = ("ledger --by team,family", "outcomes", "warm-hold", "prewarms", "serving")
    for command in ("--help", *(f"report {name}" for name in reports), "chargeback 2025-01"):
        say(f"goodspend {command} (median of 3)", sorted(goodspend(home, *command.split()) for _ in range(3))[1])


def pages(folder: Path) -> None:
    """Every page in turn, with twelve months stored."""
    home, count = _until(10, filled(folder, 12)), len(viewers.PAGES)
    with served(Home(home)) as url, ThreadPoolExecutor(1) as background:
        say("Each page's first view", viewers.summary(viewers.browse(url, 99, lambda done: done < count)))
        say("One viewer", viewers.summary(viewers.browse(url, 0, lambda done: done < 5 * count)))
        for when in ("within a day", "across midnight"):
            loading = background.submit(lambda: [load_next(home, 1) for _ in range(8)])
            times = viewers.crowd(url, 10, lambda _, loading=loading: not loading.done())
            say(f"Ten viewers while eight hours are published back to back, {when}", viewers.summary(times))
            loading.result()
        for name, pages in (("the Overview", ["overview"] * 10), ("ten pages", viewers.PAGES[:10])):
            waits = []
            for _ in range(3):
                load_next(home, 1)
                waits.append(viewers.at_once(url, pages))
            took = f"{sorted(waits)[1]:.2f} s, at worst {max(waits):.2f} s"
            say(f"The last of ten who open {name} at the same instant, after a publish (median of 3)", took)
