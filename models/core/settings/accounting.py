"""Who owns what, and who pays for what nobody asked for."""

from datetime import date
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from models.core.currencies import currency_codes
from models.core.settings.base import Section

REVIEWERS = ("review", "langfuse-annotation")
"""The graders that stand for people. Each outranks those that `graders` does not list."""


class Owners(Section):
    team_labels: list[str] = ["team"]
    """Pod labels that name the team, in order of preference."""
    service_labels: list[str] = ["service", "app.kubernetes.io/name", "app"]
    """Pod labels that name the service."""
    fallback: Literal["namespace", "unassigned"] = "namespace"
    """The owner of a pod with no team label or namespace owner."""
    platform_team: str = Field(default="platform", pattern=r"\S")
    """The team that pays under the `platform` policies."""
    overhead_namespaces: list[str] = ["kube-system", "opencost", "kubecost", "monitoring", "gpu-operator"]
    """Namespaces that count as overhead."""
    namespaces: dict[str, str] = {}
    """`namespace = "team"`, for pods without a team label."""
    report_labels: list[str] = []
    """Pod labels available to `--by label:NAME`."""


class Policy(Section):
    standby: Literal["consumers", "owner", "platform"] = "consumers"
    """Who pays for warm time and cold starts that name no team or service."""
    prewarm_miss: Literal["requester", "owner", "platform"] = "requester"
    """Who pays for a wrong pre-warm."""
    preemption: Literal["moved", "preemptor", "platform"] = "moved"
    """Who pays for checkpoint, restore and redone work."""
    idle: Literal["proportional", "even", "platform"] = "proportional"
    """How unreserved capacity is divided."""
    overhead: Literal["proportional", "even", "platform"] = "proportional"
    """How cluster overhead is divided."""
    hosted_api: Literal["charge", "show"] = "charge"
    """`show` keeps hosted APIs off statements and budgets."""


class Service(Section):
    team: str | None = None
    """The default payer of this service's requests and holds."""
    aliases: list[str] = []
    """Other names for this service."""
    min_score: float | None = None
    """The lowest passing score, for outcomes without a verdict."""
    min_pass_rate: float | None = Field(default=None, ge=0, le=1)
    """The share of graded tasks that must pass, from 0 to 1."""
    min_on_time_rate: float | None = Field(default=None, ge=0, le=1)
    """The share of passed tasks that must be on time; by default `min_pass_rate`."""
    min_graded: int = Field(default=30, ge=0)
    """Graded tasks needed to judge the requirement."""
    deadline_ms: float | None = Field(default=None, gt=0)
    """The longest `latency_ms` that is on time."""
    ttft_ms: float | None = Field(default=None, gt=0)
    """The target for time to first token."""
    tpot_ms: float | None = Field(default=None, gt=0)
    """The target for time per output token."""
    sampled: bool | None = None
    """`true` if graded tasks are a random sample, `false` if ungraded ones did not succeed."""
    sample_rate: float | None = Field(default=None, gt=0, le=1)
    """The share of tasks sampled, if no traces or pending rows list the rest."""
    graders: list[str] = []
    """Whose verdicts count, the most trusted first. With `sampled`, the first corrects the second."""
    review_hourly_rate: float | None = Field(default=None, ge=0)
    """The hourly cost of human review. It is never charged back."""

    @property
    def required_on_time_rate(self) -> float | None:
        return self.min_pass_rate if self.min_on_time_rate is None else self.min_on_time_rate


class Team(Section):
    aliases: list[str] = []
    """Other names for this team."""
    department: str | None = Field(default=None, pattern=r"\S")
    """Its group under `--by department`."""
    cost_center: str | None = None
    """Shown on statements and journals. Quote it to keep leading zeros."""
    gl_account: str | None = None
    """The account that the journal debits."""
    monthly_budget: float | None = Field(default=None, ge=0)
    """The limit for the month's forecast."""
    workloads: list[str] = []
    """Shared or not yet billed workloads that its tokens may push for (`"prod/ml/vllm-*"`)."""


class Workload(Section):
    name: str | None = Field(default=None, pattern=r"^[^/]*[^/\s][^/]*$")
    """A stable name that replaces the controller's."""
    replica_label: str | None = None
    """Pods that share this label's value form one replica."""
    follows: str | None = None
    """The workload that this router or cache serves, whose cost split it copies."""
    mig: str | None = Field(default=None, pattern=r"^[1-7]g\.\d+gb(\+\S+)?$")
    """Each pod's MIG profile, such as `"3g.40gb"`, if it is not detected."""
    gpu_share: float | None = Field(default=None, gt=0, le=1)
    """The fraction of a card per pod, or per billed GPU: 0.25 for four time slices."""
    split: Literal["seconds", "tokens"] = "seconds"
    """How serving cost is divided among users."""
    output_token_weight: float = Field(default=4.0, gt=0)
    """An output token's weight in a token split. Input is 1."""
    cached_token_weight: float = Field(default=0.1, ge=0, le=1)
    """A cached input token's weight."""
    session_timeout_s: float | None = Field(default=None, gt=0, le=86_400)
    """How long a session holds its pod after each request."""
    checkpoint_s: float | None = Field(default=None, gt=0, le=86_400)
    """How long a preempted pod takes to checkpoint."""

    @model_validator(mode="after")
    def _one_part(self) -> Self:
        if self.mig and self.gpu_share:
            raise ValueError("mig and gpu_share both say what part of a card a pod holds; keep one")
        return self


class Cluster(Section):
    currency: str | None = None
    """The currency of this cluster's OpenCost prices. It needs exchange rates."""
    retired_on: date | None = None
    """The day it was shut down or renamed, after which no bill is expected."""
    focus: dict[str, str] | list[dict[str, str]] = []
    """Its lines in a FOCUS bill: `{ SubAccountId = "1234", "Tags.team" = "ml-*" }`, or a list of alternatives."""

    @field_validator("currency")
    @classmethod
    def _known_currency(cls, code: str | None) -> str | None:
        if code is not None and code.upper() not in currency_codes():
            raise ValueError(f"{code!r} is an unknown currency; write its ISO 4217 code, such as USD, EUR or JPY")
        return code and code.upper()
