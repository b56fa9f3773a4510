"""The planners that look for waste, their best recommendations, and what the accepted ones saved."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, Literal

from app.exports.plain import iso
from app.reports.costs import not_measured
from app.reports.declaration import Analysis, Result, report
from app.reports.parameters import Param, Period
from models.core.days import now
from models.core.errors import Command, Flag, InvalidParameter, Message, Refused
from models.core.filters import Filters

if TYPE_CHECKING:
    from models.planning.candidates import Recommendation
    from models.planning.schedule import Schedule
    from models.published.snapshot import Snapshot

LoadSeconds = Annotated[float | None, Param("Model load time. Default: the measured median.", "S", min=0)]


def _parse_seconds(text: str) -> list[float]:
    try:
        return [float(one) for one in text.split(",")]
    except ValueError:
        raise ValueError("Give comma-separated seconds, as in 30,300.") from None


@report("plan recommend", "/recommendations", admin_only=True)
def recommendations(snapshot: "Snapshot", filters: Filters) -> Analysis[list["Recommendation"]]:
    """List the largest savings.

    They come from the period's last 30 days, and no money is counted twice.
    """
    from models.planning import recommendations as planner
    from models.planning.common import CASH_CAVEAT
    from models.planning.decisions import id_of

    columns, found = ("action", "monthly_saving", "trade_off", "planner"), planner.recommendations(snapshot, filters)
    rows = [{name: getattr(one, name) for name in columns} | {"id": id_of(one)} for one in found]
    note: str = Message("Savings are estimates.", CASH_CAVEAT, Command("plan accept ID", "Accept one <how>."))
    if not rows:
        note = planner.NOTHING if planner.recent(snapshot, filters) else planner.TOO_FEW_DAYS
    notes = [note, *planner.withheld(snapshot, filters), *planner.load_tests_to_run(snapshot, filters)]
    return Analysis(rows, [*columns, "id"], notes, full=found)


@report("plan savings", "/savings", admin_only=True)
def savings(snapshot: "Snapshot", filters: Annotated[Filters, "last", "clusters", "teams", "services"]) -> Result[Any]:
    """Compare estimated and realised monthly savings."""
    from models.planning import savings as planner

    rows, notes, currency = planner.savings(snapshot, filters), [], snapshot.settings.currency
    for row in rows:
        if text := " ".join(filter(None, [row["caveat"], row["reason"] and f"{row['decided_by']}: {row['reason']}"])):
            notes.append(f"{row['id']}: {text}")
    total = planner.total_in_words(snapshot, filters, lambda amount: f"{amount:,.2f} {currency}")
    hidden = planner.hidden(snapshot, filters)
    notes += [total, planner.METHOD, hidden] if rows else [hidden or planner.NOTHING]
    return Result(rows, planner.COLUMNS, notes)


@report("plan unused")
def unused(snapshot: "Snapshot", filters: Annotated[Filters, "last", "clusters", "teams", "services"]) -> Result[Any]:
    """List workloads that did nothing for a week."""
    from models.planning import unused as planner
    from models.planning.common import CASH_CAVEAT
    from models.reports.periods import billed_days

    week = replace(filters, last_day=filters.last_day or max(billed_days(snapshot), default=None))
    signs = {True: "It served nothing.", False: "Its GPUs read 0%."}
    rows = [
        {**row, "sign": row["doubt"] or signs[row["stood_by"]]} | ({"monthly_saving": None} if row["doubt"] else {})
        for row in sorted(planner.unused(snapshot, week), key=lambda row: bool(row["doubt"]))
    ]
    return Result(rows, ("workload", "sign", "gpus", "cost", "monthly_saving"), [CASH_CAVEAT])


@report("plan keep-alive")
def keep_alive(
    snapshot: "Snapshot",
    filters: Period,
    workload: Annotated[str, Param("cluster/namespace/controller, or its last parts.", "W")],
    timeouts: Annotated[
        Sequence[float] | None, Param("Time-outs in seconds. Default: 5 s to 4 h.", "T,T", parse=_parse_seconds)
    ] = None,
    load_seconds: LoadSeconds = None,
    max_cold_share: Annotated[float | None, Param("The share of requests that may wait.", min=0, max=1)] = None,
) -> Result[Any]:
    """Replay a workload's traffic under other time-outs."""
    from models.planning import keep_alive as planner

    history = planner.history_of(snapshot, filters, workload)
    if (load := history.default_load_seconds if load_seconds is None else load_seconds) is None:
        cause = f"{history.workload} has no `load` holds, so its load time is unknown."
        raise Refused(cause, Flag("load-seconds", "Give the load time <how>."))
    target = snapshot.settings.planning.max_cold_share if max_cold_share is None else max_cold_share
    rows, today = planner.replay(history, timeouts or history.timeouts, load, target), history.today
    billed = f"{today['gpu_hours']:,.2f} GPU-hours, {today['cost']:,.2f} {snapshot.settings.currency}"
    advice = [planner.advice(history, rows, target), planner.release_trade_off(history, load), *planner.doubts(history)]
    assumed = [*planner.basis(history, load), *planner.ASSUMPTIONS]
    return Result(rows, notes=[f"Billed for the same time: {billed}.", *advice, *assumed])


@report("plan prewarm")
def prewarm_worth(
    snapshot: "Snapshot",
    filters: Annotated[Filters, "first", "last", "clusters", "teams"],
    wait_worth: Annotated[float | None, Param("The cost of an hour's user waiting.", min=0)] = None,
    load_seconds: LoadSeconds = None,
) -> Result[Any]:
    """Estimate whether each team's pre-warms pay off."""
    from models.planning import prewarm as planner

    worth = snapshot.settings.planning.wait_worth_per_hour if wait_worth is None else wait_worth
    rows = planner.prewarm_worth(snapshot, filters, worth, load_seconds)
    if not (notes := not_measured(snapshot, "prewarm holds", "Pre-warms are")) and rows:
        hint = Flag("wait-worth", "For the break-even hit rate, give the cost of an hour's waiting <how>.")
        notes = [Message(hint) if worth is None else "", *planner.doubts(rows), *planner.ASSUMPTIONS]
    return Result(rows, planner.COLUMNS, notes)


@report("plan schedule", needs_prices=False)
def schedule(
    snapshot: "Snapshot",
    filters: Annotated[Filters, "first", "last", "teams"],
    gpus: Annotated[float | None, Param("Find the earliest finish on N GPUs.", "N")] = None,
    time_limit: Annotated[float | None, Param("Seconds to search. Default: 4.", "S")] = None,
    jobs: Annotated[Literal["coming", "past"] | None, Param("Only jobs that can still start, or the rest.")] = None,
    quick: Annotated[bool, Param("Skip the solver, as recommendations do.")] = False,
) -> Analysis["Schedule"]:
    """Stagger jobs within their deadlines.

    The period selects jobs by their earliest start.
    """
    from models.planning import schedule as planner

    if quick and gpus is not None:
        raise InvalidParameter("quick", "it cannot go with --gpus.")
    coming, past = planner.coming_and_past(snapshot, filters, now())
    chosen = {"coming": coming, "past": past, None: planner.jobs(snapshot, filters)}[jobs]
    plan = planner.cached_schedule(snapshot, chosen, gpus, time_limit, quick=quick)
    columns = ["job_id", "start", "end", "gpus", *(["part"] if len(plan.after.rows) > len(chosen) else []), "deadline"]
    notes = [
        f"{name}: peak {table.peak:g} GPUs, {table.gpu_hours:,.2f} GPU-hours, done {iso(table.finish)}."
        for name, table in (("Before", plan.before), ("After", plan.after))
    ]
    return Analysis(plan.after.rows, columns, [*notes, plan.verdict, *planner.ASSUMPTIONS], full=plan)
