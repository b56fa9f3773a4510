"""Cards and parts of cards that OpenCost calls idle."""

from pytest import approx

from models.operations import writer
from tests.prices.test_priced_bill import H100, by_workload, load_clusters, machine, on
from tests.support.build import NOON, at, batch
from tests.support.opencost_server import idle_row


def test_a_time_sliced_mig_profile_and_claimed_cards(home):
    devices = [("train", 0), ("train", 1), ("one", 2), ("other", 2), ("dcgm-exporter", 3)]
    sliced = machine(H100, 1, 7, nvidia_com_mig_3g_40gb_count="2", nvidia_com_mig_3g_40gb_replicas="4")
    clusters = {
        "dra": ([*(on(name, gpus=0) for name in dict(devices)), idle_row(NOON, 28)], [machine(H100, 4, 7)], None),
        "mig": ([on("small", gpus=0, gpuAllocation={"gpuUsageAverage": 0.5}), idle_row(NOON, 7)], [sliced], None),
    }
    load_clusters(home, clusters)
    samples = [
        {"time": at(minute), "pod": f"{name}-0", "name": "DCGM_FI_DEV_GPU_UTIL", "value": 90.0, "series": f"gpu={gpu}"}
        for name, gpu in [*devices, ("small", 0)]
        for minute in range(0, 61, 5)
    ]
    [receipt] = writer.load(home, [batch("metrics", samples)])
    assert by_workload(home, "mig") == approx({"small": 7 * 3 / 7 / 4, "idle": 6.25})
    assert by_workload(home, "dra") == approx({"train": 14, "one": 3.5, "other": 3.5, "idle": 7})
    writer.undo(home, receipt.id)
    assert by_workload(home, "dra") == approx({"idle": 28})
