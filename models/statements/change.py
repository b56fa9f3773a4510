"""Why a bill changed from one month to the next, in steps that add up to the cent."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple, TypedDict

from models.core.errors import Command, Refused
from models.core.filters import Filters
from models.core.names import some_of
from models.core.states import Term
from models.published.snapshot import Snapshot
from models.statements import months
from models.statements.readiness import billed_hours
from models.statements.reading import known_months, latest_month, month_to_bill, statement_of
from models.statements.rounding import ZERO, to_cents, total_of, totals_by
from models.statements.statement import Line, Statement

CAUSES = {
    "billed_time": Term("Time billed", "The hours that either month's bill lacks, at last month's cost per hour."),
    "volume": Term("Volume", "More or fewer GPU-hours at last month's rate; workloads that came or went."),
    "rate": Term("Rate", "A higher or lower cost per GPU-hour on the same workload, or on the one that it replaced."),
    "warm_hold": Term("Warm hold", "Models kept loaded and ready, pre-warms that were used included."),
    "wrong_prewarms": Term("Wrong pre-warms", "Pods warmed for work that never came."),
    "idle_share": Term("Idle share", "The share of capacity that no pod reserved."),
    "other": Term("Other", "The share of overhead, and pods without GPUs."),
    "api_volume": Term("API volume", "More or fewer hosted tokens at last month's price; models that came or went."),
    "api_rate": Term("API rate", "A higher or lower mean price of a token, or of a call, on the same hosted model."),
    "tariff": Term("Tariffs", "What pools charged for tokens, less the cost that this replaced."),
    "adjustment": Term("Adjustments", "The share of the gap between the invoices and the ledger."),
    "correction": Term("Corrections", "Late changes to closed months."),
}


class Step(TypedDict):
    cause: str
    amount: Decimal


class Driver(TypedDict):
    cause: str
    workload: str | None
    amount: Decimal


class _Usage(NamedTuple):
    hours: Decimal = ZERO
    amount: Decimal = ZERO

    def plus(self, hours: Decimal, amount: Decimal) -> "_Usage":
        return _Usage(self.hours + hours, self.amount + amount)


GpuModels = Mapping[str, str]
"""By workload, the GPU model that it mostly used."""
Scales = Mapping[str, Decimal]
"""By cluster, this month's billed hours over last month's."""
PriceRatios = Mapping[str, float]
"""By hosted model, last month's price over this month's."""


class _CallPrice(TypedDict):
    workload: str
    per_token: float | None
    per_call: float | None


class Comparison(NamedTuple):
    waterfall: list[Step]
    drivers: list[Driver]
    caveats: list[str]
    excluded: tuple[str, ...]
    """The causes that reflect only how complete each month's data is."""

    @property
    def amounts(self) -> dict[str, Decimal]:
        """The waterfall by cause, and the `change` that it adds up to."""
        amounts = {row["cause"]: row["amount"] for row in self.waterfall}
        return amounts | {"change": amounts["this_month"] - amounts["last_month"]}

    @property
    def like_for_like(self) -> Decimal:
        return self.amounts["change"] - total_of(self.amounts[cause] for cause in self.excluded)

    @property
    def largest_cause(self) -> str | None:
        sizes = {cause: abs(self.amounts.get(cause, ZERO)) for cause in CAUSES if cause not in self.excluded}
        return max(sizes, key=sizes.__getitem__) if any(sizes.values()) else None


def month_to_compare(snapshot: Snapshot) -> str | None:
    """The month to bill if the one before it is known, else the last one billed."""
    month = month_to_bill(snapshot)
    return month if month and months.before(month) in known_months(snapshot) else latest_month(snapshot)


def compare(snapshot: Snapshot, month: str, team: str | None = None) -> Comparison:
    """A month's statement against that of the month before, for one team or for all."""
    both = [statement_of(snapshot, one) for one in (months.before(month), month)]
    for statement in both:
        if not statement.lines:
            raise Refused(f"{statement.month} has no bill, so there is nothing to compare. Load it first.")
        if all(line.heading == "correction" for line in statement.lines):
            raise Refused(
                f"{months.in_words(statement.month)} has only corrections to closed months and no bill of its own, "
                "so there is nothing to compare."
            )
    if len(currencies := {statement.terms.currency for statement in both}) > 1:
        raise Refused(f"The two months are in {' and '.join(sorted(currencies))}, so they cannot be compared.")
    before, after = (one.lines_of(team, snapshot.settings) if team else one.lines for one in both)
    if not before and not after:
        raise Refused(f"Neither month charges a team {team!r}.", Command(f"chargeback {month}", "List them <how>."))
    days = Filters(months.first_day(months.before(month)), months.last_day(month))
    cards = snapshot.lookup(str, str, "statements/workload_cards", days)
    caveats, excluded = list(_caveats(snapshot, *both)), ["billed_time"]
    if both[1].closure is None and _adjusted(before) - _adjusted(after):
        caveats.append(f"{months.in_words(month)} still lacks an invoice that the month before had.")
        excluded.append("adjustment")
    found = drivers(before, after, cards, _scales(snapshot, month), _price_ratios(snapshot, month, team))
    return Comparison(waterfall(before, after, found), found, caveats, tuple(excluded))


def _scales(snapshot: Snapshot, month: str) -> Scales:
    """Two whole months are compared as they are, whatever their lengths."""
    old, new = ({row["cluster"]: row for row in billed_hours(snapshot, one)} for one in (months.before(month), month))
    return {
        cluster: Decimal(now["hours_billed"] / then["hours_billed"])
        for cluster, then in old.items()
        if (now := new.get(cluster)) and then["hours_billed"]
        if any(one["hours_billed"] < one["hours_expected"] for one in (then, now))
    }


def _price_ratios(snapshot: Snapshot, month: str, team: str | None) -> PriceRatios:
    """Statements hold no tokens. Prices are taken from the calls, as late ones change those less than the counts."""
    periods = (replace(months.period(one), teams=(team,) if team else ()) for one in (months.before(month), month))
    before, after = (snapshot.read(_CallPrice, "statements/call_prices", period) for period in periods)
    earlier, ratios = {row["workload"]: row for row in before}, {}
    for new in after:
        if old := earlier.get(new["workload"]):
            prices = ((old["per_token"], new["per_token"]), (old["per_call"], new["per_call"]))
            ratios[new["workload"]] = next((then / now for then, now in prices if then and now), 1.0)
    return ratios


def _adjusted(lines: Sequence[Line]) -> set[str | None]:
    return {line.cluster for line in lines if line.heading == "adjustment"}


def _caveats(snapshot: Snapshot, before: Statement, after: Statement) -> Iterator[str]:
    for statement in (before, after):
        clusters = billed_hours(snapshot, statement.month)
        billed = max((row["hours_billed"] for row in clusters), default=0)
        facts = [] if statement.closure else ["is provisional"]
        if billed < (expected := max((row["hours_expected"] for row in clusters), default=0)):
            facts.append(f"has a bill for only {billed:g} of its {expected:g} hours")
        elif short := [row["cluster"] for row in clusters if row["gap_start"]]:
            facts.append(f"lacks hours of {some_of(short)}")
        if statement.closure and statement.closure.is_forced:
            facts.append("was closed by force, so its statement may cover fewer hours than are billed now")
        if facts:
            yield f"{months.in_words(statement.month)} {' and '.join(facts)}."
    for policy, old in before.terms.choices.items():
        if (new := after.terms.choices[policy]) != old:
            yield f"The {policy} policy changed from {old} to {new}."


def waterfall(before: Sequence[Line], after: Sequence[Line], found: Sequence[Driver]) -> list[Step]:
    """Last month's total, a row for each cause, and this month's total."""
    steps = dict.fromkeys(CAUSES, ZERO) | totals_by((row["cause"], row["amount"]) for row in found)
    if not any(line.heading == "tariff" for line in (*before, *after)):
        del steps["tariff"]
    first, last = (total_of(line.amount for line in lines) for lines in (before, after))
    amounts = {"last_month": first, **steps, "this_month": last}
    return [{"cause": cause, "amount": amount} for cause, amount in amounts.items()]


def drivers(
    before: Sequence[Line], after: Sequence[Line], cards: GpuModels, scales: Scales, ratios: PriceRatios
) -> list[Driver]:
    """One row per cause and workload (or cluster, for what is shared), the largest first.

    Last month is first scaled to this month's billed time, so that the other causes compare like with like.
    """
    scaled = [_scaled(line, scales) for line in before]
    lengths = totals_by((now.cluster, now.amount - was.amount) for was, now in zip(before, scaled, strict=True))
    old, new = _uses(scaled), _uses(after)
    removed: dict[tuple[str, ...], _Usage] = {}
    for kind, place in old.keys() - new.keys():
        for group in _groups(place, cards) if kind == "volume" else ():
            removed[group] = removed.get(group, _Usage()).plus(*old[kind, place])

    rows: list[Driver] = []
    for kind, place in sorted({*old, *new}):
        then, now = old.get((kind, place), _Usage()), new.get((kind, place), _Usage())
        # A job may have a new name at each run, so a new workload is compared with similar ones that ended.
        similar = (removed[group] for group in _groups(place, cards) if group in removed)
        causes = _split(kind, then, now, old.get((kind, place)) or next(similar, _Usage()), ratios.get(place, 1))
        rows += [{"cause": cause, "workload": place or None, "amount": part} for cause, part in causes.items() if part]
    rows += [{"cause": "billed_time", "workload": cluster, "amount": gap} for cluster, gap in lengths.items() if gap]
    return sorted(rows, key=lambda row: -abs(row["amount"]))


def _scaled(line: Line, scales: Scales) -> Line:
    scale = scales.get(line.cluster or "")
    if not (line.state or line.heading == "tariff") or scale is None:
        return line
    return line._replace(amount=to_cents(line.amount * scale), gpu_hours=line.gpu_hours and line.gpu_hours * scale)


def _groups(workload: str, cards: GpuModels) -> list[tuple[str, ...]]:
    """Its namespace's use of its GPU model and, if that model is known, its cluster's."""
    cluster, namespace, *_ = f"{workload}/".split("/")
    model = cards.get(workload)
    return [(cluster, model or "", namespace), *([(cluster, model)] if model else [])]


def _split(kind: str, old: _Usage, new: _Usage, reference: _Usage, price_ratio: float) -> dict[str, Decimal]:
    change = new.amount - old.amount
    if kind == "api_volume":
        volume = to_cents(new.amount * Decimal(price_ratio)) - old.amount
        return {"api_volume": volume, "api_rate": change - volume}
    if kind == "volume" and reference.hours and new.hours:
        volume = to_cents((new.hours - old.hours) * reference.amount / reference.hours)
        return {"volume": volume, "rate": change - volume}
    return {kind: change}


def _uses(lines: Sequence[Line]) -> dict[tuple[str, str], _Usage]:
    uses: dict[tuple[str, str], _Usage] = {}
    for line in lines:
        key = (_cause(line), line.workload or line.cluster or "")
        uses[key] = uses.get(key, _Usage()).plus(line.gpu_hours or ZERO, line.amount)
    return uses


def _cause(line: Line) -> str:
    if line.state == "idle":
        return "idle_share"
    if line.state == "api":
        return "api_volume"
    if line.heading in CAUSES and line.heading != "other":
        return line.heading
    return "volume" if line.gpu_hours and line.state != "overhead" else "other"
