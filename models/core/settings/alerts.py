"""Alert thresholds and channels."""

from typing import Literal, Self

from pydantic import Field, model_validator

from models.core.settings.base import Section
from models.core.settings.sources import Remote, Variable

AlertKind = Literal[
    "requirement_missed", "prewarm_waste", "idle_gpus", "unit_cost_jump", "spend_jump", "over_budget", "source_stale"
]
"""Where one incident shows as several kinds, the earliest of these names it."""


class Alerts(Section):
    min_amount: float = Field(default=10, ge=0)
    """The smallest daily amount, or budget overrun, that alerts."""
    sensitivity: Literal["low", "normal", "high"] = "normal"
    """The smallest rise that alerts: 50%, 25% or 15%."""
    dashboard_url: str | None = Field(default=None, pattern=r"^https?://[^\s<>|@]+$")
    """The base of links. Default: `public_url`, or the server's address."""


class Channel(Remote):
    url_env: Variable
    """The environment variable with a webhook, an Apprise URL or Alertmanager's address."""
    type: Literal["apprise", "alertmanager"] = "apprise"
    """The kind of address."""
    teams: list[str] | None = Field(default=None, min_length=1)
    """Send only what these teams may see. Default: everything."""
    kinds: list[AlertKind] | None = None
    """Send only these kinds of alert; `[]` for none."""
    digest: bool = False
    """Also send each team's weekly digest."""
    statements: bool | None = None
    """Whether `notify --statements` sends here. By default it does if the channel has `teams`."""

    @model_validator(mode="after")
    def _validate_for_type(self) -> Self:
        if self.type == "alertmanager" and (self.digest or self.statements):
            raise ValueError("Alertmanager takes only alerts; give digests and statements a channel of their own")
        return self

    @property
    def address(self) -> str:
        return ""  # the secret is the address

    @property
    def takes_statements(self) -> bool:
        return self.type == "apprise" and (self.teams is not None if self.statements is None else self.statements)
