"""Random fleets whose true use of each card is known, billed as OpenCost would, and priced again in fractions."""

import json
import os
import random
from collections import Counter
from datetime import date, timedelta
from fnmatch import fnmatchcase
from fractions import Fraction
from typing import NamedTuple

import pytest

from models.operations.current import open_snapshot
from tests.support.build import HOUR, at, configure, idle, load, pod

DAYS = (date(2026, 11, 30), date(2026, 12, 1))
EXCHANGE = {("JPY", 11): Fraction(65, 10_000), ("JPY", 12): Fraction(7, 1000), ("EUR", 11): Fraction(11, 10)}
MODES = ("whole", "single", "mixed", "sliced", "renamed", "unlabelled")


class Node(NamedTuple):
    name: str
    mode: str
    model: str
    pool: str
    cards: int
    price: Fraction
    pods: list
    """Each with its name, its true part of a card, and the minutes that it lives of every hour."""

    @property
    def counted(self):
        return self.cards * 3 if self.mode == "single" else self.cards

    @property
    def labels(self):
        ending = {"single": "-MIG-2g.20gb", "sliced": "-SHARED"}.get(self.mode, "")
        labels = {"pool": self.pool, "nvidia_com_gpu_product": self.model + ending}
        return json.dumps(labels | {"nvidia_com_gpu_replicas": "4"} if self.mode in ("sliced", "renamed") else labels)


def random_node(chance, name):
    mode, cards = chance.choice(MODES), chance.randint(1, 2)
    parts = {
        "single": [Fraction(2, 7)] * 3,
        "mixed": [Fraction(3, 7), Fraction(1, 7)],
        "whole": [1],
        "unlabelled": [1] * 3,
    }
    offered = parts.get(mode, [Fraction(1, 4)] * 4) * cards
    pods = [
        (f"{name}-{n}", part, chance.choice((60, 60, 20))) for n, part in enumerate(offered) if chance.random() < 0.7
    ]
    model, pool = chance.choice(("A100-80GB", "H100-80GB", "H200")), chance.choice(("spot", "owned"))
    return Node(name, mode, model, pool, cards, Fraction(chance.randint(100, 900), 100), pods)


def random_rates(chance):
    choices = {"cluster": ("C1*", "c2"), "gpu_model": ("h*", "A100-80GB"), "node_label": ("pool=spot", "Pool=o*")}
    return [
        {
            "starts": date(2026, 11, 20) + timedelta(days),
            "ends": chance.choice((None, None, DAYS[0] + timedelta(days > 10))),
        }
        | {"gpu_hourly": chance.randint(1, 40) / 4, "currency": chance.choice((None, "EUR"))}
        | {name: chance.choice(choices[name]) for name in chance.sample(sorted(choices), chance.randint(1, 3))}
        for days in chance.sample(range(12), 5)
    ]


def exchange(currency, day):
    return EXCHANGE.get((currency, day.month)) or EXCHANGE[currency, 11] if currency else 1


def card_price(node, cluster, currency, day, rates):
    values = {"cluster": cluster, "gpu_model": node.model, "node_label": f"pool={node.pool}"}
    fitting = [
        rate
        for rate in rates
        if rate["starts"] <= day <= (rate["ends"] or day)
        and all(fnmatchcase(value.lower(), rate.get(name, "*").lower()) for name, value in values.items())
    ]
    if not fitting:
        return node.price * exchange(currency, day)
    best = max(fitting, key=lambda rate: (len(rate.keys() & values.keys()), rate["starts"]))
    return Fraction(best["gpu_hourly"]) * exchange(best["currency"], day)


def bill_hour(world, cluster, nodes, start):
    """OpenCost bills a whole unit for each nvidia.com/gpu, nothing for other resources, and no idle below zero."""
    unreserved = 0
    for node in nodes:
        billed = 0
        for name, part, minutes in node.pods:
            gpus = int(node.mode not in ("mixed", "renamed"))
            cost = node.price * node.cards / node.counted * gpus * Fraction(minutes, 60)
            billed += cost
            place = {"cluster": cluster, "node": node.name, "end": start + timedelta(minutes=minutes)}
            row = pod(name, cost + 1, gpus=gpus, window=start, gpu_cost=float(cost), **place)
            world["allocations"].append(row | {"is_gpu_shared": node.mode == "renamed"})
            if node.mode == "mixed":
                hour = {"window_start": start, "window_end": start + HOUR}
                world["card_parts"].append(hour | {"cluster": cluster, "pod": name, "mig_slices": float(part * 7)})
        unreserved += max(node.price * node.cards - billed, 0)
    world["allocations"].append(idle(unreserved + 2, gpu_cost=float(unreserved), window=start, cluster=cluster))


def asset(cluster, node, start, hours):
    return {
        "window_start": start,
        "window_end": start + hours * HOUR,
        "cluster": cluster,
        "node": node.name,
        "labels": node.labels,
        "gpu_count": node.counted,
        "gpu_hours": node.counted * hours,
        "gpu_cost": float(node.price * node.cards * hours),
    }


@pytest.mark.parametrize("seed", range(int(os.environ.get("GOODSPEND_SEEDS", 2))))
def test_the_priced_bill_equals_the_true_use_of_each_card(home, seed):
    chance = random.Random(seed)
    rates, world = random_rates(chance), {"allocations": [], "assets": [], "card_parts": []}
    currencies = {f"c{n}": chance.choice((None, None, "JPY")) for n in range(24)}
    expected = Counter()
    for cluster, currency in currencies.items():
        nodes = [random_node(chance, f"n{n}") for n in range(chance.randint(1, 3))]
        is_daily = chance.random() < 0.3
        for day in DAYS:
            noon = at(days=(day - at().date()).days)
            for start in (noon, noon + HOUR):
                bill_hour(world, cluster, nodes, start)
            windows = [(noon - 12 * HOUR, 24)] if is_daily else [(noon, 1), (noon + HOUR, 1)]
            world["assets"] += [asset(cluster, node, *window) for node in nodes for window in windows]
            expected[day, cluster, None, "cost"] += 2 * 2 * exchange(currency, day)
            for node in nodes:
                price = card_price(node, cluster, currency, day, rates)
                held = {name: 2 * part * Fraction(minutes, 60) for name, part, minutes in node.pods}
                crowding = sum(held.values()) / Fraction(2 * node.cards)
                held = {name: hours / (crowding if crowding > Fraction(11, 10) else 1) for name, hours in held.items()}
                for name, hours in held.items():
                    expected[day, cluster, name, "gpu_hours"] = hours
                    expected[day, cluster, name, "cost"] = hours * price + 2 * exchange(currency, day)
                expected[day, cluster, None, "cost"] += (2 * node.cards - sum(held.values())) * price

    configure(home, "".join(f'[clusters.{name}]\ncurrency = "{code}"\n' for name, code in currencies.items() if code))
    exchange_rates = [
        {"currency": code, "month": f"2026-{n}", "rate": float(rate)} for (code, n), rate in EXCHANGE.items()
    ]
    load(home, **world, rates=rates, exchange_rates=exchange_rates)

    snapshot = open_snapshot(home)
    rows = snapshot.select(
        "select day, cluster, pod, sum(cost) as cost, sum(gpu_hours) as gpu_hours from ledger group by all"
    )
    found = {(r["day"], r["cluster"], r["pod"], name): r[name] for r in rows for name in ("cost", "gpu_hours")}
    for key in found.keys() | expected.keys():
        assert float(found.get(key, 0)) == pytest.approx(float(expected[key]), abs=1e-6), key
    [steps] = snapshot.select("select sum(shared_gpus + rates + currency) as amount from price_steps")
    listed = sum(row["total_cost"] for row in world["allocations"])
    assert listed + float(steps["amount"]) == pytest.approx(float(sum(row["cost"] for row in rows)))
