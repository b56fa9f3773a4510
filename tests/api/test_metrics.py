"""`/metrics`, as promtool, a real Prometheus and the Grafana dashboard's queries see it."""

import json
import shutil
import subprocess

import pytest
import requests
from prometheus_client.parser import text_string_to_metric_families

from app.api.metrics import MAX_SERVICES, MAX_TEAMS, OTHER_TEAMS
from models.core.home import Home
from tests.api.calling import bearer, client_of
from tests.real_parts.programs import running, wait_until
from tests.support.browser import ROOT, served
from tests.support.build import HOUR, at, call, configure, load, pod

PODS = 120
ODD_TEAM = 'a "b" \\ é'


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    """Pod n has a team and a service of its own, costs n over a day, and has two verified tasks."""
    home = Home(tmp_path_factory.mktemp("crowded"))
    configure(home, "[teams.t119]\nmonthly_budget = 500\n[access.proxy]\n")
    teams = {n: f"t{n}" for n in range(1, PODS)} | {PODS: ODD_TEAM}
    load(
        home,
        allocations=[
            pod(f"s{n}-0", n, window=at(hours=-12), length=24 * HOUR, labels=json.dumps({"team": team}))
            for n, team in teams.items()
        ],
        outcomes=[{"service": f"s{n}", "finished_at": at(1), "verdict": "pass", "count": 2} for n in teams],
    )
    return home


def skip_unless_installed():
    if not (shutil.which("prometheus") and shutil.which("promtool")):
        pytest.skip("Prometheus is not installed")


def samples(home, headers):
    with client_of(home) as client:
        text = client.get("/metrics", headers=headers).text
    return {family.name.removeprefix("goodspend_"): family.samples for family in text_string_to_metric_families(text)}


def test_the_series_are_bounded_and_still_add_up(crowded):
    found = samples(crowded, bearer(crowded, "bounded"))
    by_team = {one.labels["team"]: one.value for one in found["month_cost"]}
    assert len(by_team) == MAX_TEAMS + 1 and by_team[ODD_TEAM] == PODS
    assert by_team[OTHER_TEAMS] == sum(range(PODS - MAX_TEAMS + 1))
    each = {one.labels["service"]: one.value for one in found["cost_per_verified_outcome"]}
    assert each == {f"s{n}": n / 2 for n in range(PODS - MAX_SERVICES + 1, PODS + 1)}
    assert {one.labels["what"]: one.value for one in found["left_out"]} == {"teams": 70, "services": 20, "sources": 0}
    assert found["meets_requirement"] == []  # unknown is not zero


def test_a_team_gets_only_its_own_series(crowded):
    found = samples(crowded, bearer(crowded, "team", "t7"))
    named = {one.labels.get(label) for some in found.values() for one in some for label in ("team", "service", "lane")}
    assert named == {None, "t7", "s7"} and [one.value for one in found["month_cost"]] == [7]


def test_a_cost_that_lacks_a_price_says_so(crowded, shop):
    load(shop, requests=[call(at(1), "gpt-5", team="care")])
    [lacking] = samples(shop, {})["month_cost_is_lower_bound"]
    [whole] = samples(crowded, bearer(crowded, "whole"))["month_cost_is_lower_bound"]
    assert (lacking.value, whole.value) == (1, 0)


def test_an_empty_home_has_metrics(home):
    assert [one.labels for one in samples(home, {})["info"]] == [{"currency": "USD"}]


def test_prometheus_scrapes_it_and_answers_every_query_of_the_grafana_dashboard(crowded, tmp_path, monkeypatch):
    skip_unless_installed()
    monkeypatch.setenv("GOODSPEND_PROXY_SECRET", "s" * 32)
    headers = bearer(crowded, "prometheus", can_write=False)
    with served(crowded) as url:
        text = requests.get(f"{url}/metrics", headers=headers, timeout=60).content
        checked = subprocess.run(["promtool", "check", "metrics"], input=text, capture_output=True)
        assert (checked.returncode, checked.stdout + checked.stderr) == (0, b"")
        job = {
            "job_name": "goodspend",
            "scrape_interval": "2s",
            "authorization": {"credentials": headers["Authorization"].split()[1]},
            "static_configs": [{"targets": [url.removeprefix("http://")]}],
        }
        (tmp_path / "prometheus.yml").write_text(json.dumps({"scrape_configs": [job]}))
        flags = ["--config.file=prometheus.yml", "--storage.tsdb.path=data", "--web.listen-address=127.0.0.1:{port}"]
        with running(tmp_path, "prometheus", ["prometheus", *flags], "/-/ready") as prometheus:

            def values(query):
                answer = requests.get(f"{prometheus}/api/v1/query", {"query": query}, timeout=60).json()
                return [float(one["value"][1]) for one in answer["data"]["result"]]

            wait_until(lambda: values("goodspend_info"), "a scrape")
            panels = json.loads((ROOT / "deploy/monitoring/grafana-dashboard.json").read_text())["panels"]
            shown = {
                panel["title"]: [
                    one for to in panel["targets"] for one in values(to["expr"].replace("$job", "goodspend"))
                ]
                for panel in panels
            }
            assert values('goodspend_source_data_until_timestamp_seconds{kind="allocations"}') == [1793664000]
    assert all(shown.values()), shown
    assert shown["Cost this month ($currency)"] == [sum(range(PODS + 1))]
    assert shown["Forecast against budget"] == [pytest.approx(29 * 119 / 500)]  # from 2 November to the 30th
