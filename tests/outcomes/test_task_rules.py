"""The task rules against a brute force. Each service is one random story, so one build tries many."""

import random
from collections import Counter, defaultdict
from datetime import UTC, timedelta
from itertools import product
from zoneinfo import ZoneInfo

from models.core.home import Home
from models.operations import writer
from models.operations.current import open_snapshot
from models.reports.outcomes import outcomes
from tests.support.build import HOUR, at, batch, configure, load, pod

ZONE = ZoneInfo("Asia/Kolkata")  # its midnight is 18:30 UTC, inside a window
SERVICES = {
    f"s{number}": {"min_score": [None, 0.5][number % 2], "deadline_ms": [None, 100][number // 2 % 2]}
    for number in range(24)
}
WINDOWS = [at(hours=hours, days=days) for days in (-3, 0, 1, 12) for hours in (0, 6)]
"""On both sides of a month's end, and further apart than the days that are built together."""


def day_of(moment):
    return moment.replace(tzinfo=UTC).astimezone(ZONE).date()


def moment_of(record):
    return record["finished_at"] or record["started_at"]


def random_record(rng):
    moment = rng.choice(WINDOWS) + timedelta(minutes=rng.choice([0, 10, 29, 30, 59, 60]))
    is_finished = rng.random() < 0.9
    return {
        "service": rng.choice([str, str.upper, " {} ".format])(rng.choice([*SERVICES])),
        "task_id": rng.choice([None, "7", "007", "a", "A", "b"]),
        "attempt": rng.choice([None, 1, 2, 3]),
        "count": rng.choice([None, 0, 5]),
        "finished_at": moment if is_finished else None,
        "started_at": None if is_finished else moment,
        "recorded_at": rng.choice([None, at(days=20), at(days=21)]),
        "verdict": rng.choice(["pass", "pass", "fail", "error", "pending", None, None]),
        "score": rng.choice([None, 0.4, 0.5]),
        "on_time": rng.choice([None, None, None, True, False]),
        "deadline": rng.choice([None, None, moment, moment - timedelta(seconds=1)]),
        "latency_ms": rng.choice([None, 100.0, 101.0]),
    }


def result_of(record):
    settings = SERVICES[record["service"]]
    verdict = record["verdict"]
    if verdict is None and None not in (record["score"], settings["min_score"]):
        verdict = "pass" if record["score"] >= settings["min_score"] else "fail"
    if verdict != "pass":
        return "failed" if verdict in ("fail", "error") else "pending"
    if record["on_time"] is not None:
        on_time = record["on_time"]
    elif record["deadline"] and record["finished_at"]:
        on_time = record["finished_at"] <= record["deadline"]
    elif settings["deadline_ms"] and record["latency_ms"]:
        on_time = record["latency_ms"] <= settings["deadline_ms"]
    else:
        return "pending" if record["deadline"] or settings["deadline_ms"] else "verified"
    return "verified" if on_time else "late"


def merged(records):
    """An attempt's latest record, with the timing of earlier ones where it has none."""
    attempt = {}
    for record in sorted(records, key=lambda record: record["recorded_at"] or at()):
        is_untimed = all(record[name] is None for name in ("on_time", "deadline", "latency_ms"))
        kept = ("deadline", "latency_ms", "on_time") if is_untimed else ("deadline", "latency_ms")
        attempt = record | {name: attempt.get(name) for name in kept if record[name] is None}
    return attempt


def brute_force(loads):
    """By service and day, the tasks of each result and the cost that counts."""
    attempts, unnamed, covered = defaultdict(lambda: defaultdict(list)), {}, set()
    for source, records in loads:
        records = [record | {"service": record["service"].strip().lower()} for record in records]
        own, days = defaultdict(list), defaultdict(list)
        for record in records:
            days[record["service"]].append(day_of(moment_of(record)))
            if record["task_id"] is None:
                own[source, record["service"], day_of(moment_of(record))].append(record)
                continue
            attempts[record["service"], record["task_id"]][record["attempt"] or 1].append(record)
        unnamed |= own
        for service, seen in days.items():
            for first, last in product(seen, seen):
                if (last - first).days <= 8:  # at most seven days between them
                    covered |= {(service, first + timedelta(n)) for n in range((last - first).days + 1)}

    deciding = [(r, 1 if r["count"] is None else r["count"]) for group in unnamed.values() for r in group]
    for task in attempts.values():
        ordered = [merged(task[number]) for number in sorted(task)]
        deciding.append((next((r for r in ordered if result_of(r) == "verified"), ordered[-1]), 1))
    found = Counter()
    for record, count in deciding:
        moment = moment_of(record)
        is_billed = any(start <= moment < start + HOUR for start in WINDOWS)
        found[record["service"], day_of(moment), result_of(record) if is_billed else "tasks_left_out"] += count
    for service in SERVICES:
        for half_hour in [start + offset for start in WINDOWS for offset in (0 * HOUR, HOUR / 2)]:
            found[service, day_of(half_hour), "cost"] += (service, day_of(half_hour)) in covered
    return +found


def reported(home):
    rows = outcomes(open_snapshot(home), by="day")
    columns = ("verified", "late", "failed", "pending", "tasks_left_out", "cost")
    return Counter({(row["service"], row["day"], c): row[c] for row in rows for c in columns if row[c]})


def write_settings(home):
    tables = [
        f"[services.{name}]\n" + "".join(f"{key} = {value}\n" for key, value in values.items() if value)
        for name, values in SERVICES.items()
    ]
    configure(home, f'timezone = "{ZONE}"\n' + "".join(tables))


def load_bill(home):
    load(home, allocations=[pod(f"{name}-0", 2, window=start) for name in SERVICES for start in WINDOWS])


def add(home, *loads):
    return writer.load(home, [batch("outcomes", records, source=source) for source, records in loads])


def test_every_load_and_undo_leaves_what_the_brute_force_finds(home):
    rng = random.Random(1)
    loads = [
        (source, [random_record(rng) for _ in range(size)])
        for source, size in (("files", 400), ("files", 150), ("evals", 60))
    ]
    # Records of one hour move tasks away from days that their own load never names.
    loads.append(("files", [r for r in (random_record(rng) for _ in range(900)) if moment_of(r) > WINDOWS[-1]]))
    write_settings(home)
    add(home, *loads[:2])
    load_bill(home)
    assert reported(home) == brute_force(loads[:2])
    add(home, loads[2])
    [last] = add(home, loads[3])
    assert reported(home) == brute_force(loads)
    writer.undo(home, 2)
    assert reported(home) == brute_force([loads[0], *loads[2:]])
    writer.undo(home, last.id)
    assert reported(home) == brute_force([loads[0], loads[2]])


def test_dated_records_give_the_same_tasks_in_any_order_and_split(tmp_path):
    rng = random.Random(3)
    records = [random_record(rng) | {"recorded_at": at(number, days=20)} for number in range(500)]
    records = [record for record in records if record["task_id"]]
    expected = {key: n for key, n in brute_force([("files", records)]).items() if key[2] != "cost"}
    rng.shuffle(records)
    home = Home(tmp_path)
    write_settings(home)
    load_bill(home)
    add(home, ("files", records[:100]), ("evals", records[250:]))
    add(home, ("files", records[100:300]))
    assert {key: n for key, n in reported(home).items() if key[2] != "cost"} == expected
    assert {key[2] for key in expected} == {"verified", "late", "failed", "pending", "tasks_left_out"}
