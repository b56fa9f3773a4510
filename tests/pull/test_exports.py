"""OpenCost's CSV export and opencost-parquet-exporter's files. All are synthetic, in those tools' shapes."""

import json

import pandas as pd
import pytest
from pytest import approx

from ingest.intake import ReadOptions, read_file
from ingest.sources.opencost.response import read_allocations
from models.core.errors import Refused
from models.core.settings import Settings
from tests.support.build import NOON, at, costs
from tests.support.opencost_server import allocation_body, container, idle_row

HEADER = "Date,Namespace,ControllerKind,ControllerName,Pod,Container,GPUs,CPUCost,GPUCost,TotalCost,Labels,Label_env\n"
LLM = '2026-11-02,ml,deployment,llm,llm-0,main,2,1.5,144,145.5,"{""team"":""search""}",prod\n'
WEB = "2026-11-03,shop,,,web-0,main,0,0.25,0,0.25,,\n"
RENAMED = {
    "start": "running_start_time",
    "end": "running_end_time",
    "properties.labels.team": "label.team",
    "properties.namespaceLabels.project": "namespaceLabels.project",
}


def test_the_csv_export_is_billed_by_the_day_and_says_what_it_lacks(home, goodspend, tmp_path):
    (file := tmp_path / "export.csv").write_text(HEADER + LLM + WEB)
    said = goodspend("load", "allocations", file).err
    assert all(words in said for words in ("CSV export", "pod lifetimes", "no idle rows", "--set cluster=NAME"))
    assert costs(home, "team", "state") == {("search", "unmeasured"): 145.5, ("shop", "general"): 0.25}
    assert costs(home, "workload", measure="gpu_hours") == {"default-cluster/ml/llm": 48}
    [doubt] = [row for row in goodspend.json("check") if row["code"] == "assumed_lives"]
    assert doubt["cost"] == 145.5


def test_the_csv_exports_labels_and_cluster(tmp_path):
    (file := tmp_path / "export.csv").write_text(HEADER + LLM)
    [row] = read_file(file, "allocations", Settings(), ReadOptions(set={"cluster": "eu"})).rows.to_pylist()
    assert (row["cluster"], json.loads(row["labels"])) == ("eu", {"env": "prod", "team": "search"})
    assert (row["window_start"], row["window_end"]) == (at(hours=-12), at(hours=12))


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (LLM + LLM, "row 3: it repeats an earlier row"),
        (LLM.replace("145.5", "lots"), "row 2: TotalCost is 'lots'"),
        (LLM.replace("145.5", ""), "row 2: it has no TotalCost"),
        (LLM.replace("2026-11-02", "11/2/26"), "row 2: Date is '11/2/26'"),
        (WEB.replace(",,\n", ",[1],\n"), "row 2: Labels is not a JSON object"),
    ],
    ids=["twice", "word", "blank", "date", "labels"],
)
def test_a_corrupt_csv_export_is_refused_by_row(tmp_path, rows, words):
    (file := tmp_path / "export.csv").write_text(HEADER + rows)
    with pytest.raises(Refused, match=words):
        read_file(file, "allocations", Settings())


def exported(file, rows, separator="."):
    pd.json_normalize(rows, sep=separator).rename(columns=RENAMED).to_parquet(file)
    return read_file(file, "allocations", Settings()).rows.to_pylist()


@pytest.mark.parametrize("separator", [".", "_"])
def test_a_parquet_export_reads_as_the_response_that_it_was_made_of(tmp_path, separator):
    labels = {"labels": {"team": "ml", "app_name": "llm"}, "namespaceLabels": {"project": "x"}}
    rows = [
        container(NOON, properties=labels, gpuCostAdjustment=-0.5, gpuAllocation={"gpuUsageAverage": 0.25}),
        container(NOON, "late-0", 0.123456789, gpus=0) | {"start": "2026-11-02T12:10:00Z"},
        container(NOON, "null-0", totalCost=None),
        idle_row(NOON),
    ]
    expected = read_allocations(allocation_body(rows), "response").to_pylist()
    assert exported(tmp_path / "k8s_opencost.parquet", rows, separator) == expected


def test_the_parquet_exporters_last_second_leaves_no_gap(tmp_path):
    [row] = exported(tmp_path / "day.parquet", [container(at(hours=11), end=at(hours=12, seconds=-1))])
    assert (row["window_end"], row["end"], row["total_cost"]) == (at(hours=12), at(hours=12), approx(3))
