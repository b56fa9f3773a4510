"""The planners that look for waste: holds, pre-warms and jobs, and the best of all planners."""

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
from app.exports.plain import iso
from models.core.errors import Refused

commands = typer.Typer()
LoadSeconds = Annotated[
    float | None,
    typer.Option(min=0, metavar="S", help="How long a load takes; else the median of the `load` holds."),
]


@commands.command()
def recommend(
    context: typer.Context,
    first: FirstDay = None,
    last: LastDay = None,
    clusters: Clusters = None,
    teams: Teams = None,
    services: Services = None,
    output: OutputFormat = Format.table,
) -> None:
    """The few changes worth the most, from the period's last 30 days. No money is counted twice."""
    from models.planning import recommendations as planner
    from models.planning.common import CASH_CAVEAT
    from models.planning.decisions import id_of

    filters = filters_of(first, last, clusters, teams, services)
    snapshot = snapshot_of(context)
    columns = ("action", "monthly_saving", "trade_off", "planner")
    found = planner.recommendations(snapshot, filters)
    rows = [{name: getattr(one, name) for name in columns} | {"id": id_of(one)} for one in found]
    show(rows, output, [*columns, "id"])
    if found:
        note(f"Savings are estimates. {CASH_CAVEAT} `goodspend plan accept ID` follows one up.")
    else:
        note(planner.NOTHING if planner.recent(snapshot, filters) else planner.TOO_THIN)
    for reason in planner.withheld(snapshot, filters):
        note(reason)


@commands.command("keep-alive")
def keep_alive(
    context: typer.Context,
    workload: Annotated[str, typer.Option(metavar="W", help="cluster/namespace/controller, or its last parts.")],
    timeouts: Annotated[
        str | None, typer.Option(metavar="T,T", help="Time-outs to try, in seconds; else 5 s to 4 h.")
    ] = None,
    load_seconds: LoadSeconds = None,
    max_cold_share: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="The latency target: the share of requests that may wait for a load."),
    ] = None,
    first: FirstDay = None,
    last: LastDay = None,
    output: OutputFormat = Format.table,
) -> None:
    """Replay a workload's real gaps under other keep-alive time-outs: a row a time-out."""
    from models.planning import keep_alive as planner

    try:
        tried = planner.TIMEOUTS if timeouts is None else [float(one) for one in timeouts.split(",")]
    except ValueError:
        raise typer.BadParameter("Give seconds with commas between, as in 30,300.", param_hint="--timeouts") from None
    filters, snapshot = filters_of(first, last), snapshot_of(context)
    history = planner.history_of(snapshot, filters, workload)
    load = history.load_seconds if load_seconds is None else load_seconds
    if load is None:
        raise Refused(f"{history.workload} has no `load` holds to measure a load by. Give --load-seconds.")
    target = snapshot.settings.planning.max_cold_share if max_cold_share is None else max_cold_share
    rows = planner.replay(history, tried, load, target)
    show(rows, output)
    today, currency = history.today, snapshot.settings.currency
    note(f"Billed for the same time: {today['gpu_hours']:,.2f} GPU-hours, {today['cost']:,.2f} {currency}.")
    note(f"{planner.advice(history, rows, target)}\n{planner.other_side(history, load)}")
    note("\n".join([*planner.doubts(history), *planner.ASSUMPTIONS]))


@commands.command()
def prewarm(
    context: typer.Context,
    worth: Annotated[
        float | None, typer.Option("--wait-worth", min=0, help="What an hour of a user's waiting is worth.")
    ] = None,
    load_seconds: LoadSeconds = None,
    first: FirstDay = None,
    last: LastDay = None,
    clusters: Clusters = None,
    teams: Teams = None,
    output: OutputFormat = Format.table,
) -> None:
    """Whether pre-warming is worth it: a row a requesting team."""
    from models.planning import prewarm as planner
    from models.reports.measured import why_not_measured

    filters, snapshot = filters_of(first, last, clusters, teams), snapshot_of(context)
    worth = snapshot.settings.planning.wait_worth_per_hour if worth is None else worth
    rows = planner.prewarm_worth(snapshot, filters, worth, load_seconds)
    show(rows, output, planner.COLUMNS)
    if missing := why_not_measured(snapshot, "prewarm holds"):
        note(f"Pre-warms are not measured. {missing}")
    elif rows:
        hint = ["Give --wait-worth for the break-even hit rate."] if worth is None else []
        note("\n".join([*hint, *planner.doubts(rows), *planner.ASSUMPTIONS]))


@commands.command()
def schedule(
    context: typer.Context,
    gpus: Annotated[
        float | None,
        typer.Option(metavar="N", help="Finish earliest on this many GPUs, instead of the lowest peak."),
    ] = None,
    time_limit: Annotated[float | None, typer.Option(metavar="S", help="Seconds to search for; else 4.")] = None,
    first: FirstDay = None,
    last: LastDay = None,
    teams: Teams = None,
    output: OutputFormat = Format.table,
) -> None:
    """Stagger the loaded jobs within their deadlines: a row a job, or a row a part of one that is split.

    --from and --to choose jobs by their earliest start.
    """
    from models.planning import schedule as planner

    filters = filters_of(first, last, teams=teams)
    jobs = planner.jobs(snapshot_of(context), filters)
    plan = planner.schedule(jobs, gpus, planner.TIME_LIMIT_S if time_limit is None else time_limit)
    is_split = len(plan.after.rows) > len(jobs)
    show(plan.after.rows, output, ["job_id", "start", "end", "gpus", *(["part"] * is_split), "deadline"])
    for name, table in (("Before", plan.before), ("After", plan.after)):
        note(f"{name}: peak {table.peak:g} GPUs, {table.gpu_hours:,.2f} GPU-hours, done {iso(table.finish)}.")
    note("\n".join([plan.verdict, *planner.ASSUMPTIONS]))
