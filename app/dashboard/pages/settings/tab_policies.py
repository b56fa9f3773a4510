"""The allocation policies, the currency and the time zone."""

from app.dashboard import kit
from app.dashboard.kit.fields import time_zones
from app.dashboard.pages.settings import form, tab
from app.dashboard.pages.settings.form import Field
from models.core.currencies import currency_codes
from models.core.settings import Settings
from models.statements.terms import POLICY_SUBJECTS, POLICY_WORDS

_DEFAULTS = Settings()
_POLICIES = [
    Field(name, POLICY_SUBJECTS[name], "choice", "", [*POLICY_WORDS[name]], default, captions=[*words.values()])
    for name, default in _DEFAULTS.policy
    for words in [POLICY_WORDS[name]]
]
_ORIGINAL = "Needed when the currency changes: the one that OpenCost's prices and the stored amounts are in."
_BOOKS = [
    Field("issuer", "Statements are from", default=_DEFAULTS.finance.issuer),
    Field("entity", "Company code"),
    Field("expense_account", "Account to debit", about="For a team that has none of its own."),
    Field("recovery_account", "Account to credit"),
    Field("recovery_cost_center", "Cost centre to credit", example="The platform team's"),
    Field("invoice_tolerance", "Invoice tolerance, %", "percent", default=_DEFAULTS.finance.invoice_tolerance),
]


with tab.page("Who pays for what nobody asked for?") as viewer:
    with kit.card("Who pays", "A change applies to every open month. A closed month keeps the policies that it had."):
        form.edit_table(viewer, "Policies", ("policy",), _POLICIES)
    about = "To convert stored amounts into a new currency, first add its exchange rate under Prices."
    with kit.card("Currency and time zone", about):
        shown = [
            Field("currency", "Currency", "choice", "", sorted(currency_codes()), _DEFAULTS.currency),
            Field("original_currency", "Original currency", "choice", _ORIGINAL, sorted(currency_codes())),
            Field("timezone", "Time zone", "choice", "Days and months begin in it.", time_zones(), _DEFAULTS.timezone),
        ]
        form.edit_table(viewer, "Currency and time zone", (), shown)
    with kit.card("Statements and the journal"):
        form.edit_table(viewer, "Statements and the journal", ("finance",), _BOOKS)
