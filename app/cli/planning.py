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
    remark: Annotated[str | None, Param("A note shown with the saving.", name="note")] = None,
) -> None:
    """Record a recommended change as made.

    `plan savings` measures it a week later.
    """
    from models.operations import deciding

    advice = deciding.accept(home, advice_id, in_utc(at, home.settings().zone), remark, filters)
    print(f"Accepted {advice.id}: {advice.action}.")
    note("The change is logged; making it is up to you. `goodspend plan savings` measures it after a whole week.")


@command(commands)
def dismiss(
    home: Home, filters: Period, advice_id: AdviceId, reason: Annotated[str, Param("The reason, for the record.")]
) -> None:
    """Hide a recommendation."""
    from models.operations import deciding

    advice = deciding.dismiss(home, advice_id, reason, filters)
    print(f"Dismissed {advice.id}: {advice.action}.")


@command(commands)
def reopen(
    home: Home, advice_id: Annotated[str, Param("As `goodspend plan savings` lists it.", "ID", positional=True)]
) -> None:
    """Undo an acceptance or dismissal.

    The change that an acceptance logged is removed too.
    """
    from models.operations import deciding

    decision = deciding.reopen(home, advice_id)
    print(f"Reopened {decision.id}, which was {decision.status}: {decision.action}.")
    note(f"`goodspend plan restore {decision.id}` brings the decision back.")


@command(commands)
def restore(
    home: Home, advice_id: Annotated[str, Param("As `goodspend plan reopen` was given it.", "ID", positional=True)]
) -> None:
    """Undo `plan reopen`."""
    from models.operations import deciding

    decision = deciding.restore(home, advice_id)
    print(f"Restored {decision.id} as {decision.status}: {decision.action}.")
