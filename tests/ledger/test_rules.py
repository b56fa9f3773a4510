"""Rules that the brute force does not reach, on inputs small enough to add up by eye."""

from datetime import date

import pytest

from models.operations import writer
from models.operations.current import open_snapshot
from models.reports.findings import findings
from tests.support.build import HOUR, at, batch, configure, costs, hold, load, pod, request


def codes(home):
    return {finding["code"] for finding in findings(open_snapshot(home))}


def test_owner_and_service_fall_back_in_order(home):
    configure(home, '[owners]\nteam_labels = ["acme.io/team", "team"]\n[owners.namespaces]\nlabs = "Research"')
    load(
        home,
        allocations=[
            pod(
                "a-0",
                1,
                labels='{"acme_io_team": "first", "team": "second", "app_kubernetes_io_name": "api"}',
            ),
            pod("b-0", 2, labels='{"acme_io_team": " ", "team": "second"}'),
            pod("c-0", 4, labels=None, namespace="labs"),
            pod("bare", 8, labels="{}", controller=None),
        ],
    )
    assert costs(home, "team", "service", "workload") == {
        ("first", "api", "prod/ml/a"): 1,
        ("second", "b", "prod/ml/b"): 2,
        ("Research", "c", "prod/labs/c"): 4,
        ("ml", "ml", "prod/ml/bare"): 8,
    }
    assert "no_owner" in codes(home)

    configure(home, '[owners]\nfallback = "unassigned"')
    assert costs(home, "team") == {"second": 3, "unassigned": 12}


def test_names_match_in_any_case_and_through_aliases(home):
    configure(home, '[teams.Support]\naliases = ["cs"]')
    spellings = [" SUPPORT", "CS", "Data Science", "data science ", "R&D"]
    load(
        home,
        allocations=[pod(cost=10)],
        requests=[request(at(0), at(60), team=team) for team in spellings],
    )
    assert costs(home, "team") == {"Support": 4, "data science": 4, "R&D": 2}


def test_a_pods_containers_are_summed_over_its_whole_life(home):
    load(
        home,
        allocations=[
            pod(cost=3, gpus=2, container="engine", start=at(10), end=at(40), gpu_usage=0.5),
            pod(cost=2, gpus=3, container="helper", start=at(30), end=at(50), gpu_usage=0.1),
            pod(cost=1, gpus=0, container="sidecar", start=at(10), end=at(50)),
            pod("web-unmounted-pvcs", 7, gpus=0, controller=None),
            pod(None, 9, namespace="by-namespace"),
        ],
    )
    # Each GPU container has one GPU-hour, so the pod's activity is (0.5 + 0.1) / 2.
    assert costs(home, "state") == pytest.approx({"active": 1.8, "inactive": 4.2, "overhead": 7, "unmeasured": 9})


def test_a_long_window_is_cut_at_the_midnights_of_the_settings_zone(home):
    configure(home, 'timezone = "Asia/Kolkata"')
    load(home, allocations=[pod(cost=48, length=48 * HOUR)])
    # Noon UTC is 17:30 there.
    assert costs(home, "day") == {date(2026, 11, 2): 6.5, date(2026, 11, 3): 24, date(2026, 11, 4): 17.5}


def test_silence_is_standby_only_where_requests_were_recorded(home):
    load(
        home,
        allocations=[pod(name, 1, window=at(hours=h)) for name in ("llm-0", "other-0") for h in range(3)],
    )
    records = [request(at(0), at(30))]
    writer.load(home, [batch("requests", records)])
    assert costs(home, "state") == {"serving": 0.5, "standby": 0.5, "unmeasured": 5}

    writer.load(home, [batch("requests", records, covers_from=at(hours=-12), covers_to=at(hours=12))])
    assert costs(home, "state") == {"serving": 0.5, "standby": 2.5, "unmeasured": 3}


def test_a_pull_covers_the_workloads_that_its_source_has_named_so_far(home):
    def pull(hour, rows):
        stretch = {"covers_from": at(hours=hour), "covers_to": at(hours=hour + 1)}
        return batch("requests", rows, source="gateway", is_pull=True, **stretch)

    bill = batch("allocations", [pod(cost=2**hour, window=at(hours=hour)) for hour in range(4)])
    writer.load(home, [bill, pull(0, []), pull(1, [request(at(60), at(120))]), pull(2, [])])
    assert costs(home, "state") == {"serving": 2, "standby": 4, "unmeasured": 1 + 8}


def test_gateway_records_find_a_lone_pod_and_otherwise_only_choose_the_payer(home):
    configure(home, '[models]\nsolo = "prod/ml/solo"\npool = "prod/ml/pool*"\nhosted = "external"')
    load(
        home,
        allocations=[pod("solo-0", 6), pod("pool-0", 4, gpu_usage=0.5), pod("pool-1", 8)],
        requests=[
            request(at(0), at(10), None, model="solo", team="a"),
            request(at(0), at(30), None, model="pool", team="a"),
            request(at(0), at(10), None, workload="pool", team="b"),
            request(at(0), at(60), None, model="hosted", team="c"),
        ],
    )
    assert costs(home, "workload", "state", "team") == {
        ("prod/ml/solo", "serving", "a"): 1,
        ("prod/ml/solo", "standby", "a"): 5,
        ("prod/ml/pool", "active", "a"): 1.5,
        ("prod/ml/pool", "active", "b"): 0.5,
        ("prod/ml/pool", "inactive", "ml"): 2,
        ("prod/ml/pool", "unmeasured", "a"): 6,
        ("prod/ml/pool", "unmeasured", "b"): 2,
    }
    assert "requests_without_pod" in codes(home)
    assert "unmatched_requests" not in codes(home)


def test_a_name_that_fits_no_pod_or_several_is_never_guessed(home):
    load(
        home,
        allocations=[pod(cost=1), pod(cost=2, namespace="staging")],
        requests=[request(at(0), at(30), team="a"), request(at(0), at(30), "ghost-0", team="a")],
        holds=[hold("load", at(0), at(30)), hold("load", at(0), at(30), namespace="staging")],
    )
    assert costs(home, "team", "state") == {("ml", "unmeasured"): 2, ("ml", "cold_start"): 1}
    assert {"ambiguous_name", "unmatched_requests"} <= codes(home)


def test_records_of_one_request_merge_only_at_overlapping_times(home):
    gateway = request(at(hours=11, minutes=50), at(hours=11, minutes=59), None, model="m", team="a", request_id="x")
    span = request(at(hours=11, minutes=54), at(hours=12, minutes=6), request_id="x")
    reused_id = request(at(hours=12, minutes=30), at(hours=12, minutes=33), request_id="x")
    load(
        home,
        allocations=[pod(cost=60, window=at(hours=hour)) for hour in (11, 12)],
        requests=[span, reused_id],
    )
    load(home, requests=[gateway])
    load(home, requests=[span])
    serving = {key[1:]: cost for key, cost in costs(home, "state", "day", "team").items() if key[0] == "serving"}
    assert serving == {(date(2026, 11, 2), "a"): 6, (date(2026, 11, 3), "a"): 6, (date(2026, 11, 3), "ml"): 3}


def test_serving_can_be_divided_by_weighted_tokens(home):
    configure(home, '[workloads."prod/ml/*"]\nsplit = "tokens"\noutput_token_weight = 3')
    load(
        home,
        allocations=[pod(cost=12)],
        requests=[
            request(at(0), at(25), team="a", input_tokens=70, output_tokens=10),
            request(at(25), at(30), team="b", input_tokens=50, output_tokens=50),
        ],
    )
    assert costs(home, "state", "team") == {
        ("serving", "a"): 2,
        ("serving", "b"): 4,
        ("standby", "a"): 2,
        ("standby", "b"): 4,
    }


def test_standby_follows_the_consumers_of_seven_days(home):
    bill = [pod(cost=6, window=at(days=day)) for day in (0, 6, 7)]
    covered = {"covers_from": at(days=-1), "covers_to": at(days=9)}
    writer.load(home, [batch("allocations", bill), batch("requests", [request(at(0), at(1))], **covered)])
    load(home, requests=[request(at(0), at(3), team="late")])
    later = {key: cost for key, cost in costs(home, "day", "team").items() if key[0].day > 2}
    assert later == {
        (date(2026, 11, 8), "ml"): 1,
        (date(2026, 11, 8), "late"): 5,
        (date(2026, 11, 9), "ml"): 6,
    }


def test_prewarm_time_outside_the_bill_is_estimated_beside_the_ledger(home):
    load(
        home,
        allocations=[pod(cost=3.6, gpus=2, start=at(30))],
        requests=[request(at(0), at(1), "gone-0"), request(at(50), at(51), team="other")],
        holds=[
            hold("prewarm", at(20), at(40), hold_id="early", team="a"),
            hold("prewarm", at(0), at(1), "llm-9", hold_id="brief", workload="llm", gpus=1.0, result="expired"),
            hold("prewarm", at(0), at(1), "gone-0", hold_id="unknown"),
        ],
    )
    rows = open_snapshot(home).select("select hold_id, verdict, cost, estimated_unbilled_cost from prewarms")
    # The pod costs 0.12 a minute, and 0.06 a GPU-minute.
    assert {row["hold_id"]: (row["verdict"], float(row["cost"]), row["estimated_unbilled_cost"]) for row in rows} == {
        "early": ("miss", 1.2, pytest.approx(1.2)),
        "brief": ("miss", 0, pytest.approx(0.06)),
        "unknown": ("hit", 0, None),
    }
    assert costs(home, "cluster") == {"prod": 3.6}
