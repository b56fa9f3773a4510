"""Planted incidents found, and false alarms: python -m benchmarks.alerts [--seeds FIRST LAST]

The rules were tuned on seeds 0 to 13. The default seeds are others.
"""

import argparse
from collections import Counter
from statistics import fmean

from benchmarks.alert_fleets import DAYS, fleet
from models.alerts.detection import detect
from models.alerts.incidents import incidents

FOUND, FALSE_ALARMS = 0.9, 1 / 200
MIN_AMOUNT = 10


def goodspend(service, settings, today):
    found = incidents(signal for signal, _ in detect(service.figures(today), settings))
    return [(one.day - service.first_day).days for one in found]


def plain(service, _settings, today):
    """30% over the mean of the 7 days before, in cost or in cost per verified outcome. A run of days is one alert."""
    cost = {n: service.cost[n] * service.billed[n] for n in range(today + 1) if service.billed[n]}
    verified = {(row["day"] - service.first_day).days: row["verified"] for row in service.task_days(today)}
    each = {n: cost[n] / verified[n] for n in cost if verified.get(n)}
    high = set()
    for values, units in ((cost, {}), (each, verified)):
        for n, value in values.items():
            week = [values[before] for before in range(n - 7, n) if before in values]
            if n >= 7 and week and value > 1.3 * fmean(week) and (value - fmean(week)) * units.get(n, 1) >= MIN_AMOUNT:
                high.add(n)
    return [n for n in high if n - 1 not in high]


def told(detector, service):
    """Each alert's day, and the night on which it was first shown. Outcomes are replayed night by night, so an
    alert that late ones withdraw still counts. Without outcomes, the last night's answer is every night's."""
    settings = service.settings()
    if service.tasks is None:
        return {day: day for day in detector(service, settings, DAYS - 1)}
    first_shown = {}
    for today in range(DAYS):
        for day in detector(service, settings, today):
            if not any(abs(day - known) <= 2 for known in first_shown):
                first_shown[day] = today
    return first_shown


def score(detector, services):
    tally = Counter()
    for service in services:
        alerts = told(detector, service)
        ours = sorted(day for day in alerts if service.incident and service.start <= day <= service.end)
        wait = service.lag if service.incident in ("quality", "requirement") else 0
        is_found = any(day <= service.start + 1 and alerts[day] <= service.start + 1 + wait for day in ours)
        for group in ("all", f"shape: {service.shape}"):
            tally[group, "days"] += int((service.billed > 0).sum())
            tally[group, "false"] += len(alerts) - bool(ours)  # a second alert for one incident is a false one
        for group in ("all", f"shape: {service.shape}", f"incident: {service.incident}") if service.incident else ():
            tally[group, "planted"] += 1
            tally[group, "found"] += is_found
    return tally


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", nargs=2, type=int, default=(1000, 1024))
    first, last = parser.parse_args().seeds
    services = [service for seed in range(first, last + 1) for service in fleet(seed)]
    ours, theirs = score(goodspend, services), score(plain, services)
    print(f"Seeds {first} to {last}: {len(services):,} services, {ours['all', 'days']:,} service-days.")
    print(f"{'':26}{'planted':>8}{'found':>8}{'plain':>8}{'false/200':>11}{'plain':>8}")
    for group in sorted({group for group, _ in ours}):
        planted, days = ours[group, "planted"], ours[group, "days"]
        found = "".join(f"{one[group, 'found'] / max(planted, 1):8.1%}" for one in (ours, theirs))
        false = "".join(f"{200 * one[group, 'false'] / days:8.2f}" for one in (ours, theirs)) if days else ""
        print(f"{group:26}{planted:8}{found}   {false}")
    if (
        ours["all", "found"] < FOUND * ours["all", "planted"]
        or ours["all", "false"] > FALSE_ALARMS * ours["all", "days"]
    ):
        raise SystemExit(f"The target is {FOUND:.0%} found, with at most 1 false alarm in 200 service-days.")


if __name__ == "__main__":
    main()
