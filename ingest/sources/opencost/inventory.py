"""What one hour of OpenCost's answers holds and lacks, for a connection test."""

import json

import pyarrow as pa

from ingest.remote.source import Check, HourRange
from ingest.sources.opencost.response import IDLE
from models.core.errors import Message, Setting
from models.core.names import counted
from models.core.settings import Settings
from models.core.settings.base import label_key


def allocation_checks(table: pa.Table, hour: HourRange, settings: Settings) -> list[Check]:
    rows = table.to_pylist()
    if not rows:
        wait = "A new OpenCost needs an hour; else check that it can reach its Prometheus."
        return [Check("missing", f"It answers, but has no rows for {hour}. {wait}")]
    containers = [row for row in rows if row["namespace"] != IDLE]
    with_gpus = [row for row in containers if row["gpu_hours"] > 0]
    clusters = ", ".join(sorted({row["cluster"] for row in rows}))
    cost = f"{sum(row['total_cost'] for row in rows):,.2f} {settings.currency}"
    checks = [
        Check("found", f"{counted(len(containers), 'container')} in {clusters}, costing {cost} for {hour}."),
        Check("found", "Idle cost.")
        if len(containers) < len(rows)
        else Check("missing", "No idle row, so unreserved capacity is not counted. Check its node prices."),
    ]
    if not with_gpus:
        return [*checks, Check("missing", "No container holds a GPU. OpenCost counts only nvidia.com/gpu.")]

    team_labels = [label_key(label) for label in settings.owners.team_labels]
    unowned = sum(
        row["namespace"] not in settings.owners.namespaces
        and not any(json.loads(row["labels"]).get(label) for label in team_labels)
        for row in with_gpus
    )
    return [
        *checks,
        Check("found", f"{counted(len(with_gpus), 'container')} with GPUs."),
        Check("found", "GPU activity.")
        if any(row["gpu_usage"] is not None for row in with_gpus)
        else Check("missing", "No GPU activity. Have OpenCost's Prometheus scrape dcgm-exporter."),
        Check(
            "missing",
            Message(
                f"No team on {counted(unowned, 'container')} with GPUs.",
                Setting("owners", "Label the pods, or set team_labels or namespaces <how>."),
            ),
        )
        if unowned
        else Check("found", "A team for every container with GPUs."),
    ]


def node_checks(table: pa.Table) -> list[Check]:
    nodes = table.to_pylist()
    if not nodes:
        return [Check("missing", "No nodes in /assets, so idle is not shown by node. Check OpenCost's log.")]
    with_gpus = [node for node in nodes if node["gpu_count"]]
    checks = [Check("found", f"{counted(len(nodes), 'node')}, {len(with_gpus):,} with GPUs.")]
    if models := sorted({node["gpu_model"] for node in with_gpus} - {None}):
        checks.append(Check("found", f"GPU models: {', '.join(models)}."))
    elif with_gpus:
        checks.append(Check("missing", "No GPU models. Let OpenCost see the label nvidia.com/gpu.product."))
    return checks
