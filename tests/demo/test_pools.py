import pytest

from tests.support.cli import Goodspend
from tests.support.demo import built_demo


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return Goodspend(built_demo(tmp_path_factory))


def test_the_shared_pools_tariff_nearly_recovers_its_cost(run):
    [owner] = (row for row in run.json("report", "tariffs") if row["recovered"])
    assert owner["team"] == "ml-platform" and 0.85 < owner["recovered"] / owner["pool_cost"] < 1.05


def test_a_team_pays_for_quota_that_it_never_uses(run):
    [reserved] = run.json("report", "reservations")
    assert reserved["held_gpu_hours"] == pytest.approx(reserved["reserved_gpu_hours"] / 2, rel=0.02)
    assert reserved["unused_cost"] == pytest.approx(0.70 * reserved["unused_gpu_hours"], rel=0.02)
    advice = run.json("plan", "recommend", "--team", "analytics")
    assert any(row["action"].startswith("Release 1 of analytics's 2 reserved GPUs") for row in advice)
