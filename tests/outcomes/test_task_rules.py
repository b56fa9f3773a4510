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


def passed(record):
    """True, False, or None without a verdict."""
    floor = SERVICES[record["service"]]["min_score"]
    if record["verdict"] is None and None not in (record["score"], floor):
        return record["score"] >= floor
    return {"pass": True, "fail": False, "error": False}.get(record["verdict"])


def is_scored(record):
    return record["verdict"] is None and record["score"] is not None


def result_of(attempt):
    deadline_ms = SERVICES[attempt["service"]]["deadline_ms"]
    if not attempt["passed"]:
        return "pending" if attempt["passed"] is None else "failed"
    if attempt["on_time"] is not None:
        on_time = attempt["on_time"]
    elif attempt["deadline"] and attempt["finished_at"]:
        on_time = attempt["finished_at"] <= attempt["deadline"]
    elif deadline_ms and attempt["latency_ms"]:
        on_time = attempt["latency_ms"] <= deadline_ms
    else:
        return "pending" if attempt["deadline"] or deadline_ms else "verified"
    return "verified" if on_time else "late"


def merged(records):
    """The latest record, with the values of earlier ones where it has none."""
    attempt = {}
    for record in records:
        is_untimed = all(record[name] is None for name in ("on_time", "deadline", "latency_ms"))
        kept = ("started_at", "deadline", "latency_ms", *["on_time"] * is_untimed)
        attempt = record | {name: attempt.get(name) for name in kept if record[name] is None}
    return attempt


def first_finish(records):
    times = [one["finished_at"] for one in records if one["passed"] is not None and one["finished_at"]]
    return min(times, default=records[-1]["finished_at"])


def attempt_of(records):
    """Each grader's latest verdict counts, and they must agree. A reversal keeps the first finish time."""
    graders = {}
    for record in sorted(records, key=lambda record: record["recorded_at"] or at()):
        graders[record["grader"]] = [*graders.pop(record["grader"], []), record]
    opinions = []
    for own in graders.values():
        is_steady = own[-1]["passed"] is not None and {one["passed"] for one in own} - {None} == {own[-1]["passed"]}
        opinions.append(merged(own) | ({} if is_steady else {"finished_at": first_finish(own)}))
    verdicts = {one["passed"] for one in opinions} - {None}
    return merged(opinions) | {
        "passed": next(iter(verdicts)) if len(verdicts) == 1 else None,
        "is_graded": any(one["is_graded"] for one in opinions),
        "finished_at": first_finish(opinions),
    }


def tasks_of(loads):
    attempts, unnamed = defaultdict(lambda: defaultdict(list)), {}
    for source, records in loads:
        own = defaultdict(list)
        for record in records:
            record = record | {"service": record["service"].strip().lower(), "grader": source}
            record |= {"passed": passed(record), "is_graded": passed(record) is not None or is_scored(record)}
            if record["task_id"] is None:
                own[source, record["service"], day_of(moment_of(record))].append(record)
            else:
                attempts[record["service"], record["task_id"]][record["attempt"] or 1].append(record)
        unnamed |= own
    tasks = [r | {"count": 1 if r["count"] is None else r["count"]} for group in unnamed.values() for r in group]
    for task in attempts.values():
        ordered = [attempt_of(task[number]) for number in sorted(task)]
        deciding = next((one for one in ordered if result_of(one) == "verified"), ordered[-1])
        began = min(filter(None, (one["started_at"] for one in ordered)), default=None)
        tasks.append(deciding | {"count": 1, "began": began})
    return tasks


def covered_days(tasks):
    """Those on which a graded task was under way, and up to seven between two of them."""
    tasks = [task for task in tasks if task["count"]]
    seen = set()
    for task in [task for task in tasks if task["is_graded"]] or tasks:
        last = day_of(moment_of(task))
        first = min(last, day_of(task.get("began") or moment_of(task)))
        seen |= {first + timedelta(n) for n in range((last - first).days + 1)}
    pairs = [(first, (last - first).days) for first, last in product(seen, seen)]
    return {first + timedelta(n) for first, days in pairs if days <= 8 for n in range(days + 1)}


def brute_force(loads):
    """By service and day, the tasks of each result and the cost that counts."""
    found, every_task = Counter(), tasks_of(loads)
    for service in SERVICES:
        tasks = [task for task in every_task if task["service"] == service]
        covered = covered_days(tasks)
        for task in tasks:
            moment = moment_of(task)
            counts = day_of(moment) in covered and any(start <= moment < start + HOUR for start in WINDOWS)
            found[service, day_of(moment), result_of(task) if counts else "tasks_left_out"] += task["count"]
        for start, offset in product(WINDOWS, (0 * HOUR, HOUR / 2)):
            day = day_of(start + offset)
            end = start + HOUR if day == day_of(start + HOUR / 2) else start + HOUR / 2
            # A first day on which tasks only began counts from the first of them.
            began = [task["began"] for task in tasks if task.get("began") and day_of(task["began"]) == day]
            is_lead_in = day - timedelta(1) not in covered and day not in {day_of(moment_of(one)) for one in tasks}
            found[service, day, "cost"] += day in covered and not (is_lead_in and end <= min(began))
    return +found


def reported(home):
    rows = outcomes(open_snapshot(home), by="day")
    columns = ("verified", "late", "failed", "pending", "tasks_left_out", "cost")
    return Counter({(row["service"], row["day"], c): round(row[c], 6) for row in rows for c in columns if row[c]})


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
    expected = brute_force([("files", records)])
    rng.shuffle(records)
    home = Home(tmp_path)
    write_settings(home)
    load_bill(home)
    add(home, ("files", records[:100]), ("files", records[250:]))
    add(home, ("files", records[100:300]))
    assert reported(home) == expected
    assert {key[2] for key in expected} == {"verified", "late", "failed", "pending", "tasks_left_out", "cost"}
