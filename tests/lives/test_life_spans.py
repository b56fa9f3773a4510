"""Pods that are hard to time. Scrapes fall on the half minute, and all times here are minutes."""

import numpy as np
import pytest

from ingest.sources.prometheus.life_spans import Observations, Scrapes


def seen(*stretches):
    return [np.array([60.0 * minute + 30 for since, until in stretches for minute in range(since, until)])]


CASES = {
    "failed long ago, and nothing gives its phase": (Observations(bound=seen((0, 60))), []),
    "failed long ago": (Observations(seen((0, 60)), finished=seen((0, 60)), scheduled_at=-9000), []),
    "deleted while it pulled its image": (Observations(seen((5, 9)), pending=seen((2, 9))), [(5, 9)]),
    "crashes and restarts": (Observations(seen((5, 40)), running=seen((5, 7)), started=seen((5, 40))), [(5, 40)]),
    "reported for a moment after it finished": (Observations(seen((5, 40)), seen((5, 9)), seen((5, 11))), [(5, 9)]),
    "a sidecar completed": (Observations(seen((5, 40)), running=seen((5, 40)), completed_at=600), [(5, 40)]),
    "ran between two scrapes": (
        Observations(seen((6, 30)), finished=seen((6, 30)), scheduled_at=345, completed_at=375),
        [(5.75, 6.25)],
    ),
    "missed for a while": (Observations(seen((5, 9), (30, 40)), running=seen((5, 9), (30, 40))), [(5, 40)]),
}


def held(sightings, has_uid=True):
    lives = Scrapes(seen((0, 60))).pod_lives(sightings, has_uid)
    return [(life.start / 60, life.end / 60) for life in lives if life.end > life.start]


@pytest.mark.parametrize("case", CASES)
def test_a_pod_holds_its_gpus_until_it_finishes_or_is_deleted(case):
    assert held(CASES[case][0]) == CASES[case][1]


def test_without_a_uid_an_absence_ends_a_life():
    assert held(CASES["missed for a while"][0], has_uid=False) == [(5, 9), (30, 40)]


def test_an_hour_in_which_scraping_began_is_not_covered():
    scrapes = Scrapes(seen((20, 130)))
    assert [scrapes.cover(hour * 3600, hour * 3600 + 3600) for hour in range(3)] == [False, True, False]
