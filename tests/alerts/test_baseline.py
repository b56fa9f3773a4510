"""The detector on daily figures. Day 0 is a Monday."""

from datetime import date

import pytest

from benchmarks.alert_fleets import DAYS, fleet
from models.alerts.baseline import RULES, Observation, rises
from models.alerts.detection import detect
from models.alerts.idle import idle_gpus
from models.alerts.incidents import incidents
from models.alerts.sources import stale_sources
from models.core.days import DAY

MONDAY = date(2026, 6, 1)
WEEK = [100, 100, 100, 100, 100, 40, 40]


def raised(values):
    observations = [Observation(MONDAY + n * DAY, value) for n, value in enumerate(values) if value is not None]
    return [(rise.day - MONDAY).days for rise in rises(observations, RULES["normal"]._replace(min_amount=10))]


@pytest.mark.parametrize(
    ("values", "days"),
    [
        pytest.param(WEEK * 12, [], id="weekends"),
        pytest.param([value * 1.1 ** (n / 7) for n, value in enumerate(WEEK * 12)], [], id="growth of 10% a week"),
        pytest.param([*WEEK, 30, *WEEK[1:], *WEEK * 3], [], id="a holiday"),
        pytest.param([*WEEK * 3, *[None] * 21, *WEEK * 2], [], id="three weeks without data"),
        pytest.param([0, 500, 0, 0, 0, 0, 0] * 8, [], id="a weekly job"),
        pytest.param([500, 5, 5] * 20, [], id="a job on every third day"),
        pytest.param([*[500, 5, 5] * 10, 2000], [30], id="that job running away"),
        pytest.param([*WEEK * 4, *[value + 80 for value in WEEK * 10]], [28], id="a step that stays"),
        pytest.param([*[100] * 28, 200, 200, *[100] * 10, 200], [28, 40], id="two incidents"),
        pytest.param([*[100] * 28, *[150] * 10, *[400] * 10], [28, 38], id="one that grows far worse"),
        pytest.param([*[100] * 28, 200, None, None, None, 200, 200], [28], id="a gap inside one"),
        pytest.param([*[100] * 5, 900], [], id="too little past"),
        pytest.param([*[100] * 7, 200], [7], id="a week of it"),
    ],
)
def test_which_series_count_as_a_rise(values, days):
    assert raised(values) == days


def test_later_days_never_change_an_earlier_alert():
    def seen(service, today):
        found = incidents(signal for signal, _ in detect(service.figures(today), service.settings()))
        return [(one.day, one.lead.kind, one.lead.amount) for one in found if one.day <= service.day(50)]

    services = [service for service in fleet(0) if service.tasks is None]
    early = [seen(service, 50) for service in services]
    assert any(early) and early == [seen(service, DAYS - 1) for service in services]


@pytest.mark.parametrize(
    ("kind", "days", "is_pull", "bill_ends", "raised_on"),
    [
        ("bill", range(20), True, 19, 20),
        ("bill", range(20), False, 19, None),  # a file of the past
        ("metrics", range(20), True, 19, None),  # it stopped with the bill, which is the alert
        ("metrics", range(20), True, 20, 20),
        ("requests", [n for n in range(19) if n % 7 < 5], False, 20, None),  # quiet at weekends
        ("requests", [n for n in range(19) if n % 7 < 5], False, 21, 21),
        ("requests", range(2), False, 30, None),  # tried once
        ("outcomes", range(20), False, 22, None),
        ("outcomes", range(20), False, 23, 23),
    ],
)
def test_when_a_feed_has_stopped(kind, days, is_pull, bill_ends, raised_on):
    today = MONDAY + 40 * DAY
    feed = {"kind": kind, "name": "one", "source": "one", "is_pull": is_pull, "loaded_on": [today]}
    found = stale_sources([feed | {"days": [MONDAY + n * DAY for n in days]}], MONDAY + bill_ends * DAY, today - DAY)
    assert [(signal.day - MONDAY).days for signal in found] == ([raised_on] if raised_on else [])


@pytest.mark.parametrize(
    ("shares", "spans"),
    [
        pytest.param([1, 0.97, *[1] * 26], [(0, 27)], id="one request on its second day"),
        pytest.param([*[0.5] * 5, 1, 1] * 4, [(5, 27)], id="every weekend"),
        pytest.param([1, 1, *[0.5] * 22, 1, 1, 0.5], [(0, 1), (24, 25)], id="twice, weeks apart"),
    ],
)
def test_an_idle_alert_lasts_through_the_idle_days_that_raise_no_other(shares, spans):
    held = {"workload": "prod/ml/llm", "team": "ml", "service": "llm", "gpu_hours": 24, "idle_cost": 20}
    days = [held | {"day": MONDAY + n * DAY, "idle_hours": 24 * share} for n, share in enumerate(shares)]
    found = [signal for signal, _ in idle_gpus(days, RULES["normal"]._replace(min_amount=10))]
    assert [((one.day - MONDAY).days, (one.last_day - MONDAY).days) for one in found] == spans
