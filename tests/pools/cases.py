"""A synthetic pool that costs 150 with its idle, on a tariff of 0.50 and 2 a million tokens."""

from datetime import date

from tests.support.build import at, idle, pod, request

START = date(2026, 11, 1)
TARIFF = {"starts": START, "workload": "prod/ml/llm", "input_per_million": 0.5, "output_per_million": 2.0}


def pool(days=0):
    hours = [at(hours=hour, days=days) for hour in range(3)]
    return {
        "allocations": [row for hour in hours[:2] for row in (pod(cost=60, window=hour), idle(15, window=hour))],
        "requests": [
            request(*hours[:2], team="big", input_tokens=10_000_000, output_tokens=0),
            request(*hours[1:], team="small", input_tokens=600_000, output_tokens=100_000),
        ],
    }


def totals(goodspend, month="2026-11"):
    return {row["team"]: row["total"] for row in goodspend.json("chargeback", month)}
