"""A statement's currency, accounts and policies. Closing stores them, so later edits cannot change them."""

import json
from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

from models.core.settings import Settings
from models.core.states import Term
from models.statements.headings import FIRST_HEADINGS, HEADINGS

POLICY_SUBJECTS = {
    "standby": "Standby",
    "prewarm_miss": "Wrong pre-warms",
    "preemption": "Preemptions",
    "idle": "Unreserved idle",
    "overhead": "Overhead",
    "hosted_api": "Hosted APIs",
}
_PLATFORM = "Paid by the platform team."
_EVEN = "Divided equally among the teams with a cost in that cluster on that day."
POLICY_WORDS = {
    "standby": {
        "consumers": "Divided among those whom the workload served that day and the six before, by serving "
        "cost. If it served nobody, its owner pays.",
        "owner": "Paid by the team that owns the pod.",
        "platform": _PLATFORM,
    },
    "prewarm_miss": {
        "requester": "Paid by the team that asked for the pre-warm.",
        "owner": "Paid by the team that owns the pod.",
        "platform": _PLATFORM,
    },
    "preemption": {
        "moved": "Paid by the job that was moved.",
        "preemptor": "Paid by the team that caused it; if none is named, by the job that was moved.",
        "platform": _PLATFORM,
    },
    "idle": {
        "proportional": "Divided by each team's cost in that cluster on that day: idle GPUs by GPU cost, "
        "the rest by other cost.",
        "even": _EVEN,
        "platform": _PLATFORM,
    },
    "overhead": {
        "proportional": "Divided by each team's total cost in that cluster on that day.",
        "even": _EVEN,
        "platform": _PLATFORM,
    },
    "hosted_api": {
        "charge": "Paid by the team that called, with no share of idle or overhead. Health checks are the platform's.",
        "show": "Shown in reports, and left off statements.",
    },
}
_RESERVATIONS = {
    "Reservations": "Idle GPU cost goes first to the teams that reserved more than their pods held, by what they "
    "left unused. Only the rest is unreserved idle."
}
_TARIFF = {
    "Tariff": "A team pays a pool's price for its tokens, in place of its cost there and the idle and overhead that "
    "came with it. The pool's owner bears the difference. Traffic without token counts stays at cost."
}


@dataclass(frozen=True)
class Terms:
    currency: str
    timezone: str
    issuer: str
    entity: str | None
    recovery_account: str | None
    recovery_cost_center: str | None
    choices: dict[str, str]
    """By policy, the choice in force."""
    policy: dict[str, str]
    """A description of who pays, by subject."""
    headings: dict[str, Term]
    labels: list[str] = field(default_factory=list)
    """The pod labels that its lines keep."""
    format: int = 2
    """From 3 on, lines have notes and quantities. Earlier statements did not store it."""

    @staticmethod
    def from_json(text: str) -> "Terms":
        stored = json.loads(text)
        headings = {name: Term(*term) for name, term in stored.pop("headings", FIRST_HEADINGS).items()}
        return Terms(**stored, headings=headings)

    @property
    def is_first_format(self) -> bool:
        return self.headings == FIRST_HEADINGS

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)


def terms_of(settings: Settings, *, tariffs: bool = False, reservations: bool = False) -> Terms:
    """Tariffs and reservations are mentioned only in a month that has them."""
    finance, platform = settings.finance, settings.team(settings.owners.platform_team)
    return Terms(
        settings.currency,
        settings.timezone,
        finance.issuer,
        finance.entity,
        finance.recovery_account,
        finance.recovery_cost_center or platform.cost_center,
        dict(settings.policy),
        _policy_in_words(settings) | (_RESERVATIONS if reservations else {}) | (_TARIFF if tariffs else {}),
        {name: term for name, term in HEADINGS.items() if tariffs or name != "tariff"},
        list(settings.owners.report_labels),
        format=3,
    )


def _policy_in_words(settings: Settings) -> dict[str, str]:
    return {
        "Requests and holds": "Paid by the team that they name, else the team of the service that they name, "
        "else the pod's owner. A pod's other time starts with its owner.",
        **{POLICY_SUBJECTS[name]: POLICY_WORDS[name][choice] for name, choice in settings.policy},
        "Re-charges": "A re-charge moves lines, or a share of them, to another team before idle and overhead "
        "are divided.",
        "Adjustment": "A cluster's invoices less its ledger, divided by the teams' cost in that cluster. "
        "A cluster with no invoice has none.",
        "Correction": "What late data changed in a closed month, worked out under that month's own settings.",
        "Rounding": "Once, to the cent, by largest remainder, so that rows and columns add up.",
    }
