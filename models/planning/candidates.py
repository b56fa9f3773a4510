"""What each planner would recommend, where its data is good enough."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from models.core import days
from models.core.arithmetic import ratio
from models.core.errors import Refused
from models.core.filters import EVERYTHING, Filters
from models.core.names import counted
from models.planning import capacity, keep_alive, prewarm, schedule, unused
from models.planning.capacity.history import untested
from models.planning.capacity.one_setup import MIN_DAYS
from models.planning.common import MONTH_HOURS, Claims, Workload, duration
from models.planning.compare import monthly_saving_of_move, sides_of, sides_of_move
from models.planning.compare.verdict import OTHER_MIX, Side, compare, is_comparable, mix_distance
from models.published.snapshot import Snapshot
from models.reports.caveats import usage_caveats

_POOR_HIT_RATE = 0.25
"""With no worth set for waiting, only a requester under this is told to stop."""


@dataclass(frozen=True)
class Recommendation:
    action: str
    monthly_saving: float
    """An estimate. Negative where the change costs money."""
    trade_off: str
    planner: str
    claims: Claims
    evidence: dict[str, str] = field(default_factory=dict)
    """What to choose in the planner."""
    doubt: tuple[str, str] | None = None
    """A workload or service, and why the evidence does not bear it out. One with a doubt is never advised."""
    filters: Filters = EVERYTHING
    """The planner gives the same saving under these."""


@dataclass(frozen=True)
class Scope:
    snapshot: Snapshot
    filters: Filters
    workloads: dict[str, Workload]
    months: dict[str, float]

    def monthly(self, amount: float, workload: str) -> float:
        return amount / self.months[self.workloads[workload]["cluster"]]


def candidates(scope: Scope) -> list[Recommendation]:
    planners = (_resize, _resize_by_history, _shorten_holds, _stop_prewarms, _change_model, _delay_jobs)
    found = (one for planner in planners for one in planner(scope))
    return [
        *_stop_unused(scope),
        *_release_quota(scope),
        *(_against_evidence(one, scope.snapshot, scope.filters) for one in found),
    ]


def _against_evidence(advice: Recommendation, snapshot: Snapshot, period: Filters) -> Recommendation:
    """A cut is in doubt if any workload that it draws on may be busier than it looks."""
    doubts = usage_caveats(snapshot, period, sorted({workload for workload, _ in advice.claims}))
    reasons = [(_short(workload), doubt) for workload, doubt in doubts.items() if doubt]
    return replace(advice, doubt=reasons[0]) if reasons and advice.monthly_saving > 0 else advice


def _whole(*names: str) -> Claims:
    return frozenset((name, None) for name in names)


def _short(workload: str) -> str:
    return workload.rsplit("/", 1)[-1]


def _stop_unused(scope: Scope) -> Iterator[Recommendation]:
    for row in unused.unused(scope.snapshot, scope.filters):
        if known := scope.workloads.get(name := row["workload"]):
            if row["stood_by"]:
                action = f"Switch off {_short(name)}, which served nothing for {unused.DAYS} days"
            else:
                gpus = counted(round(row["gpus"], 1), "GPU")
                action = f"Release {_short(name)}, which held {gpus} at 0% for {unused.DAYS} days"
            yield Recommendation(
                action,
                row["monthly_saving"],
                "Whoever needs it again must wait for it to be started"
                + ("." if row["stood_by"] else ", and loses what it held only in memory."),
                "unused",
                _whole(name),
                doubt=(_short(name), row["doubt"]) if row["doubt"] else None,
                filters=replace(unused.last_days(scope.filters), teams=(), services=tuple(known["services"])),
            )


def _release_quota(scope: Scope) -> Iterator[Recommendation]:
    for row in unused.unused_quota(scope.snapshot, scope.filters):
        where = f" in {row['scope']}" if row["scope"] else ""
        yield Recommendation(
            f"Release {row['spare']} of {row['team']}'s {row['reserved']:g} reserved GPUs{where}, "
            f"unused for {unused.QUOTA_DAYS} days",
            row["hourly_cost"] * MONTH_HOURS,
            "The team loses its claim on them. Their cost is shared as idle until the nodes go or others use them.",
            "reservation",
            frozenset({("__idle__", row["team"])}),
            filters=replace(scope.filters, teams=(row["team"],)),
        )


def _resize(scope: Scope) -> Iterator[Recommendation]:
    usable = [one for one in capacity.sizings(scope.snapshot, scope.filters) if one.row["replicas_needed"]]
    for name, setups in groupby(usable, lambda one: one.row["workload"]):
        # Nothing says which of several tested setups is running, so all of them must agree.
        tested = [one for one in setups if len(one.days) >= MIN_DAYS]
        savings = [one.row["monthly_saving"] or 0 for one in tested]
        if not name or name not in scope.workloads or not tested or min(savings) * max(savings) <= 0:
            continue
        least = min(tested, key=lambda one: abs(one.row["monthly_saving"] or 0))
        row, evidence = least.row, {"workload": name, f"setup:{name}": least.setup}
        now, needed, queues = row["replicas"] or 0, row["replicas_needed"] or 0, row["persistent_queues"]
        if needed > now:
            action = f"Add GPUs to {_short(name)}: {now} → {needed} replicas"
            effect = f"Its peak takes {1 - (row['headroom'] or 0):.0%} of tested capacity, before bursts and failures"
            effect += f"; {counted(queues, 'queue')} persisted." if queues else "."
        elif not queues:
            action = f"Resize {_short(name)}: {now} → {needed} replicas"
            used = ratio(row["peak_rate"], needed * (row["sustainable_rate"] or 0))
            effect = f"Latency stays within its targets: the peak would use {used:.0%} of tested capacity."
        else:
            continue
        saving = row["monthly_saving"] or 0
        yield Recommendation(action, saving, effect, "capacity", _whole(name), evidence, filters=scope.filters)


def _resize_by_history(scope: Scope) -> Iterator[Recommendation]:
    for row in untested(scope.snapshot, scope.filters):
        if (name := row["workload"]) in scope.workloads and (saving := row["monthly_saving"]):
            action = f"Resize {_short(name)}: {row['replicas']} → {row['replicas_needed']} replicas"
            yield Recommendation(action, saving, row["verdict"], "capacity", _whole(name), filters=scope.filters)


def _shorten_holds(scope: Scope) -> Iterator[Recommendation]:
    target = scope.snapshot.settings.planning.max_cold_share
    for history in keep_alive.histories(scope.snapshot, scope.filters, [*scope.workloads], keep_alive.TIMEOUTS):
        name, load = history.workload, history.default_load_seconds
        if load is None or history.is_thin:
            continue
        if best := keep_alive.cheapest(keep_alive.replay(history, history.timeouts, load, target)):
            effect = "start a load" if history.assumes(load) else f"wait up to {duration(load)} for a load"
            waits = f"{best['cold_share'] * 100:.2g}% of requests would {effect}."
            yield Recommendation(
                f"Release {_short(name)} after {duration(best['timeout_s'])} without a request",
                scope.monthly(best["saving"], name),
                " ".join([waits, *keep_alive.basis(history, load)]),
                "keep_alive",
                _whole(name),
                {"workload": name},
                filters=scope.filters,
            )


def _stop_prewarms(scope: Scope) -> Iterator[Recommendation]:
    worth = scope.snapshot.settings.planning.wait_worth_per_hour
    for row in prewarm.prewarm_worth(scope.snapshot, scope.filters, worth):
        names, avoided = row["workloads"], row["wait_avoided_s"]
        # A hit's load is paid for either way, so stopping saves only the misses.
        lost = row["worth_of_wait_avoided"]
        is_poor = row["hit_rate"] < _POOR_HIT_RATE if lost is None else row["miss_cost"] > lost
        if row["is_thin"] or not is_poor or not scope.workloads.keys() & names:
            continue
        own = replace(scope.filters, teams=(row["team"],))
        months = prewarm.months_billed(scope.snapshot, own, row)
        wait = f"{duration(avoided / row['hits'])} " if avoided else ""
        yield Recommendation(
            f"Stop {row['team']}'s pre-warms, of which {row['hit_rate']:.0%} are used",
            row["miss_cost"] / months,
            f"{counted(round(row['hits'] / months), 'request')} a month would wait {wait}for a load.",
            "prewarm",
            frozenset((name, row["team"]) for name in names),
            filters=own,
        )


def _change_model(scope: Scope) -> Iterator[Recommendation]:
    snapshot, settings = scope.snapshot, scope.snapshot.settings
    period = Filters(scope.filters.first_day, scope.filters.last_day)
    for group in filter(None, settings.planning.alternatives):
        sides = sides_of(snapshot, replace(period, services=tuple(group)), "direct")
        moves = (sides_of_move(snapshot, period, old, new) for old in sides for new in sides if _can_replace(new, old))
        for old, new, basis in moves:
            used = [name for name, row in scope.workloads.items() if old.name in row["services"]]
            relied_on = [name for name, row in scope.workloads.items() if new.name in row["services"]]
            was, now = old.figures, new.figures
            if used and _can_replace(new, old):
                yield Recommendation(
                    f"Move {old.name}'s tasks to {new.name}",
                    monthly_saving_of_move(snapshot, period, was, now) or 0,
                    f"The pass rate goes from {was['pass_rate']:.1%} to {now['pass_rate']:.1%}, which meets "
                    "the requirement.",
                    "compare",
                    _whole(*used, *relied_on),
                    {"compare": "Two services", "first": old.name, "second": new.name, "basis": basis},
                    next(((one.name, caveat) for one in (new, old) if (caveat := one.figures["caveat"])), None),
                    filters=period,
                )


def _can_replace(new: Side, old: Side) -> bool:
    """Clearly cheaper, review included, on the same mix of tasks, and good enough by both requirements."""
    was, now = old.figures, new.figures
    if not (now["meets_requirement"] and now["cost_per_verified"] and was["cost_per_verified"]):
        return False
    saving = was["cost_per_verified"] - now["cost_per_verified"]
    more_review = (now["review_cost_per_verified"] or 0) - (was["review_cost_per_verified"] or 0)
    return bool(
        saving > max(more_review, 0)
        and None not in (was["pass_rate"], now["pass_rate"])
        and (now["pass_rate"] or 0) >= (was["min_pass_rate"] or 0)
        and (now["on_time_rate"] or 0) >= (was["min_on_time_rate"] or 0)
        and mix_distance(old, new) <= OTHER_MIX
        and is_comparable(old, new)
        and not compare(old, new).is_noise
    )


def _delay_jobs(scope: Scope) -> Iterator[Recommendation]:
    filters = scope.filters
    if filters.teams or filters.services or filters.clusters:
        return  # jobs share their GPUs, and name no cluster
    coming, past = schedule.coming_and_past(scope.snapshot, filters, days.now())
    found = [one for which, jobs in (("coming", coming), ("past", past)) for one in _stagger(scope, which, jobs)]
    yield from sorted(found, key=lambda one: -one.monthly_saving)[:1]


def _stagger(scope: Scope, which: str, jobs: list[schedule.Job]) -> Iterator[Recommendation]:
    try:
        plan = schedule.cached_schedule(scope.snapshot, jobs, quick=True)
    except Refused:
        return
    if saving := schedule.monthly_saving(scope.snapshot, scope.filters, plan):
        yield Recommendation(
            f"Stagger {len(jobs):,} jobs: peak {plan.before.peak:g} → {plan.after.peak:g} GPUs",
            saving,
            f"Every deadline is met; a job ends up to {duration(plan.longest_delay_s)} later. "
            "It saves this if the jobs recur and GPUs are kept for their peak.",
            "schedule",
            _whole("__idle__"),
            {"jobs": which, "search": "quick"},
            filters=scope.filters,
        )
