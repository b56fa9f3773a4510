"""What statements and the journal say about the books that they go into."""

from pydantic import Field

from models.core.settings.base import Section


class Finance(Section):
    issuer: str = Field(default="Platform", pattern=r"\S")
    """The sender on statements, and the provider and invoice issuer in FOCUS."""
    entity: str | None = None
    """The journal's company code."""
    expense_account: str | None = None
    """The default for teams without a `gl_account`."""
    recovery_account: str | None = None
    """The account that the journal credits."""
    recovery_cost_center: str | None = None
    """The cost centre of that credit; by default the platform team's."""
    invoice_tolerance: float = Field(default=0.1, ge=0)
    """Warn when a cluster's invoices and ledger differ by more than this share."""
