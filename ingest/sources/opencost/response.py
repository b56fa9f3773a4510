"""OpenCost's and Kubecost's `/allocation` and `/assets` responses, as typed rows."""

import json
from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from pathlib import Path

import pyarrow as pa

from ingest.sources.opencost.envelope import Entry, Unreadable, entries, number, part, text, time, window
from models.core.errors import Refused
from models.core.kinds import KINDS
from models.core.settings.base import label_key

IDLE, UNMOUNTED = "__idle__", "__unmounted__"
_ADJUSTED = ("cpuCost", "gpuCost", "ramCost", "pvCost", "networkCost", "loadBalancerCost")
_COST_PARTS = (*_ADJUSTED, *(f"{cost}Adjustment" for cost in _ADJUSTED), "sharedCost", "externalCost")
_GPU_MODEL_LABELS = ("nvidia_com_gpu_product", "cloud_google_com_gke_accelerator", "amd_com_gpu_product_name")
_TYPES = {"text": pa.string(), "time": pa.timestamp("us"), "boolean": pa.bool_()}


def read_allocations(content: bytes | Path, name: str, cluster: str | None = None) -> pa.Table:
    """One row per container and window. `cluster` replaces the name that OpenCost gives its cluster."""
    return typed(_rows(content, name, "allocations", "/allocation", allocation), "allocations", name, cluster)


def read_assets(content: bytes | Path, name: str, cluster: str | None = None) -> pa.Table:
    """One row per node and window. Disks, load balancers and other assets are left out."""
    return typed(_rows(content, name, "assets", "/assets", _node), "assets", name, cluster)


def typed(rows: Iterator[Entry], kind: str, name: str, cluster: str | None) -> pa.Table:
    schema = pa.schema((one.name, _TYPES.get(one.type, pa.float64())) for one in KINDS[kind].columns)
    chunks = iter(lambda: [*islice(rows, 10_000)], [])
    table = pa.Table.from_batches([pa.RecordBatch.from_pylist(chunk, schema) for chunk in chunks], schema)
    named = sorted(filter(None, table["cluster"].unique().to_pylist()))
    if cluster and len(named) > 1:
        raise Refused(
            f"{name} holds several clusters ({', '.join(named)}), which cannot all be called {cluster}. "
            "Leave the cluster's name out, and each keeps its own."
        )
    # Merged rows, idle among them, can lose their cluster. It is known only if there is one.
    unnamed = "unknown" if len(named) > 1 else named[0] if named else "default-cluster"
    clusters = pa.repeat(cluster, len(table)) if cluster else table["cluster"].fill_null(unnamed)
    return table.set_column(schema.get_field_index("cluster"), "cluster", clusters)


def _rows(
    content: bytes | Path, name: str, kind: str, route: str, convert: Callable[[str, Entry], Entry | None]
) -> Iterator[Entry]:
    seen = set[int]()
    for count, (key, entry) in enumerate(entries(content, name, route), 1):
        if ("type" in entry) != (kind == "assets"):
            other = "assets" if "type" in entry else "allocations"
            raise Unreadable(f"{name} holds {other}, not {kind}", f"Load it as {other}, or save {route}")
        try:
            if (row := convert(key, entry)) is None:
                continue
            if (identity := hash((key, row["cluster"], row["window_start"]))) in seen:
                raise ValueError("an earlier row has the same name and window, so its cost would count twice")
        except (ValueError, OverflowError) as error:
            raise Unreadable(
                f"{name}, row {count:,} ({key!r}): {error}", f"Save the response of {route} again, unedited"
            ) from None
        seen.add(identity)
        yield row


def allocation(key: str, entry: Entry) -> Entry:
    if "totalCost" not in entry:
        raise ValueError("it has no totalCost")
    properties, gpu = part(entry, "properties"), part(entry, "gpuAllocation")
    window_start, window_end = window(entry)
    total, gpu_cost = number(entry, "totalCost"), number(entry, "gpuCost")
    has_null_cost = total is None or gpu_cost is None
    if total is None:
        total = sum(number(entry, cost) or 0 for cost in _COST_PARTS)
    gpu_hours = number(entry, "gpuHours") or 0.0
    # Versions 1.111 and 1.112 have it at the top, and there it is also 0 when nothing measured it.
    usage = number(entry, "gpuUsageAverage") or None
    if gpu.get("gpuUsageAverage") is not None:
        usage = number(gpu, "gpuUsageAverage")
    row = {
        "window_start": window_start,
        "window_end": window_end,
        "start": time(entry, "start") or window_start,
        "end": time(entry, "end") or window_end,
        "cluster": text(properties, "cluster"),
        "node": text(properties, "node"),
        "total_cost": total,
        "gpu_cost": (gpu_cost or 0.0) + (number(entry, "gpuCostAdjustment") or 0.0),
        "gpu_hours": gpu_hours,
        "gpu_usage": usage,
        "has_null_cost": has_null_cost,
    }
    if IDLE in key or IDLE in (entry.get("name"), properties.get("namespace")):
        return row | {"namespace": IDLE}
    # A pod's labels include its namespace's. Merged rows have only the latter.
    merged = part(properties, "namespaceLabels") | part(properties, "labels")
    labels = {label_key(label): value for label, value in merged.items()}
    pod = text(properties, "pod")
    return row | {
        "namespace": text(properties, "namespace") or (UNMOUNTED if UNMOUNTED in key else None),
        "controller": text(properties, "controller"),
        "controller_kind": text(properties, "controllerKind"),
        "pod": pod and pod.partition(" ")[0],
        "container": text(properties, "container"),
        "labels": json.dumps(labels, sort_keys=True),
        "is_gpu_shared": gpu.get("isGPUShared") is True or None,
        "gpu_model": text(gpu, "gpuModel") or (gpu_model(labels) if gpu_hours else None),
    }


def _node(key: str, entry: Entry) -> Entry | None:
    if entry["type"] != "Node":
        return None
    properties = part(entry, "properties")
    if not (node := text(properties, "name")):
        raise ValueError("the node has no name, as when assets are aggregated")
    window_start, window_end = window(entry)
    total, gpu_cost = number(entry, "totalCost"), number(entry, "gpuCost")
    adjustment = number(entry, "adjustment") or 0.0
    if total is not None and gpu_cost and adjustment and total != adjustment:
        gpu_cost *= total / (total - adjustment)  # pods' GPU cost has its share of the adjustment too
    labels = {label_key(name).removeprefix("label_"): value for name, value in part(entry, "labels").items()}
    return {
        "window_start": window_start,
        "window_end": window_end,
        "cluster": text(properties, "cluster"),
        "node": node,
        "start": time(entry, "start"),
        "end": time(entry, "end"),
        "provider": (text(properties, "provider") or "").lower() or None,
        "node_type": text(entry, "nodeType"),
        "gpu_model": gpu_model(labels),
        "gpu_count": number(entry, "gpuCount"),
        "gpu_hours": _node_gpu_hours(entry),
        "gpu_cost": gpu_cost,
        "total_cost": total,
        "labels": json.dumps(labels, sort_keys=True),
    }


def _node_gpu_hours(entry: Entry) -> float | None:
    for spelling in ("GPUHours", "gpuHours"):
        if spelling in entry:
            return number(entry, spelling)
    count, minutes = number(entry, "gpuCount"), number(entry, "minutes")
    return count * minutes / 60 if count and minutes else None if count else count


def gpu_model(labels: Mapping[str, object]) -> str | None:
    return next((str(labels[name]) for name in _GPU_MODEL_LABELS if labels.get(name)), None)
