"""What statements and the journal say about the books that they go into."""

from pydantic import Field

from models.core.settings.base import Section


class Finance(Section):
    issuer: str = Field(default="Platform", pattern=r"\S")
    """Who sends the statements: named on each, and as the provider and invoice issuer in FOCUS."""
    entity: str | None = None
    """The company code on every row of the journal."""
    expense_account: str | None = None
    """The account that the journal debits for a team with no `gl_account`."""
    recovery_account: str | None = None
    """The account that the journal credits with what the teams are charged."""
    recovery_cost_center: str | None = None
    """The cost centre of that credit; by default the platform team's."""
    invoice_tolerance: float = Field(default=0.1, ge=0)
    """A cluster's invoices may differ from its ledger by this share before month end points it out."""
