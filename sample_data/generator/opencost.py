"""The bill as OpenCost's `/allocation` and `/assets` would answer, a set for each step."""

import json
from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from sample_data.generator.fleet import NODES, Node
from sample_data.generator.period import DAY, HOUR, Period

Json = dict[str, Any]
CPU_SHARE = 0.6


def allocations(period: Period, pods: pd.DataFrame, idle: pd.DataFrame) -> Json:
    edges = period.texts(np.arange(0, period.end + 1, HOUR)).tolist()
    steps: defaultdict[int, Json] = defaultdict(dict)
    timed = pods.assign(
        start=period.texts(pods["start"]),
        end=period.texts(pods["end"]),
        minutes=(pods["end"] - pods["start"]) / 60,
    )
    for row in _records(timed):
        name = "{cluster}/{node}/{namespace}/{pod}/main".format_map(row)
        window = {"start": edges[row["hour"]], "end": edges[row["hour"] + 1]}
        life = {"start": row["start"], "end": row["end"], "minutes": round(row["minutes"], 5)}
        steps[row["hour"]][name] = {"name": name, "window": window} | life | _pod(row) | _costs(row)
    for row in _records(idle):
        name = f"{row['cluster']}/__idle__"
        window = {"start": edges[row["hour"]], "end": edges[row["hour"] + 1]}
        about = {"name": name, "properties": {"cluster": row["cluster"]}, "window": window}
        steps[row["hour"]][name] = about | window | {"minutes": 60, "gpuHours": 0} | _costs(row)
    return {"code": 200, "data": [steps[hour] for hour in sorted(steps)]}


def _records(rows: pd.DataFrame) -> list[Json]:
    columns = {str(name): np.where(rows[name].isna(), np.array(None), rows[name]).tolist() for name in rows}
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]


def _pod(row: Json) -> Json:
    properties = {name: row[name] for name in ("cluster", "node", "namespace", "pod")} | {
        "container": "main",
        "controller": row["name"],
        "controllerKind": row["kind"],
        "labels": {name: row[name] for name in ("team", "service") if row[name]} | json.loads(row["labels"]),
    }
    usage = None if row["activity"] is None else round(row["activity"], 3)
    gpu = {"gpuModel": NODES[row["node"]].gpu_model, "gpuUsageAverage": usage} if row["gpus"] else None
    return {
        "properties": properties,
        "gpuCount": row["gpus"],
        "gpuHours": round(row["gpu_hours"], 5),
        "gpuAllocation": gpu,
    }


def _costs(row: Json) -> Json:
    return {
        "cpuCost": round(row["host_cost"] * CPU_SHARE, 5),
        "ramCost": round(row["host_cost"] * (1 - CPU_SHARE), 5),
        "gpuCost": round(row["gpu_cost"], 5),
        "totalCost": round(row["gpu_cost"] + row["host_cost"], 5),
    }


def assets(period: Period) -> Json:
    """The nodes, a day at a time."""
    steps = []
    for midnight in range(0, period.end, DAY):
        window = dict(zip(("start", "end"), period.texts([midnight, midnight + DAY]).tolist(), strict=True))
        present = [node for node in NODES.values() if midnight // HOUR in node.hours(period)]
        steps.append({f"{node.cluster}/Node/{node.name}": _node(node, window) for node in present})
    return {"code": 200, "data": steps}


def _node(node: Node, window: Json) -> Json:
    labels = {"label_nvidia_com_gpu_product": node.gpu_model.replace(" ", "-")} if node.gpu_model else {}
    return {
        "type": "Node",
        "properties": {"category": "Compute", "cluster": node.cluster, "name": node.name},
        "labels": labels,
        "window": window,
        **window,
        "minutes": 1440,
        "nodeType": f"{node.name.split('-')[1]}-x{node.gpus}" if node.gpus else "general",
        "gpuCount": node.gpus,
        "GPUHours": node.gpus * 24,
        **_costs({"gpu_cost": node.gpus * node.gpu_hourly * 24, "host_cost": node.host_hourly * 24}),
    }
