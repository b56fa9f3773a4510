"""Five weeks of a small company, a bill window a day. Day 0 is Monday 2 November 2026, and each service has a story."""

import json
from datetime import timedelta

from tests.support.build import at, batch, hold, idle, pod, request

DAYS, DAY = 35, timedelta(days=1)
UNBILLED = (17, 18, 19)
"""The cluster `edge` has no bill."""
UNRECORDED = (22, 23)
"""The gateway in front of the shared pool logged nothing."""
ODD_NAME = "<!channel> *[x](y)* <at>boss</at> & {{app_title}}"
SETTINGS = """
[alerts]
dashboard_url = "https://goodspend.example.com/"
[services.grader]
min_pass_rate = 0.9
[teams.care]
monthly_budget = 7000
"""


def midnight(day):
    return at(days=day, hours=-12)


def date_of(day):
    return midnight(day).date()


def running(name, team, day, cost, *, replica=0, **other):
    labels = json.dumps({"team": team, "service": other.pop("service", name)})
    return pod(f"{name}-{replica}", cost, window=midnight(day), length=DAY, labels=labels, **other)


def counts(service, day, **verdicts):
    return [
        {"service": service, "finished_at": at(days=day), "verdict": verdict.rstrip("_"), "count": count}
        for verdict, count in verdicts.items()
    ]


def batches():
    bill, requests, gateway, holds, outcomes = [], [], [], [], []
    for day in range(DAYS):
        start, is_weekend = midnight(day), day % 7 >= 5
        # A third replica from day 32, which serves nothing.
        bill += [running("agent", "care", day, 100, replica=n) for n in range(3 if day >= 32 else 2)]
        requests += [request(start, start + DAY / 2, f"agent-{n}") for n in range(2)]
        outcomes += counts("agent", day, pass_=100, fail=10)
        # Quality falls on day 25, for good.
        bill.append(running("grader", "lab", day, 60))
        outcomes += (
            counts("grader", day, pass_=100, fail=100) if day >= 25 else counts("grader", day, pass_=190, fail=10)
        )
        # The last verdicts are pending, but for the failures.
        bill.append(running("slow", "lab", day, 80))
        outcomes += counts("slow", day, fail=10, **({"pending": 50, "pass_": 40} if day >= 33 else {"pass_": 90}))
        # Quiet weekends, but for one Saturday that is as dear as a Friday.
        bill.append(running("weekly", "lab", day, 30 if is_weekend and day != 26 else 90, gpus=0))
        # Its price doubles on day 33.
        bill.append(running("odd", "ads", day, 80 if day >= 33 else 40, service=ODD_NAME))
        bill.append(running("tiny", "lab", day, 6 if day >= 30 else 2, gpus=0))
        bill.append(running("split", "lab", day, 50))
        if day not in UNBILLED:
            bill.append(running("split", "lab", day, 150, cluster="edge"))
        if day < 20:
            bill.append(running("retired", "lab", day, 70, cluster="old"))
        # It stops working on day 28.
        bill.append(running("pilot", "lab", day, 48, gpu_usage=0.001 if day >= 28 else 0.6))
        bill.append(running("pool", "platform", day, 240))
        if day not in UNRECORDED:
            gateway += [
                request(start, start + DAY / 4, "pool-0", team="platform", service="pool"),
                request(start + DAY / 4, start + DAY, "pool-0", team="lab", service="chat"),
            ]
        # From day 30, eight of ten guesses are wrong, not one. Each holds the pod for an hour.
        bill.append(running("warm", "lab", day, 240))
        for n in range(10):
            result = "expired" if n < (8 if day >= 30 else 1) else "used"
            hours = start + n * DAY / 24, start + (n + 1) * DAY / 24
            holds.append(hold("prewarm", *hours, "warm-0", team="sales", service="guess", result=result))
        bill.append(idle(0, window=start, length=DAY))
    bill.append(pod("agent-9", 5000, window=midnight(DAYS), labels='{"team": "care", "service": "agent"}'))

    def heard(rows, first, last, source):
        rows = [row for row in rows if midnight(first) <= row["start"] < midnight(last + 1)]
        return batch("requests", rows, source=source, covers_from=midnight(first), covers_to=midnight(last + 1))

    return [
        batch("allocations", bill),
        heard(requests, 0, DAYS - 1, "files"),
        heard(gateway, 0, UNRECORDED[0] - 1, "gateway"),
        heard(gateway, UNRECORDED[-1] + 1, DAYS - 1, "gateway"),
        batch("holds", holds),
        batch("outcomes", outcomes),
    ]
