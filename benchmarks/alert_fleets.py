"""Synthetic fleets as daily figures, with planted incidents and the things that only look like them."""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from models.alerts.detection import DailyFigures
from models.alerts.finished import Calendar
from models.core.settings import Settings

DAYS, SERVICES = 84, 40
FIRST_INCIDENT = 14
SHAPES = {"fixed replicas": 0.2, "autoscaled": 0.3, "growing": 0.2, "working days": 0.1, "weekly job": 0.05}
SHAPES["spiky batch"] = 1 - sum(SHAPES.values())
SERVING = ("fixed replicas", "autoscaled", "growing")


@dataclass
class Service:
    name: str
    shape: str
    first_day: date
    billed: np.ndarray
    """The share of each day that its cluster's bill covers."""
    cost: np.ndarray
    tasks: np.ndarray | None = None
    verified: np.ndarray | None = None
    floor: float | None = None
    lag: int = 0
    """How many days its last verdicts take."""
    late_rows_are_absent: bool = False
    """Else they are there as pending."""
    misses: np.ndarray | None = None
    miss_price: float = 0
    busy: np.ndarray | None = None
    incident: str | None = None
    start: int = 0
    end: int = 0

    def day(self, number):
        return self.first_day + timedelta(days=int(number))

    def settings(self):
        return Settings.model_validate({"services": {self.name: {"min_pass_rate": self.floor}}})

    def task_days(self, today):
        """The counts as they stood on the night of `today`. Failures are known before passes."""
        rows = []
        for number in range(today + 1) if self.tasks is not None else ():
            arrived = min((today - number + 1) / (self.lag + 1), 1)
            passed, failed = self.verified[number], self.tasks[number] - self.verified[number]
            known = {"verified": int(passed * arrived), "failed": int(failed * arrived**0.5)}
            pending = 0 if self.late_rows_are_absent else int(self.tasks[number]) - sum(known.values())
            if self.tasks[number]:
                names = {"day": self.day(number), "service": self.name, "team": "team", "has_figure": True}
                rows.append(names | known | {"late": 0, "pending": pending})
        return rows

    def figures(self, today):
        """What the published tables would have said on the night of `today`."""
        known = range(today + 1)
        whole = [number for number in known if self.billed[number] >= 0.9]
        calendar = Calendar(self.day(today), {"prod": {*map(self.day, whole)}}, self.day(0))
        names = {"team": "team", "service": self.name}
        paid = {self.day(n): float(self.cost[n] * self.billed[n]) for n in known if self.cost[n] * self.billed[n]}
        series = {"days": [*paid], "own": [*paid.values()], "loaded": [1.2 * cost for cost in paid.values()]}
        misses = [
            names
            | {"day": self.day(n), "cost": self.misses[n] * self.miss_price, "misses": int(self.misses[n])}
            | {"prewarms": 0, "clusters": ["prod"]}
            for n in (whole if self.misses is not None else ())
        ]
        held = [
            names
            | {"day": self.day(n), "workload": self.name, "gpu_hours": 24.0, "idle_hours": 24 * (1 - self.busy[n])}
            | {"idle_cost": self.cost[n] * (1 - self.busy[n])}
            for n in (whole if self.busy is not None else ())
        ]
        costs = [names | series | {"cluster": "prod", "origin": None, "unrecorded": []}] if paid else []
        return DailyFigures(calendar, costs, self.task_days(today), misses, held)


def fleet(seed):
    random = np.random.default_rng(seed)
    first_day = date(2026, 6, 1) + timedelta(days=int(random.integers(7)))
    weekday = (np.arange(DAYS) + first_day.weekday()) % 7
    is_off = weekday >= 5
    is_off[random.integers(DAYS, size=2)] = True  # public holidays
    clusters = [_bill(random) for _ in range(3)]
    shapes = random.choice([*SHAPES], SERVICES, p=[*SHAPES.values()])
    return [
        _service(random, Service(f"s{n}", shape, first_day, clusters[n % 3], np.zeros(DAYS)), weekday, is_off)
        for n, shape in enumerate(shapes)
    ]


def _bill(random):
    """Two outages of up to four days, which begin and end in mid-day, and some lost hours."""
    billed = np.where(random.random(DAYS) < 0.05, 23 / 24, 1)
    for start in random.integers(DAYS - 6, size=2):
        end = start + random.integers(1, 5)
        billed[start:end], billed[start], billed[end] = 0, random.uniform(0, 0.8), random.uniform(0.2, 1)
    return billed


def _service(random, service, weekday, is_off):
    size, shape = np.exp(random.uniform(np.log(60), np.log(3000))), service.shape
    growth = (1 + (random.uniform(0.02, 0.08) if shape == "growing" else 0)) ** (np.arange(DAYS) / 7)
    noise, swings = random.uniform(0.03, 0.12), random.standard_t(6, DAYS) / 1.22
    for number in range(1, DAYS):  # a busy day tends to follow a busy day
        swings[number] = 0.3 * swings[number - 1] + 0.95 * swings[number]
    traffic = growth * np.where(is_off, random.uniform(0.3, 0.85), 1) * np.exp(noise * swings)
    fixed = 1 if shape == "fixed replicas" else random.uniform(0.1, 0.5)
    if shape in SERVING:
        service.cost = size * (fixed * growth + (1 - fixed) * traffic) * random.normal(1, 0.01, DAYS)
        service.busy = np.clip(random.uniform(0.15, 0.6) * traffic / growth, 0, 1)
    elif shape == "spiky batch":
        runs = random.random(DAYS) < random.uniform(0.1, 0.4)
        service.cost = size * (random.choice([0, 0.1]) + runs * random.lognormal(0, 0.35, DAYS))
    else:
        runs = ~is_off if shape == "working days" else weekday == random.integers(7)
        service.cost = size * runs * np.exp(noise * swings)

    rate = np.clip(random.uniform(0.75, 0.98) + random.normal(0, 0.005, DAYS), 0, 0.999)
    if shape in SERVING and random.random() < 0.6:
        service.tasks = random.poisson(np.exp(random.uniform(np.log(150), np.log(20_000))) * traffic)
        service.floor = round(float(np.median(rate)) - random.uniform(0.02, 0.1), 2)
        service.lag, service.late_rows_are_absent = int(random.choice([0, 0, 1, 2, 3])), random.random() < 0.5
    if shape in SERVING and random.random() < 0.25:
        service.misses, service.miss_price = random.poisson(random.uniform(15, 80) * traffic), size / 500
    if random.random() < 0.6:
        _plant(random, service, size, rate)
    if service.tasks is not None:
        kept = np.where(random.random(DAYS) < 0.02, random.choice([0, 0.5], DAYS), 1)  # the log has outages too
        service.tasks = (service.tasks * kept * service.billed).astype(int)
        service.verified = random.binomial(service.tasks, rate)
    return service


def _plant(random, service, size, rate):
    kinds = ["spend"] * 3 + ["idle"] * (service.shape == "fixed replicas")
    kinds += ["quality", "requirement"] * (service.tasks is not None) + ["pre-warms"] * 2 * (service.misses is not None)
    service.incident = str(random.choice(kinds))
    shows = (service.billed >= 0.9) & ((service.cost > 0) | (service.shape == "spiky batch"))
    service.start = int(random.choice([n for n in range(FIRST_INCIDENT, DAYS - 5) if shows[n]]))
    service.end = min(service.start + int(random.choice([1, 3, 7, DAYS])), DAYS)
    days, factor = slice(service.start, service.end), np.exp(random.uniform(np.log(1.4), np.log(3)))
    match service.incident:
        case "spend" if service.shape == "spiky batch":  # a job that runs away
            service.cost[days] += 2 * factor * size
        case "spend":
            service.cost[days] *= factor
        case "quality":
            rate[days] /= factor
        case "requirement":
            rate[days] = service.floor - random.uniform(0.03, 0.15)
        case "pre-warms":
            more = random.poisson(service.misses[days] * (2 * factor - 1))
            service.misses[days] += more
            service.cost[days] += more * service.miss_price
        case "idle":
            service.busy[days] = 0.001
            if service.tasks is not None:
                service.tasks[days] = 0
