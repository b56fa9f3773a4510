"""What each team would pay under another policy. It runs the ledger's own steps and saves nothing."""

from collections.abc import Mapping
from decimal import Decimal
from typing import TypedDict

from models.core.errors import Refused
from models.published.snapshot import Snapshot
from models.reports.other_policy import bills_under
from models.statements import months
from models.statements.reading import statement_of
from models.statements.rounding import ZERO
from models.statements.terms import POLICY_WORDS
from models.statements.totals import costs_of, month_totals

POLICIES = tuple(POLICY_WORDS)


class Trial(TypedDict):
    team: str
    today: Decimal
    trial: Decimal
    change: Decimal


def try_policy(snapshot: Snapshot, month: str, choices: Mapping[str, str]) -> list[Trial]:
    """One row per team, with its adjustment and without corrections. Policies not chosen stay as they are."""
    if snapshot.teams is not None:
        raise Refused("A policy moves money between all the teams, so only an admin can try one.")
    for policy, choice in choices.items():
        if choice not in POLICY_WORDS[policy]:
            raise Refused(f"{choice!r} is not a {policy} policy. Choose {', '.join(POLICY_WORDS[policy])}.")
    today, trial = _totals(snapshot, month, {}), _totals(snapshot, month, choices)
    return [
        {"team": snapshot.display_name("team", team), "today": old, "trial": new, "change": new - old}
        for team in sorted({*today, *trial})
        for old, new in [(today.get(team, ZERO), trial.get(team, ZERO))]
    ]


def caveat(snapshot: Snapshot, month: str) -> str | None:
    """Explains why the figures under today's policy may differ from the statement's."""
    statement, name = statement_of(snapshot, month), months.in_words(month)
    if statement.closure:
        return (
            f"{name} is closed, and these are not its statement's figures. They are the month recalculated "
            "from today's data and settings, without corrections."
        )
    if statement.corrections():
        return f"{name}'s statement also has corrections of closed months, which no policy moves and these leave out."
    return None


def _totals(snapshot: Snapshot, month: str, choices: Mapping[str, str]) -> dict[str, Decimal]:
    bills = bills_under(snapshot, months.period(month), choices)
    invoices, settings = snapshot.exact_rows("statements/invoice_items", month=month), snapshot.settings
    hosted_api = choices.get("hosted_api", settings.policy.hosted_api)
    platform = settings.team_key(settings.owners.platform_team)
    return month_totals(costs_of(bills), invoices, platform, hosted_api, costs_of(bills, "price")).by_team
