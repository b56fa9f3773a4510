"""The planners that weigh a setup: its capacity, its alternatives and its throughput."""

from typing import Annotated, Literal

import typer

from app.cli.options import FirstDay, Format, LastDay, MadeAt, OutputFormat, Services, filters_of, in_utc, snapshot_of
from app.cli.output import note, show
from app.exports.plain import with_last
from models.core.errors import Refused
from models.core.rows import columns_of

commands = typer.Typer()
Workload = Annotated[str | None, typer.Option(metavar="W", help="Only this workload.")]


@commands.command()
def capacity(
    context: typer.Context,
    workload: Workload = None,
    ttft_ms: Annotated[float | None, typer.Option(min=0, help="The first-token target; else the service's.")] = None,
    tpot_ms: Annotated[float | None, typer.Option(min=0, help="The per-token target; else the service's.")] = None,
    min_pass_rate: Annotated[
        float | None, typer.Option(min=0, max=1, help="The quality target; else the service's.")
    ] = None,
    burst: Annotated[float | None, typer.Option(min=0, help="Room above the peak: 0.2 is 20%.")] = None,
    spares: Annotated[int | None, typer.Option(min=0, help="How many replicas may fail.")] = None,
    runs: Annotated[bool, typer.Option("--runs", help="List each tested rate, and why it fails.")] = False,
    first: FirstDay = None,
    last: LastDay = None,
    output: OutputFormat = Format.table,
) -> None:
    """The observed peak against load-tested capacity: a row a workload and tested setup."""
    from models.planning import capacity as planner

    filters = filters_of(first, last)
    targets = {"ttft_ms": ttft_ms, "tpot_ms": tpot_ms, "min_pass_rate": min_pass_rate}
    found = planner.sizings(snapshot_of(context), filters, workload, targets, burst, spares)
    if runs:
        columns = (
            "workload",
            "model",
            "request_rate",
            "throughput",
            "ttft_ms",
            "tpot_ms",
            "pass_rate",
            "faults",
        )
        show([run for sizing in found for run in sizing.runs], output, columns)
    else:
        show([sizing.row for sizing in found], output, planner.COLUMNS)
    for sizing in found:
        for doubt in (*sizing.blockers, *sizing.doubts):
            note(f"{sizing.name}: {doubt}")
    note("\n".join(planner.ASSUMPTIONS) if found else planner.NO_TESTS)


@commands.command()
def compare(
    context: typer.Context,
    service: Annotated[str, typer.Argument(metavar="SERVICE", help="A service with outcomes.")],
    other: Annotated[
        str | None, typer.Argument(metavar="[OTHER]", help="Another; without it, SERVICE across a change.")
    ] = None,
    at: MadeAt = None,
    days: Annotated[int, typer.Option(min=1, max=366, help="Days each side of the change.")] = 7,
    basis: Annotated[
        Literal["loaded", "direct", "working", "invoiced"], typer.Option(help="Which costs count.")
    ] = "loaded",
    first: FirstDay = None,
    last: LastDay = None,
    output: OutputFormat = Format.table,
) -> None:
    """Two services, or one before and after a change (the latest logged, or --at): a row a side."""
    from models.planning import compare as planner

    if at if other else first or last:
        raise typer.BadParameter("Use --from and --to with two services, and --at and --days with one.")
    filters, snapshot = filters_of(first, last), snapshot_of(context)
    if other:
        result = planner.between_services(snapshot, filters, service, other, basis)
    else:
        result = planner.across_change(snapshot, service, in_utc(at, snapshot.settings.zone), days, basis)
    show(with_last(result.rows, "caveat"), output, planner.COLUMNS)
    note("\n".join([result.verdict, *result.warnings, *planner.ASSUMPTIONS]))


@commands.command()
def changes(
    context: typer.Context,
    first: FirstDay = None,
    last: LastDay = None,
    services: Services = None,
    output: OutputFormat = Format.table,
) -> None:
    """The log of configuration changes, oldest first. `goodspend load changes FILE` adds to it."""
    from models.planning import changes as log

    filters = filters_of(first, last, services=services)
    show(log.changes(snapshot_of(context), filters), output, columns_of(log.Change))


@commands.command()
def throughput(
    context: typer.Context,
    gain: Annotated[float, typer.Option(metavar="PERCENT", help="More work from the same hardware.")] = 0,
    target: Annotated[
        float | None,
        typer.Option("--target-utilization", metavar="PERCENT", help="The utilization to reach."),
    ] = None,
    utilization: Annotated[
        float | None, typer.Option(metavar="PERCENT", help="Today's utilization; else the measured one.")
    ] = None,
    workload: Workload = None,
    first: FirstDay = None,
    last: LastDay = None,
    output: OutputFormat = Format.table,
) -> None:
    """What a throughput gain or higher utilization does to the cost of tokens and outcomes."""
    from models.planning import throughput as planner

    if target is None and (utilization is not None or not gain):
        raise typer.BadParameter("Give --gain, or --target-utilization, or both.")
    filters, snapshot = filters_of(first, last), snapshot_of(context)
    shares = (None if percent is None else percent / 100 for percent in (utilization, target))
    rows = planner.gains(snapshot, filters, workload, gain / 100, *shares)
    show(rows, output)
    note("\n".join(planner.GAIN_ASSUMPTIONS) if rows[0]["workload"] else f"No tokens were counted. {planner.NO_TOKENS}")


@commands.command("self-host")
def self_host(
    context: typer.Context,
    input_price: Annotated[
        float | None, typer.Option(min=0, help="The API's price for a million input tokens.")
    ] = None,
    output_price: Annotated[float | None, typer.Option(min=0, help="The same for output tokens.")] = None,
    workload: Workload = None,
    first: FirstDay = None,
    last: LastDay = None,
    output: OutputFormat = Format.table,
) -> None:
    """The monthly volume at which self-hosting breaks even with a hosted API: a row a workload and API.

    Without prices, it takes the saved ones and each API that the ledger has calls to.
    """
    from models.planning import self_hosting as planner
    from models.planning.throughput import NO_TOKENS

    if (input_price is None) != (output_price is None):
        raise typer.BadParameter("Give both --input-price and --output-price.")
    filters, snapshot = filters_of(first, last), snapshot_of(context)
    prices = planner.saved_prices(snapshot)
    if input_price is not None and output_price is not None:
        prices = {"given": (input_price, output_price)}
    if not prices and not planner.hosted_models(snapshot, filters):
        raise Refused(
            "No hosted prices. Give --input-price and --output-price, set [planning.hosted.NAME], "
            "or load calls to a hosted API."
        )
    rows = planner.self_hosting(snapshot, filters, prices, workload, measured=input_price is None)
    show(with_last(rows, "compared_by", "monthly_idle_cost", "monthly_warm_hold_cost"), output, planner.COLUMNS)
    notes = [f"{row['workload']} against {row['hosted']}: {row['note']}" for row in rows if row["note"]]
    note("\n".join([*notes, *planner.ASSUMPTIONS]) if rows else f"No tokens were counted. {NO_TOKENS}")
