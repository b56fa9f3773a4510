"""Times the scheduler on seeded job sets: python -m benchmarks.schedule"""

import random
import time
from datetime import datetime, timedelta

from models.core.sql import Row
from models.planning.schedule import schedule

BUDGET_S = 10


def make_jobs(count: int, *, round_minutes: bool) -> list[Row]:
    chance, jobs = random.Random(count), []
    step = 30 if round_minutes else 0.1
    for number in range(count):
        runtime, ready, slack = (
            round(chance.uniform(*span) / step) * step for span in ((20, 180), (0, 360), (30, 600))
        )
        start = datetime(2026, 11, 2) + timedelta(minutes=ready)
        jobs.append(
            {
                "job_id": f"job-{number}",
                "gpus": chance.choice([1, 1, 2, 4, 8]),
                "runtime_minutes": runtime,
                "earliest_start": start,
                "deadline": start + timedelta(minutes=runtime + slack),
                "startup_minutes": 0 if round_minutes else 2.5,
                "interruptible": not round_minutes and number % 5 == 0,
                "checkpoint_minutes": 3,
            }
        )
    return jobs


def main() -> None:
    print("jobs  minutes  goal    wall s  cpu s  peak before  after  verdict")
    slowest = 0.0
    for count in (12, 50, 200):
        for round_minutes in (True, False):
            jobs, gpus = make_jobs(count, round_minutes=round_minutes), None
            minutes = "round" if round_minutes else "uneven"
            for goal in ("peak", "finish"):
                wall, cpu = time.perf_counter(), time.process_time()
                plan = schedule(jobs, gpus)
                wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
                print(
                    f"{count:4}  {minutes:7}  {goal:6}  {wall:6.1f}  {cpu:5.1f}  "
                    f"{plan.before.peak:11g}  {plan.after.peak:5g}  {plan.verdict}"
                )
                slowest, gpus = max(slowest, wall), round(plan.after.peak * 1.25)
    if slowest > BUDGET_S:
        raise SystemExit(f"The slowest run took {slowest:.1f} s, over the budget of {BUDGET_S} s.")


if __name__ == "__main__":
    main()
