"""One cluster for each way of sharing and pricing cards, through OpenCost's own format and a real Prometheus."""

from datetime import date

import pytest
from pytest import approx

from ingest.sources.opencost.response import read_allocations, read_assets
from models.core.filters import Filters
from models.core.home import Home
from models.operations import writer
from models.operations.current import open_snapshot
from models.reports.findings import findings
from models.reports.nodes import idle_nodes
from models.warehouse.batch import Batch
from tests.support.build import NOON, at, batch, configure, costs
from tests.support.opencost_server import allocation_body, assets_body, container, idle_row, node
from tests.telemetry.prometheus_server import backfill, lines, serving

A100, H100 = "NVIDIA-A100-SXM4-80GB", "NVIDIA-H100-80GB-HBM3"
SETTINGS = """
[policy]
idle = "platform"
[workloads."mig/ml/rank"]
mig = "3g.40gb"
[workloads."mig*/ml/tone"]
mig = "1g.10gb"
[workloads."told/ml/*"]
gpu_share = 0.25
"""
RATES = [
    {"starts": date(2026, 1, 1), "cluster": "rate-card*", "gpu_model": "*H100*", "gpu_hourly": 2.5},
    {"starts": date(2026, 1, 1), "cluster": "rate-card*", "gpu_model": "NVIDIA-L4", "gpu_hourly": 0.5},
    {"starts": date(2026, 12, 1), "cluster": "rate-card*", "gpu_model": "NVIDIA-L4", "gpu_hourly": 0.4},
    {
        "starts": date(2026, 1, 1),
        "cluster": "rate-card*",
        "gpu_model": "*H100*",
        "node_label": "karpenter.sh/capacity-type=spot",
        "gpu_hourly": 1,
    },
    {"starts": date(2026, 1, 1), "cluster": "tie", "gpu_model": "*100*", "gpu_hourly": 9},
    {"starts": date(2026, 1, 1), "cluster": "tie", "gpu_model": "nvidia-h100*", "gpu_hourly": 2},
]


def on(name, place="n", gpus=1, cost=0.0, **fields):
    return container(NOON, f"{name}-0", cost, gpus=gpus, properties={"node": place}, **fields)


def machine(product, gpus, price, name="n", **labels):
    return node(NOON, name, gpus, price, labels={"label_nvidia_com_gpu_product": product} | labels)


def sliced(product, **labels):
    return machine(product, 1, 4, nvidia_com_gpu_replicas="4", nvidia_com_gpu_count="1", **labels)


CLUSTERS = {
    "rate-card": (
        [on("train", "h1", 8, 7.6), on("eval", "h2", 8, 7.6), on("embed", "l1", 2, 1.9), idle_row(NOON, 1.9)],
        [
            machine(H100, 8, 0.95, "h1"),
            machine(H100, 8, 0.95, "h2", label_karpenter_sh_capacity_type="spot"),
            machine("NVIDIA-L4", 4, 0.95, "l1"),
        ],
        {"train": 20, "eval": 8, "embed": 1, "idle": 1},
    ),
    "rate-card-no-assets": (
        [on("embed", gpus=2, cost=2, gpuAllocation={"gpuModel": "NVIDIA L4"}), idle_row(NOON, 6)],
        [],
        {"embed": 1, "idle": 3},
    ),
    "rate-card-empty-node": (
        [on("web", gpus=0, cost=1), idle_row(NOON, 8)],
        [machine(H100, 8, 1)],
        {"web": 1, "idle": 20},
    ),
    "tie": ([on("train", cost=1)], [machine(H100, 1, 1)], {"train": 2}),
    "mig": (
        [on("rank", gpus=0), on("tone", gpus=0), idle_row(NOON, 3.5)],
        [machine(A100, 1, 3.5)],
        {"rank": 1.5, "tone": 0.5, "idle": 1.5},
    ),
    "mig-no-assets": ([on("tone", gpus=0), idle_row(NOON, 3.5)], [], {"idle": 3.5}),
    "one-profile": (
        [on("tone", gpus=0, gpuAllocation={"gpuUsageAverage": 0.5}), on("web", gpus=0, cost=1), idle_row(NOON, 3.5)],
        [machine(A100, 1, 3.5, nvidia_com_mig_2g_20gb_count="3")],
        {"tone": 1, "web": 1, "idle": 2.5},
    ),
    "mixed-untold": (
        [on("rank", gpus=0, cost=1), idle_row(NOON, 3.5)],
        [machine(A100, 1, 3.5, nvidia_com_mig_2g_20gb_count="2", nvidia_com_mig_3g_40gb_count="1")],
        {"rank": 1, "idle": 3.5},
    ),
    "a30": (
        [on("tone", cost=1), idle_row(NOON, 3)],
        [machine("NVIDIA-A30-MIG-1g.6gb", 4, 1)],
        {"tone": 1, "idle": 3},
    ),
    "time-slices": (
        [*(on(f"book{n}", cost=4) for n in range(4)), on("llm", "whole", cost=4), idle_row(NOON, -12)],
        [machine("NVIDIA-L40S", 1, 4), machine("NVIDIA-L40S", 1, 4, "whole")],
        {"book0": 1, "book1": 1, "book2": 1, "book3": 1, "llm": 4},
    ),
    "replicas": ([on("book", cost=4), idle_row(NOON, 0)], [sliced("L40S-SHARED")], {"book": 1, "idle": 3}),
    "renamed": (
        [on("book", gpus=0, gpuAllocation={"isGPUShared": True}), on("web", gpus=0, cost=1), idle_row(NOON, 4)],
        [sliced("L40S")],
        {"book": 1, "web": 1, "idle": 3},
    ),
    "gke": (
        [on("book", cost=1), idle_row(NOON, 3)],
        [machine("L4", 4, 1, cloud_google_com_gke_max_shared_clients_per_gpu="4")],
        {"book": 1, "idle": 3},
    ),
    "told": (
        [on(f"book{n}", cost=4) for n in range(2)] + [idle_row(NOON, -4)],
        [],
        {"book0": 1, "book1": 1, "idle": 2},
    ),
}
"""The bill, the nodes, and what each workload should cost."""


def load_clusters(home, clusters, *more):
    batches = list(more)
    for name, (rows, nodes, _) in clusters.items():
        batches.append(Batch("allocations", read_allocations(allocation_body(rows), name, name), name, adds=True))
        batches.append(Batch("assets", read_assets(assets_body(nodes), name, name), name))
    writer.load(home, batches)


def by_workload(home, cluster, measure="cost"):
    found = costs(home, "cluster", "workload", measure=measure)
    return {(name or "idle").rpartition("/")[2]: cost for (place, name), cost in found.items() if place == cluster}


@pytest.fixture(scope="module")
def priced(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("home"))
    configure(home, SETTINGS)
    load_clusters(home, CLUSTERS, batch("rates", RATES))
    return home


@pytest.mark.parametrize("cluster", CLUSTERS)
def test_each_pod_pays_for_its_part_of_a_card_at_the_rate_that_fits(priced, cluster):
    assert by_workload(priced, cluster) == approx(CLUSTERS[cluster][2])


@pytest.mark.parametrize("cluster", ["a30", "gke", "replicas", "renamed"])
def test_gpu_hours_are_those_of_a_whole_card(priced, cluster):
    assert list(by_workload(priced, cluster, "gpu_hours").values()) == [0.25]


def test_nodes_are_priced_as_their_pods_are(priced):
    rows = idle_nodes(open_snapshot(priced), Filters(clusters=("rate-card", "a30")))
    found = {row["node"]: (row["gpu_count"], row["cost_per_gpu_hour"], row["idle_gpu_cost"]) for row in rows}
    assert found == {"h1": (8, 2.5, 0), "h2": (8, 1, 0), "l1": (4, 0.5, 1), "n": (1, 4, 3)}


@pytest.mark.parametrize(
    ("cluster", "expected"),
    [
        ("rate-card", {}),
        ("rate-card-no-assets", {"scaled_idle": 3}),
        ("tie", {"tied_rates": 2}),
        ("mig", {"gpus_without_rate": 2}),
        ("mig-no-assets", {"gpu_without_cost": None, "scaled_idle": 3.5, "gpus_without_rate": 0}),
        ("mixed-untold", {"unseen_card_parts": 3.5}),
        ("renamed", {"gpus_without_rate": 1}),
        ("time-slices", {"gpu_time_slicing": 12, "gpus_without_rate": 8}),
    ],
)
def test_what_had_to_be_assumed_is_a_finding(priced, cluster, expected):
    codes = {"scaled_idle", "tied_rates", "gpus_without_rate", "gpu_without_cost", "gpu_time_slicing"}
    codes |= {"negative_idle", "idle_mismatch", "unseen_card_parts"}
    found = findings(open_snapshot(priced), Filters(clusters=(cluster,)))
    assert {row["code"]: row["cost"] for row in found if row["code"] in codes} == approx(expected)


def test_prometheus_tells_the_part_with_no_settings(home, goodspend, tmp_path):
    def series(name, value, cluster, **labels):
        return lines(name, [(at(minute), value) for minute in range(1, 60)], cluster=cluster, **labels)

    def asks(cluster, name, resource, count=1):
        pod = {"namespace": "ml", "pod": f"{name}-0", "container": "main", "node": "n", "resource": resource}
        return [line for job in ("ksm", "opencost") for line in series(requests, count, cluster, job=job, **pod)]

    def on_slice(cluster, name, profile):
        pod = {"pod": "dcgm-exporter-x", "exported_pod": f"{name}-0", "exported_namespace": "ml"}
        return series(
            "DCGM_FI_PROF_GR_ENGINE_ACTIVE", 0.5, cluster, UUID="a", GPU_I_ID=name, GPU_I_PROFILE=profile, **pod
        )

    requests, capacity = "kube_pod_container_resource_requests", "kube_node_status_capacity"
    text = [
        *asks("mixed", "rank", "nvidia_com_mig_3g_40gb"),
        *asks("mixed", "tone", "nvidia_com_mig_1g_10gb", 2),
        *asks("mixed", "web", "cpu"),
        *asks("single", "rank", "nvidia_com_gpu"),
        *asks("sliced", "book", "nvidia_com_gpu"),
        *asks("counted", "book", "nvidia_com_gpu"),
        *asks("renamed", "book", "nvidia_com_gpu_shared"),
        *asks("whole", "llm", "nvidia_com_gpu"),
        *on_slice("mixed", "rank", "3g.40gb"),
        *on_slice("mixed-dcgm", "rank", "3g.40gb"),
        *on_slice("single-dcgm", "rank", "1g.10gb"),
        *series("kube_node_labels", 1, "single", node="n", label_nvidia_com_gpu_product=f"{A100}-MIG-1g.10gb"),
        *series("kube_node_labels", 1, "sliced", node="n", label_nvidia_com_gpu_replicas="4"),
        *series("kube_node_labels", 1, "whole", node="n", label_nvidia_com_gpu_replicas="1"),
        *series(capacity, 4, "renamed", node="n", resource="nvidia_com_gpu_shared"),
        *series(capacity, 4, "counted", node="n", resource="nvidia_com_gpu"),
        *series("node_gpu_count", 1, "counted", node="n"),
    ]
    card, slices, four = node(NOON, "n", 1, 3.5), node(NOON, "n", 7, 0.5), node(NOON, "n", 1, 4)
    single = ([on("rank", cost=0.5), idle_row(NOON, 3)], [slices], {"rank": 1 / 7})
    clusters = {
        "mixed": ([on(name, gpus=0) for name in ("rank", "tone", "web")], [card], {"rank": 3 / 7, "tone": 2 / 7}),
        "mixed-dcgm": ([on("rank", gpus=0), idle_row(NOON, 3.5)], [card], {"rank": 3 / 7}),
        "single": single,
        "single-dcgm": single,
        "sliced": ([on("book", cost=4), idle_row(NOON, 0)], [four], {"book": 1 / 4}),
        "counted": ([on("book", cost=4), idle_row(NOON, 0)], [four], {"book": 1 / 4}),
        "renamed": ([on("book", gpus=0), idle_row(NOON, 4)], [four], {"book": 1 / 4}),
        "whole": ([on("llm", cost=4), idle_row(NOON, 0)], [four], {"llm": 1}),
    }
    backfill(tmp_path, sorted(text, key=lambda line: line.partition("{")[0]))
    load_clusters(home, clusters)
    with serving(tmp_path) as url:
        configure(home, f'[prometheus]\nurl = "{url}"\ncluster_label = "cluster"\n')
        for _ in range(2):
            goodspend("pull", "prometheus", "--from", "2026-11-02", "--to", "2026-11-02")

    assert [row["kind"] for row in goodspend.json("loads")].count("card_parts") == 1
    for name, (_, [asset], parts) in clusters.items():
        assert by_workload(home, name, "gpu_hours") == approx(parts), name
        paid = {workload: part * asset["gpuCost"] for workload, part in parts.items()}
        unreserved = {"idle": asset["gpuCost"] - sum(paid.values())} if name != "whole" else {}
        assert by_workload(home, name) == approx(paid | unreserved), name
