"""A team's own part of a closed statement, as a message."""

from functools import partial
from urllib.parse import urlencode

from app.delivery.message import Attachment, Message, titled
from app.exports.formats import export, file_type
from app.reports.statements import chargeback
from models.alerts import words
from models.alerts.report import dashboard_url
from models.core.errors import Command, Refused
from models.published.snapshot import Snapshot
from models.statements import months
from models.statements.statement import Statement


def statement_messages(snapshot: Snapshot, month: str) -> list[Message]:
    statement = chargeback(snapshot, month).statement
    if statement.status != "closed":
        raise Refused(
            f"{month} is not closed, so its figures can still change.", Command(f"close {month}", "Close it <how>.")
        )
    link = f"{dashboard_url(snapshot)}/chargeback?{urlencode({'month': month})}"
    return [_message(own, link) for own in statement.each_team()]


def _message(own: Statement, link: str) -> Message:
    team, month, currency = own.only_team or "", months.in_words(own.month), own.terms.currency
    lines = [
        f"{words.name(team)} is charged {own.total:,} {currency} for {month}.",
        *(f"{own.terms.headings[heading].label}: {amount:,}" for heading, amount in own.by_heading().items() if amount),
        f"Statement {own.reference}, from {words.name(own.terms.issuer)}.",
    ]
    files = tuple(
        Attachment(*file_type(own, form, detail=detail), partial(export, own, form, detail=detail))
        for form, detail in (("xlsx", False), ("csv", True))
    )
    key, title = f"{own.reference} {own.lines[0].team_key}", titled(f"GPU statement for {month}", team)
    return Message("statement", key, months.last_day(own.month), team, title, "\n".join(lines), link, files)
