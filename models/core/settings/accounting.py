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
    """Pod labels that name the owning team; the first one present wins."""
    service_labels: list[str] = ["service", "app.kubernetes.io/name", "app"]
    """Pod labels that name the service; without any, the controller stands in."""
    fallback: Literal["namespace", "unassigned"] = "namespace"
    """The owner of a pod with no team label and no entry in `[owners.namespaces]`."""
    platform_team: str = Field(default="platform", pattern=r"\S")
    """The team that pays under the `platform` policies."""
    overhead_namespaces: list[str] = ["kube-system", "opencost", "kubecost", "monitoring", "gpu-operator"]
    """Namespaces whose whole cost is cluster overhead."""
    namespaces: dict[str, str] = {}
    """`namespace = "team"`, for pods without a team label."""
    report_labels: list[str] = []
    """Pod labels that the ledger can be grouped by, as `--by label:NAME`."""


class Policy(Section):
    standby: Literal["consumers", "owner", "platform"] = "consumers"
    """Who pays for unclaimed warm time, and for cold starts that name no team or service."""
    prewarm_miss: Literal["requester", "owner", "platform"] = "requester"
    """Who pays for a wrong pre-warm."""
    preemption: Literal["moved", "preemptor", "platform"] = "moved"
    """Who pays for checkpoint, restore and redone work."""
    idle: Literal["proportional", "even", "platform"] = "proportional"
    """How capacity that no pod reserved is divided."""
    overhead: Literal["proportional", "even", "platform"] = "proportional"
    """How cluster overhead is divided."""
    hosted_api: Literal["charge", "show"] = "charge"
    """`show` keeps hosted APIs off statements and budgets, for teams that pay their providers themselves."""


class Service(Section):
    team: str | None = None
    """The team that pays for requests and holds that name this service and no team."""
    aliases: list[str] = []
    """Other names for this service."""
    min_score: float | None = None
    """The lowest score that passes, for outcomes with a score and no verdict."""
    min_pass_rate: float | None = Field(default=None, ge=0, le=1)
    """The share of graded tasks that must pass, from 0 to 1."""
    min_on_time_rate: float | None = Field(default=None, ge=0, le=1)
    """The share of passed tasks that must be on time; by default `min_pass_rate`."""
    min_graded: int = Field(default=30, ge=0)
    """With fewer graded tasks, the requirement is not judged."""
    deadline_ms: float | None = Field(default=None, gt=0)
    """The longest `latency_ms` that is on time."""
    ttft_ms: float | None = Field(default=None, gt=0)
    """The target for time to first token."""
    tpot_ms: float | None = Field(default=None, gt=0)
    """The target for time per output token."""
    sampled: bool | None = None
    """`true` if the graded tasks are a random sample. `false` if a task without a verdict is not verified."""
    sample_rate: float | None = Field(default=None, gt=0, le=1)
    """The share of tasks that the sample holds, where neither traces nor pending rows list the others."""
    graders: list[str] = []
    """Whose verdicts count, the most trusted first. With `sampled`, the first corrects the second."""
    review_hourly_rate: float | None = Field(default=None, ge=0)
    """What an hour of human review costs. It never enters the chargeback."""

    @property
    def required_on_time_rate(self) -> float | None:
        return self.min_pass_rate if self.min_on_time_rate is None else self.min_on_time_rate


class Team(Section):
    aliases: list[str] = []
    """Other names for this team."""
    department: str | None = Field(default=None, pattern=r"\S")
    """The department that it belongs to, for `--by department`."""
    cost_center: str | None = None
    """The cost centre on statements and in the journal. Quote it, to keep leading zeros."""
    gl_account: str | None = None
    """The account that the journal debits."""
    monthly_budget: float | None = Field(default=None, ge=0)
    """The budget that the month's forecast is held against."""
    workloads: list[str] = []
    """Other teams' workloads, and any not yet billed, that its tokens may name in pushes (`"prod/ml/vllm-*"`)."""


class Workload(Section):
    name: str | None = Field(default=None, pattern=r"^[^/]*[^/\s][^/]*$")
    """One lasting name, in place of the controller's, for all the pods that fit."""
    replica_label: str | None = None
    """Pods with one value of this label serve a request together."""
    follows: str | None = None
    """The workload that this router or cache serves. Its cost is divided as that workload's is."""
    mig: str | None = Field(default=None, pattern=r"^[1-7]g\.\d+gb(\+\S+)?$")
    """The MIG profile that each pod holds, such as `"3g.40gb"`, where no label or metric tells it."""
    gpu_share: float | None = Field(default=None, gt=0, le=1)
    """The part of a card that each pod holds, or that each GPU in its bill stands for: 0.25 for four time slices."""
    split: Literal["seconds", "tokens"] = "seconds"
    """What divides this workload's serving cost among its users."""
    output_token_weight: float = Field(default=4.0, gt=0)
    """How many input tokens one output token counts as, under `split = "tokens"`."""
    cached_token_weight: float = Field(default=0.1, ge=0, le=1)
    """How many input tokens one cached input token counts as, under `split = "tokens"`."""
    session_timeout_s: float | None = Field(default=None, gt=0, le=86_400)
    """Derive session holds: a pod stays with a `session_id` for this long after each request."""
    checkpoint_s: float | None = Field(default=None, gt=0, le=86_400)
    """Derive preemption holds: a preempted pod spends this long on its checkpoint."""

    @model_validator(mode="after")
    def _one_part(self) -> Self:
        if self.mig and self.gpu_share:
            raise ValueError("mig and gpu_share both say what part of a card a pod holds; keep one")
        return self


class Cluster(Section):
    currency: str | None = None
    """The ISO 4217 code of this cluster's prices in OpenCost, if it is not the home's. It needs exchange rates."""
    retired_on: date | None = None
    """The day on which it was shut down or renamed. From then on, closes and forecasts expect no bill of it."""
    focus: dict[str, str] | list[dict[str, str]] = []
    """Its lines in a FOCUS bill: `{ SubAccountId = "1234", "Tags.team" = "ml-*" }`, or a list of which any may fit."""

    @field_validator("currency")
    @classmethod
    def _known_currency(cls, code: str | None) -> str | None:
        if code is not None and code.upper() not in currency_codes():
            raise ValueError(f"{code!r} is an unknown currency; write its ISO 4217 code, such as USD, EUR or JPY")
        return code and code.upper()
