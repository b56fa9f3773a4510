"""Synthetic services whose true cost per verified outcome is known, and the records that each would leave."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

DAYS, DAY = 28, 86_400
FIRST = pd.Timestamp("2026-11-02")
GRADING = {"all": 0.65, "sample": 0.15, "successes": 0.1, "judge": 0.1}
TELEMETRY = {"task ids": 0.55, "requests": 0.35, "none": 0.1}
TRAITS = {"long": 0.2, "late": 0.25, "reversed": 0.2, "missing": 0.2, "weekends": 0.4, "began later": 0.3}
"""The chance of each, which are drawn independently."""


@dataclass
class Simulated:
    name: str
    grading: str
    telemetry: str
    traits: list[str]
    truth: float
    answer: str
    """The settings that its owner would give when asked."""
    tables: dict[str, pd.DataFrame]


def simulate(name: str, rng: np.random.Generator) -> Simulated:
    grading, telemetry = (str(rng.choice([*odds], p=[*odds.values()])) for odds in (GRADING, TELEMETRY))
    traits = [trait for trait, chance in TRAITS.items() if rng.random() < chance]
    tasks = _tasks(rng, traits)
    billed = tasks[(tasks.finish >= 0) & (tasks.finish < DAYS * DAY)]
    rate = float(rng.choice([0.02, 0.05, 0.1, 0.2]))
    answer = {
        "sample": f"sampled = true\nsample_rate = {rate}" if telemetry != "task ids" else "sampled = true",
        "judge": 'sampled = true\ngraders = ["review", "files"]',
    }.get(grading, "sampled = false")
    tables = {"allocations": _bill(name), **_outcomes(name, rng, billed, grading, rate, traits)}
    if telemetry != "none":
        tables["requests"] = _requests(name, rng, tasks, telemetry == "task ids")
    return Simulated(name, grading, telemetry, traits, DAYS * 24 / billed.passed.sum(), answer, tables)


def _tasks(rng: np.random.Generator, traits: list[str]) -> pd.DataFrame:
    """The service was at work before the bill begins, and still is when it ends."""
    count = int(np.exp(rng.uniform(np.log(15), np.log(150))) * (DAYS + 7))
    start = rng.uniform(-7 * DAY, DAYS * DAY, count)
    if "weekends" in traits:
        start = start[(start // DAY % 7 < 5) | (rng.random(count) < rng.choice([0, 0.03, 0.2]))]
    length = rng.uniform(0.5, 1.5, len(start)) * (rng.uniform(1, 3) * DAY if "long" in traits else 300)
    passed = rng.random(len(start)) < rng.uniform(0.6, 0.97)
    return pd.DataFrame({"start": start, "finish": start + length, "passed": passed}).rename(index="t{}".format)


def _bill(name: str) -> pd.DataFrame:
    """One pod, at $1 an hour."""
    start, end = _time(np.arange(DAYS * 24) * 3600), _time(np.arange(1, DAYS * 24 + 1) * 3600)
    times = {"window_start": start, "window_end": end, "start": start, "end": end}
    pod = {"cluster": "prod", "node": "node", "namespace": "ml", "controller": name, "pod": name}
    return pd.DataFrame(times | pod | {"total_cost": 1.0, "gpu_cost": 1.0, "gpu_hours": 1.0})


def _requests(name: str, rng: np.random.Generator, tasks: pd.DataFrame, has_ids: bool) -> pd.DataFrame:
    each = tasks.loc[tasks.index.repeat(rng.choice([1, 2, 3, 5, 8]))]
    start = rng.uniform(each.start, each.finish - 20)
    rows = {"start": _time(start), "end": _time(start + 20), "pod": name, "task_id": each.index if has_ids else None}
    requests = pd.DataFrame(rows)[(start >= 0) & (start < DAYS * DAY - 20)]
    return requests.assign(request_id=name + "-" + requests.index.astype(str))


def _outcomes(
    name: str, rng: np.random.Generator, tasks: pd.DataFrame, grading: str, rate: float, traits: list[str]
) -> dict[str, pd.DataFrame]:
    def rows(some: pd.DataFrame, passed: Any, delay: float = 0) -> pd.DataFrame:
        times = {"finished_at": _time(some.finish + delay), "started_at": _time(some.start) if has_starts else pd.NaT}
        return pd.DataFrame(
            {"service": name, "task_id": some.index, "verdict": np.where(passed, "pass", "fail")} | times
        )

    def chance(probability: Any) -> Any:
        return rng.random(len(tasks)) < probability

    has_starts, is_kept = rng.random() < 0.5, chance(rate if grading == "sample" else 1)
    if "late" in traits:
        is_kept &= (tasks.finish + rng.exponential(DAY, len(tasks)) < DAYS * DAY).to_numpy()
    if "missing" in traits:
        first = rng.integers(8, 20)
        is_kept &= ~(tasks.finish // DAY).between(first, first + rng.choice([0, 1, 4])).to_numpy()
    if "began later" in traits:
        is_kept &= (tasks.finish > rng.uniform(0, 7 * DAY)).to_numpy()
    tasks = tasks[is_kept & (tasks.passed | (grading != "successes"))]
    if grading == "judge":
        judged = np.where(tasks.passed, chance(rng.uniform(0.6, 1)), chance(rng.uniform(0, 0.8)))
        reviewed = tasks.sample(min(100, len(tasks)), random_state=rng)
        return {"files": rows(tasks, judged), "review": rows(reviewed, reviewed.passed)}
    reopened = ~tasks.passed & chance(0.5 * ("reversed" in traits)) & (tasks.finish < (DAYS - 3) * DAY)
    return {"files": rows(tasks, tasks.passed | reopened), "reversals": rows(tasks[reopened], False, 3 * DAY)}


def _time(seconds: Any) -> Any:
    return (FIRST + pd.to_timedelta(np.asarray(seconds).round(), "s")).as_unit("us")
