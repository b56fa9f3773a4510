import json
import tracemalloc

import pytest

from ingest.intake import read_file
from ingest.sources.opencost.response import read_allocations, read_assets
from models.core.errors import Refused
from models.core.settings import Settings
from tests.support.build import HOUR, NOON, at
from tests.support.opencost_server import allocation_body, assets_body, container, idle_row, node


def read(*rows, cluster=None):
    return read_allocations(allocation_body(rows), "saved.json", cluster).to_pylist()


def test_gpu_cost_includes_its_adjustment():
    [row] = read(container(NOON, gpuCost=3.0, gpuCostAdjustment=-0.5, totalCost=4.0))
    assert (row["total_cost"], row["gpu_cost"], row["gpu_hours"], row["has_null_cost"]) == (4, 2.5, 1, False)


@pytest.mark.parametrize("unknown", [None, float("nan"), float("inf")])
def test_a_null_cost_is_flagged_and_its_known_parts_are_kept(unknown):
    [row] = read(container(NOON, totalCost=unknown, gpuCost=unknown, cpuCost=0.25, ramCost=0.5))
    assert (row["total_cost"], row["gpu_cost"], row["has_null_cost"]) == (0.75, 0, True)


def test_labels_are_sorted_spelled_as_opencost_does_and_win_over_the_namespace():
    labels = {"labels": {"team": "ML", "llm-d.ai/model": "a/b"}, "namespaceLabels": {"team": "x", "env": "p"}}
    [row] = read(container(NOON, properties=labels))
    assert row["labels"] == '{"env": "p", "llm_d_ai_model": "a/b", "team": "ML"}'


@pytest.mark.parametrize("key", ["__idle__", "prod/__idle__", "prod/node-1/__idle__"])
def test_idle_is_recognised_in_each_shape_and_keeps_its_sign(key):
    [row] = read(idle_row(NOON, -186.5) | {"name": key})
    assert (row["namespace"], row["pod"], row["total_cost"]) == ("__idle__", None, -186.5)


def test_special_names():
    nameless = {"namespace": None, "container": None}
    with_uid, unallocated, unmounted = read(
        container(NOON, "llm-0 9f1c-77"),
        container(NOON, None, properties={"controller": "__unallocated__", "namespace": "__unallocated__"}),
        container(NOON, None, properties=nameless) | {"name": "__unmounted__"},
    )
    assert with_uid["pod"] == "llm-0"
    assert (unallocated["namespace"], unallocated["controller"], unallocated["pod"]) == (None, None, None)
    assert unmounted["namespace"] == "__unmounted__"


def test_gpu_activity_is_read_from_either_place_and_never_from_efficiency():
    rows = read(
        container(NOON, "new-0", gpuAllocation={"gpuUsageAverage": 0, "gpuModel": "H100"}, gpuEfficiency=1),
        container(NOON, "old-0", gpuUsageAverage=0.8, gpuEfficiency=0.2),
        container(NOON, "blind-0", gpuAllocation={"gpuUsageAverage": None}, gpuEfficiency=0),
        container(NOON, "old-and-blind-0", gpuUsageAverage=0, gpuEfficiency=1),
    )
    assert [(row["gpu_usage"], row["gpu_model"]) for row in rows] == [(0, "H100"), (0.8, None), *[(None, None)] * 2]


def test_times():
    unset, zoned, backwards = read(
        container(NOON, "a-0") | {"start": "0001-01-01T00:00:00Z", "end": None},
        container(NOON, "b-0") | {"start": "2026-11-02T14:10:00.123456789+02:00"},
        container(NOON, "c-0") | {"start": "2026-11-02T12:30:00Z", "end": "2026-11-02T12:25:00Z"},
    )
    assert (unset["start"], unset["end"]) == (NOON, NOON + HOUR)
    assert zoned["start"] == at(10, seconds=0.123456)
    assert (backwards["start"], backwards["end"], backwards["total_cost"]) == (at(30), at(25), 3)


def test_empty_steps_are_skipped():
    rows = read_allocations(allocation_body({}, None, [container(NOON)]), "saved.json")
    assert rows["window_start"].to_pylist() == [NOON]
    assert read_allocations(allocation_body({}), "saved.json").num_rows == 0


def test_clusters():
    other = container(NOON, properties={"cluster": "eu"})
    assert [row["cluster"] for row in read(other, idle_row(NOON, cluster=None))] == ["eu", "eu"]
    assert [row["cluster"] for row in read(other, cluster="west")] == ["west"]
    assert read(other, container(NOON), idle_row(NOON, cluster=None))[2]["cluster"] == "unknown"
    with pytest.raises(Refused, match=r"several clusters \(eu, prod\)"):
        read(other, container(NOON), cluster="west")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (
            b'{"code":500,"data":null,"message":"invalid filter:\\n\\tat x"}',
            "code 500.: invalid filter: at x",
        ),
        (b"Invalid 'window' parameter: illegal window: x\n{\"code\":200}", "illegal window: x"),
        (b"<html><body>504</body></html>", "not JSON"),
        (b"", "is empty"),
        (b"\x89PNG\xff\xfe", "not JSON"),
        (allocation_body([container(NOON)])[:200], "after 0 rows: the JSON is truncated"),
        (allocation_body({}) * 2, "more than one JSON document"),
        (b'{"resourceSpans": []}', "not an OpenCost response"),
        (b'{"data": [1]}', "data is not a set"),
        (b'{"code":200,"data":{"step":1,"sets":[]}}', "is a summary"),
        (assets_body([node(NOON)]), "holds assets, not allocations"),
        (allocation_body({}, [container(NOON, totalCost="3")]), r"row 1 \('prod/.*totalCost is '3'"),
        (allocation_body([container(NOON, end=at(-60))]), "not after its start"),
        (allocation_body([container(NOON) | {"start": "noon"}]), "start is 'noon', not a time"),
        (allocation_body([container(NOON)], [container(NOON)]), "count twice"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_responses_are_refused_by_name(content, words):
    with pytest.raises(Refused, match=rf"^saved\.json.*{words}"):
        read_allocations(content, "saved.json")


def test_a_response_saved_by_powershell_is_read(tmp_path):
    (file := tmp_path / "saved.json").write_text(allocation_body([container(NOON)]).decode(), "utf-16")
    assert read_file(file, "allocations", Settings()).rows.num_rows == 1


def test_a_file_is_never_parsed_whole(tmp_path):
    """Even where all of its rows are in one step, as with accumulate=true."""
    rows = [container(NOON, f"llm-{n}", cpuCost=float("nan"), unused=["padding"] * 1000) for n in range(1000)]
    (file := tmp_path / "saved.json").write_bytes(allocation_body(rows))
    read(container(NOON))  # so that imports are not counted
    tracemalloc.start()
    batch = read_file(file, "allocations", Settings())
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert sum(batch.rows["total_cost"].to_pylist()) == 3000 and peak < file.stat().st_size / 2


def test_assets_are_nodes_only_from_an_object_or_from_kubecosts_list():
    body = assets_body([node(NOON), {"type": "Disk"}])
    listed = json.dumps({"code": 200, "data": [json.loads(body)["data"]]}).encode()
    [row] = read_assets(body, "x").to_pylist()
    assert (row["node"], row["gpu_model"], row["gpu_hours"], row["gpu_cost"]) == (
        "node-1",
        "NVIDIA-H100",
        4,
        12,
    )
    assert read_assets(listed, "x").to_pylist() == [row]
    with pytest.raises(Refused, match="holds allocations, not assets"):
        read_assets(allocation_body([container(NOON)]), "x")


def test_a_nodes_gpus_take_their_share_of_its_adjustment():
    [row] = read_assets(assets_body([node(NOON, adjustment=-4, totalCost=12)]), "x").to_pylist()
    assert row["gpu_cost"] == 12 * 12 / 16
