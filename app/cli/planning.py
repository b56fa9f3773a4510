"""`plan`: the planners' reports, and decisions on recommendations."""

from datetime import datetime
from typing import Annotated

from app.cli.declaration import command, report_group
from app.cli.output import note
from app.reports.parameters import MADE_AT, Param, Period, in_utc
from models.core.home import Home

commands = report_group("plan", "Estimate what a change would do.")
AdviceId = Annotated[str, Param("As `goodspend plan recommend` lists it.", "ID", positional=True)]


@command(commands)
def accept(
    home: Home,
    filters: Period,
    advice_id: AdviceId,
    at: Annotated[datetime | None, MADE_AT] = None,
    remark: Annotated[str | None, Param("It is shown with the saving.", name="note")] = None,
) -> None:
    """Log a recommendation's change as made, now or --at a time. `plan savings` follows it up a week later."""
    from models.operations import deciding

    advice = deciding.accept(home, advice_id, in_utc(at, home.settings().zone), remark, filters)
    print(f"Accepted {advice.id}: {advice.action}.")
    note("The change is logged; making it is up to you. `goodspend plan savings` measures it after a whole week.")


@command(commands)
def dismiss(
    home: Home, filters: Period, advice_id: AdviceId, reason: Annotated[str, Param("Why it will not be done.")]
) -> None:
    """Take a recommendation off the list until it is reopened."""
    from models.operations import deciding

    advice = deciding.dismiss(home, advice_id, reason, filters)
    print(f"Dismissed {advice.id}: {advice.action}.")


@command(commands)
def reopen(
    home: Home, advice_id: Annotated[str, Param("As `goodspend plan savings` lists it.", "ID", positional=True)]
) -> None:
    """Take back a dismissal, or an acceptance and the change that it logged."""
    from models.operations import deciding

    decision = deciding.reopen(home, advice_id)
    print(f"Reopened {decision.id}, which was {decision.status}: {decision.action}.")
    note(f"`goodspend plan restore {decision.id}` brings the decision back.")


@command(commands)
def restore(
    home: Home, advice_id: Annotated[str, Param("As `goodspend plan reopen` was given it.", "ID", positional=True)]
) -> None:
    """Bring a reopened decision back."""
    from models.operations import deciding

    decision = deciding.restore(home, advice_id)
    print(f"Restored {decision.id} as {decision.status}: {decision.action}.")
