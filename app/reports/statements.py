"""A month's statement, its explanations, and the checks before it is closed."""

from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import TYPE_CHECKING, Annotated, Any

from app.reports.declaration import Analysis, Result, report
from app.reports.parameters import MONTH, Month, Param, parse_day, parse_month
from models.core.errors import InvalidParameter
from models.core.rows import columns_of
from models.core.states import FAMILIES, STATES

if TYPE_CHECKING:
    from models.core.home import Progress
    from models.published.snapshot import Snapshot
    from models.statements.change import Comparison
    from models.statements.statement import Statement

LABEL = "label:"
ALL_TEAMS_FORMATS = ("journal", "focus")
OneTeam = Annotated[str | None, Param("Only this team.")]
Superseded = Annotated[int | None, Param("A superseded statement.", "ID", "statement")]
Choice = Annotated[str | None, Param("A `[policy]` value to try.", "CHOICE")]
Price = Annotated[float | None, Param("A tariff price to try.", "PRICE")]


@dataclass
class Chargeback(Result[Any]):
    statement: "Statement" = field(kw_only=True)
    detail: bool = field(kw_only=True)

    def export(self, form: str, progress: "Progress" = lambda *_: None) -> bytes:
        from app.exports.formats import export
        from models.statements.journal import missing_accounts

        one = self.statement
        if form in ALL_TEAMS_FORMATS and (one.only_team or one.is_departmental or one.label):
            raise InvalidParameter(
                "format", "journal and focus always list every team, so they cannot be filtered or grouped."
            )
        if form == "journal" and one.lines and (missing := missing_accounts(one)):
            self.notes = [*self.notes, missing]
        return export(one, form, detail=self.detail, progress=progress)


@report("chargeback", "/chargeback/{month}", formats=("csv", "json", "xlsx", "html", *ALL_TEAMS_FORMATS))
def chargeback(
    snapshot: "Snapshot",
    month: Month,
    team: OneTeam = None,
    department: Annotated[str | None, Param("Only this department.")] = None,
    by: Annotated[str, Param("team, department or label:NAME.", "GROUP")] = "team",
    detail: Annotated[bool, Param("One row per service, workload and state.")] = False,
    number: Superseded = None,
) -> Chargeback:
    """Show or export what each team owes.

    The statement is provisional until the month is closed.
    """
    from models.statements.departments import by_department, of_department
    from models.statements.reading import statement_of

    if by not in ("team", "department") and not by.startswith(LABEL):
        raise InvalidParameter("by", f"{by!r} is not one of team, department and {LABEL}NAME.")
    if team and (department or by == "department"):
        raise InvalidParameter("team", "it cannot be combined with a department, or with rows by department.")
    statement = statement_of(snapshot, month, number)
    statement = statement.of_team(team, snapshot.settings) if team else statement
    statement = of_department(snapshot, statement, department) if department else statement
    statement = by_department(snapshot, statement) if by == "department" else statement
    statement = statement.with_label(by.removeprefix(LABEL)) if by.startswith(LABEL) else statement
    rows = statement.detail() if detail else statement.summary()
    return Chargeback(rows, notes=_notes(statement), statement=statement, detail=detail)


def _notes(statement: "Statement") -> list[str]:
    if not statement.lines:
        return [f"{statement.month} has no bill and no invoice. {statement.status_text}"]
    currency = statement.terms.currency
    notes = [f"{statement.month}: {statement.total:,} {currency}. {statement.status_text}"]
    notes += [f"It corrects {month} by a net {net:,} {currency}." for month, net in statement.corrections().items()]
    if statement.is_departmental and statement.terms.is_first_format:
        notes.append("This statement was closed without departments, so the teams are grouped by the current settings.")
    if statement.label:
        notes.append("Idle, overhead, hosted calls, adjustments and corrections have no pod, and so no label.")
    return notes


@report("month ready")
def ready(snapshot: "Snapshot", month: Month) -> Result[Any]:
    """Check whether a month can be closed.

    Exits 1 if `close` would refuse.
    """
    from models.operations.api.unpublished import push_checks
    from models.statements.readiness import BLOCKS, checklist
    from models.statements.reading import statement_of

    checks = checklist(snapshot, month) + push_checks(snapshot, month)
    notes = [statement_of(snapshot, month).status_text]
    return Result([one._asdict() for one in checks], notes=notes, failed=any(one.result == BLOCKS for one in checks))


@report("month invoices")
def invoices(snapshot: "Snapshot", month: Month) -> Result[Any]:
    """Reconcile each cluster's bill with its invoices."""
    from models.statements.bridge import bridge_rows, columns
    from models.statements.reading import statement_of

    statement = statement_of(snapshot, month)
    return Result(bridge_rows(statement), columns(statement.bridge), [statement.status_text])


@report("month why", "/chargeback/{month}/why")
def explain_bill(
    snapshot: "Snapshot",
    month: Month,
    team: Annotated[str, Param("The paying team.")],
    family: Annotated[str | None, Param("Only this statement column.")] = None,
    state: Annotated[str | None, Param("Only this state.")] = None,
    workload: Annotated[str | None, Param("Only this workload.")] = None,
    service: Annotated[str | None, Param("Only this service.")] = None,
    day: Annotated[date | None, Param("Show this day by pod and hour.", "DAY", parse=parse_day)] = None,
    cluster: Annotated[str | None, Param("Only this cluster.")] = None,
) -> Analysis[list[str]]:
    """List the ledger lines behind a team's bill."""
    from models.statements import why

    for name, value, known in (("family", family, FAMILIES), ("state", state, STATES)):
        if value and value not in known:
            raise InvalidParameter(name, f"choose from {', '.join(known)}.")
    if day and f"{day:%Y-%m}" != month:
        raise InvalidParameter("day", f"{day} is not in {month}.")
    chosen = why.Selection(month, team, family, state, cluster, workload, service)
    rows = why.by_hour(snapshot, chosen, day) if day else why.by_day(snapshot, chosen)
    notes = [f"{rule}: {why.rule_in_words(rule)}" for rule in sorted({row["rule"] for row in rows})]
    splits = why.splits(snapshot, month, rows, day)
    notes += [*splits, *why.tariff_notes(snapshot, month, team), why.basis(snapshot, month)]
    return Analysis(rows, columns_of(why.HourLine if day else why.DayLine), notes, full=splits)


@report("month change", "/chargeback/{month}/change")
def bill_change(
    snapshot: "Snapshot",
    month: Month,
    team: OneTeam = None,
    detail: Annotated[bool, Param("One row per cause and workload.")] = False,
) -> Analysis["Comparison"]:
    """Explain the change from the previous month."""
    from models.statements.change import Driver, Step, compare

    found = compare(snapshot, month, team)
    rows = found.drivers if detail else found.waterfall
    return Analysis(rows, columns_of(Driver if detail else Step), found.caveats, full=found)


@report("month try")
def try_policy(
    snapshot: "Snapshot",
    month: Month,
    standby: Choice = None,
    prewarm_miss: Choice = None,
    preemption: Choice = None,
    idle: Choice = None,
    overhead: Choice = None,
    hosted_api: Choice = None,
    workload: Annotated[str | None, Param("Compare this workload's splits.")] = None,
    input_per_million: Price = None,
    cached_input_per_million: Price = None,
    output_per_million: Price = None,
) -> Result[Any]:
    """Preview other policies or splits, saving nothing."""
    from models.reports import pools
    from models.statements import months, trial

    choices = {name: choice for name, choice in locals().items() if name in trial.POLICIES and choice}
    prices = _prices(input_per_million, cached_input_per_million, output_per_million)
    if bool(choices) == bool(workload) or (prices and not workload):
        raise InvalidParameter(None, "name a policy to try, such as --idle even, or else a --workload.")
    if workload:
        bills, note = pools.try_split(snapshot, months.period(month), workload, prices and pools.Prices(*prices))
        return Result(bills, columns_of(pools.SplitTrial), [note])
    rows = trial.try_policy(snapshot, month, choices)
    return Result(rows, columns_of(trial.Trial), [trial.caveat(snapshot, month) or ""])


def _prices(given: float | None, cached: float | None, output: float | None) -> tuple[Decimal, Decimal, Decimal] | None:
    if (given, cached, output) == (None, None, None):
        return None
    if given is None or output is None:
        raise InvalidParameter(None, "a tariff needs both an input and an output price.")
    cached = given if cached is None else cached
    if not all(0 <= price < 1e12 for price in (given, cached, output)):
        raise InvalidParameter(None, "a price must be a number, 0 or more.")
    return Decimal(str(given)), Decimal(str(cached)), Decimal(str(output))


@report("month budgets", "/budgets")
def budgets(
    snapshot: "Snapshot",
    month: Annotated[
        str | None, Param("Default: the latest billed month.", "YYYY-MM", positional=True, parse=parse_month)
    ] = None,
) -> Result[Any]:
    """Spend and forecast against each team's budget."""
    from models.reports.prices.unset import question, unset_prices
    from models.statements.budgets import Budget, basis, budgets, currency_of
    from models.statements.months import period
    from models.statements.reading import latest_month

    if not (month := month or latest_month(snapshot)):
        return Result([], columns_of(Budget))
    if unset := unset_prices(snapshot, period(month)):
        return Result([], columns_of(Budget), [question(unset)], if_empty="It waits for the price of some GPUs.")
    rows = budgets(snapshot, month)
    note = f"{month}, in {currency_of(snapshot, month)}. {basis(snapshot, month, rows)}"
    return Result(rows, columns_of(Budget), [note], if_empty="Nothing is charged so far.")


@report("month since-close")
def since_close(snapshot: "Snapshot", month: Month) -> Result[Any]:
    """Compare a closed month with current data."""
    from models.statements import history

    return Result(history.since_close(snapshot, month), columns_of(history.SinceClose))


@report("month statements")
def statements(snapshot: "Snapshot", month: Annotated[str | None, MONTH] = None) -> Result[Any]:
    """List closed statements and check their hashes."""
    from models.statements import history

    return Result(history.statement_history(snapshot, month), columns_of(history.Record))
