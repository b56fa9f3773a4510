"""The planners that evaluate a setup: its capacity, its alternatives and its throughput."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any

from app.reports.declaration import Analysis, Result, report
from app.reports.parameters import MADE_AT, Basis, Param, Period, in_utc
from models.core.errors import Flag, InvalidParameter, Message, Refused, Setting
from models.core.filters import Filters
from models.core.rows import columns_of

if TYPE_CHECKING:
    from models.planning.capacity.history import Estimate
    from models.planning.capacity.one_setup import Sizing
    from models.planning.compare.verdict import Comparison
    from models.planning.self_hosting import Hosting
    from models.published.snapshot import Snapshot

Workload = Annotated[str | None, Param("Only this workload.", "W")]
_RUN = ("workload", "model", "request_rate", "throughput", "ttft_ms", "tpot_ms", "pass_rate", "faults")
_OTHER = Param("A second service. Omit it to compare before and after a change.", "OTHER", positional=True)


@report("plan capacity")
def capacity(
    snapshot: "Snapshot",
    filters: Period,
    workload: Workload = None,
    ttft_ms: Annotated[float | None, Param("Override the service's target.", min=0)] = None,
    tpot_ms: Annotated[float | None, Param("Override the service's target.", min=0)] = None,
    min_pass_rate: Annotated[float | None, Param("Override the service's target.", min=0, max=1)] = None,
    burst: Annotated[float | None, Param("Headroom above the peak: 0.2 is 20%.", min=0)] = None,
    spares: Annotated[int | None, Param("How many replicas may fail.", min=0)] = None,
    runs: Annotated[bool, Param("List the test runs.")] = False,
) -> Analysis[tuple[list["Sizing"], list["Estimate"]]]:
    """Compare peak traffic with tested capacity."""
    from models.planning import capacity as planner
    from models.planning.capacity.history import untested

    targets = {"ttft_ms": ttft_ms, "tpot_ms": tpot_ms, "min_pass_rate": min_pass_rate}
    found = planner.sizings(snapshot, filters, workload, targets, burst, spares)
    proofs = untested(snapshot, filters, workload, burst, spares)
    notes = [f"{sizing.name}: {doubt}" for sizing in found for doubt in (*sizing.blockers, *sizing.doubts)]
    notes += [f"{row['workload']}: {row['verdict']}" for row in proofs]
    notes += planner.ASSUMPTIONS if found else [planner.NO_TESTS]
    rows = [run for sizing in found for run in sizing.runs] if runs else [sizing.row for sizing in found]
    return Analysis(rows, _RUN if runs else planner.COLUMNS, notes, full=(found, proofs))


@report("plan compare", "/compare/{service}", admin_only=True)
def compare(
    snapshot: "Snapshot",
    filters: Period,
    service: Annotated[str, Param("A service with outcomes.", "SERVICE", positional=True)],
    other: Annotated[str | None, _OTHER] = None,
    at: Annotated[datetime | None, MADE_AT] = None,
    days: Annotated[int, Param("Days each side of the change.", min=1, max=366)] = 7,
    basis: Basis = "loaded",
) -> Analysis["Comparison"]:
    """Compare two services, or one across a change.

    It compares cost per verified outcome, by default around the latest logged change.
    """
    from models.planning import compare as planner

    if at if other else filters.first_day or filters.last_day:
        raise InvalidParameter("at", "one service is compared around a time, and two over a period.")
    if other:
        found = planner.between_services(snapshot, filters, service, other, basis)
    else:
        found = planner.across_change(snapshot, service, in_utc(at, snapshot.settings.zone), days, basis)
    return Analysis(found.rows, planner.COLUMNS, [found.verdict, *found.warnings, *planner.ASSUMPTIONS], full=found)


@report("plan changes", "/changes", needs_prices=False)
def changes(snapshot: "Snapshot", filters: Annotated[Filters, "first", "last", "services"]) -> Result[Any]:
    """List logged configuration changes.

    Add to the log with `goodspend load changes`.
    """
    from models.reports.changes import Change, changes

    return Result(changes(snapshot, filters), columns_of(Change))


@report("plan throughput")
def throughput(
    snapshot: "Snapshot",
    filters: Period,
    gain: Annotated[float | None, Param("The throughput gain.", "PERCENT")] = None,
    target_utilization: Annotated[float | None, Param("The utilization to reach.", "PERCENT")] = None,
    utilization: Annotated[float | None, Param("Override the measured utilization.", "PERCENT")] = None,
    workload: Workload = None,
) -> Result[Any]:
    """Estimate unit costs at higher throughput or utilization."""
    from models.planning.throughput import GAIN_ASSUMPTIONS, NO_TOKENS, gains

    if target_utilization is None and (utilization is not None or gain is None):
        raise InvalidParameter("gain", "give a gain, a target utilization, or both.")
    shares = (None if percent is None else percent / 100 for percent in (utilization, target_utilization))
    rows = gains(snapshot, filters, workload, (gain or 0) / 100, *shares)
    return Result(
        rows, notes=GAIN_ASSUMPTIONS if rows[0]["workload"] else [Message("No tokens were counted.", NO_TOKENS)]
    )


@report("plan self-host")
def self_host(
    snapshot: "Snapshot",
    filters: Period,
    input_price: Annotated[float | None, Param("The API's price per million tokens.", min=0)] = None,
    output_price: Annotated[float | None, Param("The API's price per million tokens.", min=0)] = None,
    workload: Workload = None,
) -> Result["Hosting"]:
    """Find where self-hosting breaks even with an API.

    Without prices, it uses those in the settings and each API in the ledger.
    """
    from models.planning import self_hosting as planner
    from models.planning.throughput import NO_TOKENS

    prices = planner.saved_prices(snapshot)
    if input_price is not None and output_price is not None:
        prices = {"given": (input_price, output_price)}
    elif (input_price, output_price) != (None, None):
        raise InvalidParameter(None, "give both an input price and an output price.")
    if not prices and not planner.hosted_models(snapshot, filters):
        fix = Setting("planning.hosted.NAME", "Set them <how>, or load calls to a hosted API.")
        raise Refused("No hosted prices.", fix, Flag("input-price and --output-price", "Or give both <how>."))
    rows = planner.self_hosting(snapshot, filters, prices, workload, measured=input_price is None)
    notes = [f"{row['workload']} against {row['hosted']}: {row['note']}" for row in rows if row["note"]]
    notes += planner.ASSUMPTIONS if rows else [Message("No tokens were counted.", NO_TOKENS)]
    return Result(rows, planner.COLUMNS, notes)
