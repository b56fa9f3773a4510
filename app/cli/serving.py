"""`goodspend report serving`."""

import typer

from app.cli.options import (
    Clusters,
    FirstDay,
    Format,
    LastDay,
    OutputFormat,
    Services,
    Teams,
    filters_of,
    snapshot_of,
)
from app.cli.output import note, show

report = typer.Typer()

_TABLE = ("working_cost_per_million_tokens", "busy_share", "busy_share_margin", "gpu_activity", "caveat")


@report.command("serving")
def report_serving(
    context: typer.Context,
    first: FirstDay = None,
    last: LastDay = None,
    clusters: Clusters = None,
    teams: Teams = None,
    services: Services = None,
    output: OutputFormat = Format.table,
) -> None:
    """Each serving workload's traffic, latency and cost per million tokens.

    The cost is the whole cost of the workload's pods, over the time in which its tokens are known.
    --team and --service choose workloads, and each is shown whole. CSV and JSON add more columns.
    """
    from models.reports.serving import COLUMNS, NOT_MEASURED, serving

    rows = serving(snapshot_of(context), filters_of(first, last, clusters, teams, services))
    show(rows, output, [*COLUMNS, *(name for name in _TABLE if any(row.get(name) for row in rows))])
    if output is not Format.table:
        return
    if not rows:
        note(NOT_MEASURED)
    for row in rows:
        edges = {"p95_ttft_ms": row["p95_ttft_ms_at_most"], "p95_queue_ms": row["p95_queue_ms_at_most"]}
        bounds = [f"{name} is at most {edge:,g}" for name, edge in edges.items() if edge]
        if bounds:
            note(f"{row['workload']}: estimated from the engine's buckets; {' and '.join(bounds)}.")
