"""When the demo is made anew, and what it must never touch. A stand-in takes the place of the slow load."""

from datetime import date, timedelta

import pytest

from app.dashboard import launch
from models.core.errors import Refused
from sample_data import demo
from sample_data.generator import bill, inputs
from sample_data.generator.fleet import NODES
from sample_data.generator.period import Period
from sample_data.generator.world import World
from tests.support.browser import free_port

TODAY = date(2026, 9, 12)


@pytest.fixture
def made(monkeypatch):
    days = []

    def make(home, today):
        home.warehouse_file.touch()
        days.append(today)

    monkeypatch.setattr(demo, "_generate_and_load", make)
    return days


def test_every_day_of_a_leap_year_gives_six_weeks_and_a_whole_month():
    for today in (date(2028, 1, 1) + timedelta(days=n) for n in range(366)):
        period, end_of_last_month = Period(today), today - timedelta(days=today.day)
        assert 42 <= period.days <= 61
        assert period.first_day <= end_of_last_month.replace(day=1)


@pytest.mark.parametrize("days_later", range(0, 35, 5))
def test_on_any_weekday_the_stories_stay_inside_the_period_and_the_nodes(days_later):
    world = World(Period(TODAY + timedelta(days=days_later)))
    for story in inputs.STORIES:
        story(world)
    for name in ("pods", "requests", "gateway", "holds"):
        rows = world.table(name)
        assert (rows["start"] >= 0).all() and rows["end"].between(rows["start"], world.period.end).all()
    reserved = bill.pod_hours(world).groupby(["node", "hour"])["gpu_hours"].sum().groupby("node").max()
    assert all(reserved[name] <= node.gpus + 1e-9 for name, node in NODES.items())


def test_the_same_day_gives_the_same_files(tmp_path):
    first, second = (
        [file.read_bytes() for _, file in inputs.write_inputs(tmp_path / name, TODAY, tmp_path / "reviews.csv")]
        for name in "ab"
    )
    assert first == second


def test_it_is_kept_for_the_day_with_what_was_added(home, made):
    demo.prepare(home, TODAY)
    (home.path / "added").touch()
    demo.prepare(home, TODAY)
    assert made == [TODAY] and (home.path / "added").exists()
    demo.prepare(home, TODAY + timedelta(days=1))
    assert len(made) == 2 and not (home.path / "added").exists()
    demo.prepare(home, TODAY + timedelta(days=1), afresh=True)
    assert len(made) == 3


def test_an_interrupted_demo_is_made_again(home, made, monkeypatch):
    def interrupted(home, _today):
        home.warehouse_file.write_text("half")
        raise KeyboardInterrupt

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(demo, "_generate_and_load", interrupted)
        demo.prepare(home, TODAY)
    demo.prepare(home, TODAY)
    assert made == [TODAY] and home.warehouse_file.read_text() == ""


def test_a_folder_with_other_files_is_left_alone(home, made):
    home.path.mkdir()
    home.settings_file.write_text("# mine")
    with pytest.raises(Refused, match="not the demo's"):
        demo.prepare(home, TODAY, afresh=True)
    assert list(home.path.iterdir()) == [home.settings_file] and not made


def test_the_command_serves_a_home_of_its_own(goodspend, home, made, tmp_path, monkeypatch):
    served = []
    monkeypatch.setenv("GOODSPEND_HOME", str(home.path))
    monkeypatch.setattr(demo, "user_cache_path", lambda name: tmp_path / "cache" / name)
    monkeypatch.setattr(launch, "serve", lambda home, *_, **__: served.append(home.path))
    said = goodspend("demo", "--no-browser", "--port", free_port())
    assert served == [tmp_path / "cache/goodspend/demo"] and not home.path.exists()
    assert "synthetic" in said.err
    monkeypatch.delenv("GOODSPEND_HOME")  # which leaves --home alone to name it
    goodspend("demo", "--no-browser", "--port", free_port())
    assert served[1] == home.path and demo.is_demo(home)
