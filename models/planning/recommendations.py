"""The recommendations that save the most, from all the planners, with no money counted under two of them."""

from collections.abc import Sequence
from dataclasses import replace

from models.core.days import DAY, day_of
from models.core.errors import Command, Refused
from models.core.filters import Filters
from models.core.names import notes_by_name
from models.planning.candidates import Recommendation, Scope, candidates
from models.planning.capacity.history import untested
from models.planning.common import MONTH_HOURS, billed_months, claims_overlap, workloads
from models.planning.decisions import Advice, Decision, as_advice, decisions, id_of
from models.published.snapshot import Snapshot
from models.reports.periods import billed_days
from models.reports.prices.unset import priced_only

RECENT_DAYS, MIN_DAYS, MAX_SHOWN = 30, 3, 5
TOO_FEW_DAYS = f"Monthly savings need at least {MIN_DAYS} days of bills."
NOTHING = (
    "No change stands out. Request records, load and pre-warm holds, load tests and jobs each give the "
    "planners more to go on."
)


def recent(snapshot: Snapshot, filters: Filters) -> Filters | None:
    """The period's last 30 billed days, in clusters with a price. None if too few for a monthly estimate."""
    first, last = filters.first_day, filters.last_day
    days = [day for day in billed_days(snapshot) if (first or day) <= day <= (last or day)]
    if not days:
        return None
    period = replace(filters, first_day=max(days[0], days[-1] - (RECENT_DAYS - 1) * DAY), last_day=days[-1])
    hours = max(billed_months(snapshot, period).values(), default=0) * MONTH_HOURS
    return priced_only(snapshot, period) if round(hours, 6) >= MIN_DAYS * 24 else None


def recommendations(snapshot: Snapshot, filters: Filters) -> list[Recommendation]:
    """The recommendations that are neither accepted nor dismissed."""
    found, decided = _candidates(snapshot, filters), _decided(snapshot, filters)
    # A shortage that was dismissed still rules out a cut.
    sound = [one for one in found if not one.doubt and (one.monthly_saving < 0 or not _settled_by(one, decided))]
    return [one for one in choose(sound) if not _settled_by(one, decided)]


def find(snapshot: Snapshot, advice_id: str, periods: Sequence[Filters]) -> Advice:
    """The recommendation as the first of the periods that has it gives it, if it is still open."""
    for filters in periods:
        decided = _decided(snapshot, filters)
        found = [one for one in _candidates(snapshot, filters) if id_of(one) == advice_id and not one.doubt]
        same = [one for one in decided if one.id == advice_id]
        if earlier := same[-1] if same else found and _settled_by(found[0], decided):
            raise Refused(
                f"{earlier.marked_by} has already {earlier.status} {earlier.id}: {earlier.action}. "
                "Reopen that first to decide again."
            )
        if found and (period := recent(snapshot, filters)):
            return as_advice(snapshot, found[0], period)
    raise Refused(f"No recommendation has the id {advice_id}.", Command("plan recommend", "List today's <how>."))


def _decided(snapshot: Snapshot, filters: Filters) -> list[Decision]:
    """An acceptance counts while the period has days from before it, which still look as if nothing had changed."""
    standing, zone = decisions(snapshot), snapshot.settings.zone
    first = period.first_day if standing and (period := recent(snapshot, filters)) else None
    return [one for one in standing if one.status == "dismissed" or not first or first <= day_of(one.made_at, zone)]


def _settled_by(one: Recommendation, decided: Sequence[Decision]) -> Decision | None:
    """An accepted change also settles other cuts of the same money, but never hides a shortage that it caused."""
    for other in decided:
        is_rival = other.status == "accepted" and one.monthly_saving > 0 and claims_overlap(one.claims, other.claims)
        if is_rival or other.id == id_of(one):
            return other
    return None


def withheld(snapshot: Snapshot, filters: Filters) -> list[str]:
    """Why the largest of the cuts that look worthwhile are not advised."""
    decided = _decided(snapshot, filters)
    doubtful = choose([one for one in _candidates(snapshot, filters) if one.doubt and not _settled_by(one, decided)])
    return [f"No cut is advised for {line}" for line in notes_by_name(one.doubt for one in doubtful if one.doubt)]


def load_tests_to_run(snapshot: Snapshot, filters: Filters) -> list[str]:
    """For the most expensive workloads whose own history proves no spare replica."""
    period = recent(snapshot, filters)
    rows = untested(snapshot, period) if period and snapshot.teams is None else []
    return [f"{row['workload'].rsplit('/', 1)[-1]}: {row['verdict']}" for row in rows if row["needs_test"]][:3]


def _candidates(snapshot: Snapshot, filters: Filters) -> list[Recommendation]:
    period = recent(snapshot, filters)
    if period is None or period.last_day is None or snapshot.teams is not None:
        return []
    months = billed_months(snapshot, period)
    running = {
        name: row
        for name, row in workloads(snapshot, period).items()
        if row["last_day"] > period.last_day - 7 * DAY
        and round(months.get(row["cluster"], 0) * MONTH_HOURS, 6) >= MIN_DAYS * 24
    }
    scope = Scope(snapshot, period, running, months)
    return snapshot.cache.get_or_compute((__name__, period), lambda: candidates(scope))


def choose(found: Sequence[Recommendation]) -> list[Recommendation]:
    """The largest savings that share no money, then any shortage. A workload that lacks capacity is never cut."""
    shortages = sorted((one for one in found if one.monthly_saving < 0), key=lambda one: one.monthly_saving)
    savings: list[Recommendation] = []
    for one in sorted(found, key=lambda one: -one.monthly_saving):
        if one.monthly_saving >= 1 and not any(
            claims_overlap(one.claims, other.claims) for other in shortages + savings
        ):
            savings.append(one)
    return savings[:MAX_SHOWN] + shortages[:MAX_SHOWN]


def total_saving(chosen: Sequence[Recommendation]) -> float:
    return sum(one.monthly_saving for one in chosen if one.monthly_saving > 0)
