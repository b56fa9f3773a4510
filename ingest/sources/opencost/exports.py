"""OpenCost's daily CSV export and opencost-parquet-exporter's files, read as the API's rows that they were made of."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import date, datetime, timedelta
from typing import NamedTuple

import pyarrow as pa

from ingest.files.input_file import InputFile
from ingest.files.table import as_text
from ingest.sources.opencost.envelope import Entry
from ingest.sources.opencost.response import IDLE, allocation, typed
from models.core.errors import Flag, Message, Refused

Cells = dict[str, str]
_SECOND = timedelta(seconds=1)
_PROPERTIES = ("cluster", "node", "namespace", "controller", "controllerKind", "pod", "container")
_PRICING = re.compile(
    r"instance_type$|gpu_product$|gke_accelerator$|io_region$|capacity_?type$|gke_(spot|preemptible)$|scalesetpriority$",
    re.I,
)
"""The node labels on which its prices depend."""
_UNITS = ("cost_a_gpu", "cost_a_core")
_CSV_PROPERTIES = {
    "cluster": "Cluster",
    "namespace": "Namespace",
    "controller": "ControllerName",
    "controllerKind": "ControllerKind",
    "pod": "Pod",
    "container": "Container",
}


class Export(NamedTuple):
    title: str
    columns: frozenset[str]
    row: Callable[[Cells], Entry]
    lacks: str = ""
    finish: Callable[[Iterator[Entry]], Iterator[Entry]] = iter


def export_of(file: InputFile) -> Export | None:
    return None if file.is_json else next((one for one in _EXPORTS if one.columns <= {*file.columns}), None)


def read_export(file: InputFile, cluster: str | None) -> tuple[pa.Table, list[str]] | None:
    """The allocations, and notes on what the file lacks. None for a file of any other form."""
    if (export := export_of(file)) is None:
        return None
    rows = typed(export.finish(_rows(file, export)), "allocations", file.name, cluster)
    notes: list[str] = [f"recognised as {export.title}. {export.lacks}".strip()]
    if IDLE not in rows["namespace"].unique().to_pylist():
        notes.append("it has no idle rows, so capacity that no pod reserved is not counted.")
    if not cluster and rows["cluster"].unique().to_pylist() == ["default-cluster"]:
        stored = "it names no cluster, so it is stored as default-cluster."
        notes.append(Message(stored, Flag("set cluster=NAME", "Give it a name <how>.")))
    return rows, notes


def _rows(file: InputFile, export: Export) -> Iterator[Entry]:
    assert file.table
    seen = set[int]()
    for line in file.table.rows():
        try:
            if line.fault:
                raise ValueError(line.fault)
            cells = zip(file.table.headers, map(as_text, line.cells), strict=True)
            row = export.row({header: text for header, text in cells if text})
            if row["total_cost"] and hash(tuple(row.values())) in seen:
                raise ValueError("it repeats an earlier row, so its cost would count twice")
        except (ValueError, OverflowError, RecursionError) as error:
            raise Refused(f"{file.name}, row {line.number}: {error}. Load the export unedited.") from None
        seen.add(hash(tuple(row.values())))
        yield row


def _of_csv(cells: Cells) -> Entry:
    """`GPUs` is the mean while the pod lived, and nothing says how long that was. So it has no start or end."""
    try:
        day = date.fromisoformat(cells.get("Date", ""))
    except ValueError:
        raise ValueError(f"Date is {cells.get('Date', '')[:40]!r}, not a day such as 2026-11-02") from None
    try:
        labels = _named(cells, "Label_") | json.loads(cells.get("Labels", "{}"))
    except (ValueError, TypeError):
        raise ValueError("Labels is not a JSON object") from None
    if "TotalCost" not in cells:
        raise ValueError("it has no TotalCost")
    costs = {f"{part.lower()}Cost": _number(cells, f"{part}Cost") for part in ("CPU", "RAM", "Network", "PV", "GPU")}
    entry = {
        "window": {"start": day.isoformat(), "end": (day + timedelta(days=1)).isoformat()},
        "properties": {ours: cells.get(theirs) for ours, theirs in _CSV_PROPERTIES.items()} | {"labels": labels},
        "gpuHours": 24 * _number(cells, "GPUs"),
        "totalCost": _number(cells, "TotalCost"),
    }
    row: Entry = allocation("", costs | entry) | {"start": None, "end": None}
    # A container that uses much of its request may be charged for more, which would hide the price of a core.
    cores = _number(cells, "CPUCoreRequestAverage")
    is_by_request = cores > 2 * _number(cells, "CPUCoreUsageAverage")
    return row | {
        "node_kind": tuple(
            sorted(one for one in json.loads(row.get("labels", "{}")).items() if _PRICING.search(one[0]))
        ),
        "cost_a_core": costs["cpuCost"] / cores if is_by_request else 0,
        "cost_a_gpu": costs["gpuCost"] / _number(cells, "GPUs") if row["gpu_hours"] > 0 else 0,
    }


def _with_hours_lived(rows: Iterator[Entry]) -> Iterator[Entry]:
    """Nodes of one kind have one price. So a pod's cost for a GPU or a core, over the highest that day on its kind
    of node, is its share of the day, as long as some pod there lived all day."""
    listed, highest = list(rows), defaultdict[object, float](float)
    shares = [[(unit, row["window_start"], row["cluster"], row["node_kind"]) for unit in _UNITS] for row in listed]
    for row, keys in zip(listed, shares, strict=True):
        for key in keys:
            highest[key] = max(highest[key], row[key[0]])
    for row, keys in zip(listed, shares, strict=True):
        if row["node_kind"]:
            row["gpu_hours"] *= min((row[key[0]] / highest[key] for key in keys if row[key[0]] > 0), default=1)
        yield row


def _of_parquet(cells: Cells) -> Entry:
    """Nested names are joined by a dot or, by a setting, an underscore. The exporter renames a few labels."""
    flat = _named(cells, "properties[._]")
    properties: Entry = {name: flat.get(name) for name in _PROPERTIES}
    properties["labels"] = _named(cells, "(?:properties[._]labels|label)[._]")
    properties["namespaceLabels"] = _named(cells, "(?:properties[._])?namespaceLabels[._]")
    gpu: Entry = _named(cells, "gpuAllocation[._]")
    if "gpuUsageAverage" in gpu:
        gpu["gpuUsageAverage"] = _number(gpu, "gpuUsageAverage")
    figures = [name for name in cells if re.fullmatch(r"[a-zA-Z]+Cost(Adjustment)?|gpuHours|gpuUsageAverage", name)]
    entry = {
        "window": _named(cells, "window[._]"),
        "start": cells.get("running_start_time", cells.get("start")),
        "end": cells.get("running_end_time", cells.get("end")),
        "properties": properties,
        "gpuAllocation": gpu,
        "totalCost": None,
    }
    row = allocation(cells.get("name", ""), entry | {name: _number(cells, name) for name in figures})
    return row | {name: _to_midnight(row[name]) for name in ("end", "window_end")}


def _to_midnight(moment: datetime) -> datetime:
    """The exporter asks for a day until 23:59:59."""
    return moment + _SECOND if f"{moment:%H:%M:%S}" == "23:59:59" else moment


def _named(cells: Cells, prefix: str) -> Cells:
    """The cells whose header has the prefix, by the rest of it."""
    pattern = re.compile(prefix)
    return {header[found.end() :]: text for header, text in cells.items() if (found := pattern.match(header))}


def _number(cells: Cells, header: str) -> float:
    try:
        return float(cells.get(header, 0))
    except ValueError:
        raise ValueError(f"{header} is {cells[header][:40]!r}, not a number") from None


_EXPORTS = (
    Export(
        "OpenCost's CSV export",
        frozenset({"date", "namespace", "controller_name", "pod", "container", "total_cost"}),
        _of_csv,
        "It has whole UTC days, and no nodes, GPU activity or pod lifetimes, so those are inferred from the costs.",
        _with_hours_lived,
    ),
    Export(
        "a file of opencost-parquet-exporter",
        frozenset({"name", "window_start", "window_end", "gpu_hours", "total_cost", "cpu_cost"}),
        _of_parquet,
        "It leaves out volumes that no pod mounts.",
    ),
)
