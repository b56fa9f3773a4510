"""`goodspend report outcomes` and `tasks`."""

from enum import StrEnum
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
from models.core.rows import columns_of

report = typer.Typer()

_MAIN = (
    *("tasks", "verified", "late", "failed", "pending", "cost", "cost_per_verified"),
    *("cost_per_1000_verified", "pass_rate", "on_time_rate", "meets_requirement"),
)
_IF_ANY = ("cost_divided_by", "is_extrapolated", "review_cost", "tasks_left_out", "cost_left_out", "caveat")


class Basis(StrEnum):
    loaded = "loaded"
    direct = "direct"
    working = "working"
    invoiced = "invoiced"


class Grouping(StrEnum):
    day = "day"
    week = "week"
    task_type = "task_type"


@report.command("outcomes")
def report_outcomes(
    context: typer.Context,
    basis: Annotated[
        Basis,
        typer.Option(help="Which cost: every line, all but idle and overhead, only working, or as invoiced."),
    ] = Basis.loaded,
    by: Annotated[Grouping | None, typer.Option(help="A row a service and this. Weeks begin on Monday.")] = None,
    first: FirstDay = None,
    last: LastDay = None,
    clusters: Clusters = None,
    teams: Teams = None,
    services: Services = None,
    output: OutputFormat = Format.table,
) -> None:
    """Each service's cost per verified outcome, and its quality against its requirement.

    CSV and JSON add intervals and bounds. Outcomes have no team or cluster, so --team and --cluster choose
    services, and each is shown whole.
    """
    from models.reports.outcomes import NO_OUTCOMES, columns, outcomes
    from models.reports.outcomes.tally import caveats

    filters = filters_of(first, last, clusters, teams, services)
    grouping = by.value if by else None
    rows = outcomes(snapshot_of(context), filters, basis.value, grouping)
    if output is not Format.table:
        show(rows, output, columns(grouping))
        return
    extra = [column for column in _IF_ANY if any(row.get(column) for row in rows)]
    show(rows, output, ["service", *([grouping] if grouping else []), *_MAIN, *extra])
    if not rows:
        note(NO_OUTCOMES)
    said = (
        f"{row['service']}: {text}"
        for row in rows
        for text in caveats(row, basis.value)
        if text != row["caveat"] and (not by or text == row["why"])
    )
    for line in dict.fromkeys(said):
        note(line)
    if rows and (teams or clusters):
        note("Outcomes have no team or cluster, so each service is shown whole.")


@report.command("tasks")
def report_tasks(
    context: typer.Context,
    dearest: Annotated[
        int | None, typer.Option(min=1, max=1_000_000, metavar="N", help="List the N dearest tasks instead.")
    ] = None,
    first: FirstDay = None,
    last: LastDay = None,
    clusters: Clusters = None,
    teams: Teams = None,
    services: Services = None,
    output: OutputFormat = Format.table,
) -> None:
    """The working cost of a task, and the spend on retries, failures and work never graded.

    Needs requests that carry the outcomes' task_id.
    """
    from models.reports.outcomes.tasks import NOT_TRACED, Task, TaskCosts, dearest_tasks, task_costs

    filters = filters_of(first, last, clusters, teams, services)
    snapshot = snapshot_of(context)
    rows = dearest_tasks(snapshot, filters, dearest) if dearest else task_costs(snapshot, filters)
    show(rows, output, columns_of(Task if dearest else TaskCosts))
    if not rows:
        note(NOT_TRACED)
