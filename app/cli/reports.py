"""`goodspend report ledger`, `warm-hold` and `prewarms`."""

from typing import Annotated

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
commands = typer.Typer()


@report.command("ledger")
def report_ledger(
    context: typer.Context,
    by: Annotated[
        list[str] | None,
        typer.Option(
            metavar="A,B",
            help="Any of day, hour, cluster, node, gpu_model, namespace, workload, pod, owner, team, department, "
            "service, family, state, evidence, rule and label:NAME; family,state by default.",
        ),
    ] = None,
    first: FirstDay = None,
    last: LastDay = None,
    clusters: Clusters = None,
    teams: Teams = None,
    services: Services = None,
    output: OutputFormat = Format.table,
) -> None:
    """Cost and GPU-hours, summed by any columns of the ledger. Every grouping adds up to the bill."""
    from models.reports.ledger import GROUPS, LABEL, MEASURES, ledger

    words = (word.partition(":") for word in ",".join(by or ["family,state"]).replace(",", " ").split())
    groups = list(dict.fromkeys(group.lower() + colon + label for group, colon, label in words))
    if not groups or not all(group in GROUPS or group.startswith(LABEL) for group in groups):
        choices = ", ".join((*GROUPS, "label:NAME"))
        raise typer.BadParameter(f"{','.join(by or [])!r}: choose from {choices}.", param_hint="--by")
    filters = filters_of(first, last, clusters, teams, services)
    show(ledger(snapshot_of(context), filters, groups), output, (*groups, *MEASURES))


@report.command("warm-hold")
def report_warm_hold(
    context: typer.Context,
    first: FirstDay = None,
    last: LastDay = None,
    clusters: Clusters = None,
    teams: Teams = None,
    services: Services = None,
    output: OutputFormat = Format.table,
) -> None:
    """What each workload cost while loaded with nothing to do, in all and for one GPU an hour."""
    from models.reports.measured import why_not_measured
    from models.reports.warm_hold import COLUMNS, warm_hold

    filters = filters_of(first, last, clusters, teams, services)
    snapshot = snapshot_of(context)
    show(warm_hold(snapshot, filters), output, COLUMNS)
    if output is Format.table and (advice := why_not_measured(snapshot, "session holds")):
        note(f"Session utilization is not measured. {advice}")


@report.command("prewarms")
def report_prewarms(
    context: typer.Context,
    first: FirstDay = None,
    last: LastDay = None,
    clusters: Clusters = None,
    teams: Teams = None,
    services: Services = None,
    output: OutputFormat = Format.table,
) -> None:
    """Each requesting team's pre-warms: how many were used, and what the wrong ones cost."""
    from models.reports.measured import why_not_measured
    from models.reports.prewarms import COLUMNS, prewarms

    filters = filters_of(first, last, clusters, teams, services)
    snapshot = snapshot_of(context)
    show(prewarms(snapshot, filters), output, COLUMNS)
    if advice := why_not_measured(snapshot, "prewarm holds"):
        note(f"Pre-warms are not measured. {advice}")
