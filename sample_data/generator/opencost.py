"""The bill as OpenCost's `/allocation` and `/assets` would answer, a set for each step."""

import json
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from models.core import sql
from models.core.sql import Connection
from sample_data.generator.fleet import NODES, Node
from sample_data.generator.period import DAY, HOUR, Period

Json = dict[str, Any]
CPU_SHARE = 0.6


def allocations(con: Connection, pods: pd.DataFrame, idle: pd.DataFrame) -> str:
    models = {name: node.gpu_model for name, node in NODES.items()}
    con.register("pods", pa.Table.from_pandas(pods.assign(gpu_model=pods["node"].map(models))))
    con.register("idle", pa.Table.from_pandas(idle))
    select = Path(__file__).with_name("allocations.sql").read_text(encoding="utf-8")
    steps = sql.execute(con, select, {"cpu_share": CPU_SHARE}).fetchall()
    return f'{{"code":200,"data":[{",".join(step for (step,) in steps)}]}}'


def _costs(row: Json) -> Json:
    return {
        "cpuCost": round(row["host_cost"] * CPU_SHARE, 5),
        "ramCost": round(row["host_cost"] * (1 - CPU_SHARE), 5),
        "gpuCost": round(row["gpu_cost"], 5),
        "totalCost": round(row["gpu_cost"] + row["host_cost"], 5),
    }


def assets(period: Period) -> str:
    """The nodes, a day at a time."""
    steps = []
    for midnight in range(0, period.end, DAY):
        window = dict(zip(("start", "end"), period.texts([midnight, midnight + DAY]).tolist(), strict=True))
        present = [node for node in NODES.values() if midnight // HOUR in node.hours(period)]
        steps.append({f"{node.cluster}/Node/{node.name}": _node(node, window) for node in present})
    return json.dumps({"code": 200, "data": steps}, separators=(",", ":"))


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
