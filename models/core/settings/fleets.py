"""How an operator's labels tie pods into workloads and replicas."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from models.core.settings.base import Section, valid_pattern


def _regular(expression: str) -> str:
    if re.search(r"\(\?<?[=!]|\\[1-9]", valid_pattern(expression)):
        raise ValueError(f"{expression!r} looks around or refers back, which is not supported; spell the names out")
    return expression


Expression = Annotated[str, AfterValidator(_regular)]


class Operator(Section):
    name_label: str | None = None
    """The pod label whose value names the workload. The operator applies to the pods that have it."""
    only: str | None = Field(default=None, pattern=r"^[^=]+=[^=]+$")
    """`label=value` that those pods must have too, where other pods have the `name_label` as well."""
    name_ending: Expression = ""
    """A regular expression for an ending of that name that changes with each rollout, and is cut off."""
    replica_labels: list[str] = []
    """Pods that agree on these labels serve a request together. Without any, each pod is a replica."""
    leader: str | None = Field(default=None, pattern=r"^[^=]+=[^=]+$")
    """`label=value` of the pod that leads its replica where no request or gauge names one."""
    has_spares: bool = False
    """A replica may hold GPU pods that do nothing, so one follows a lead with GPUs only while it is active."""
    role_labels: list[str] = []
    """Labels that name a pod's role in the workload; the first one present wins."""
    prefill_roles: list[str] = []
    """Roles whose requests and tokens another role counts again."""
    helper_roles: list[str] = []
    """Roles that pass requests on, such as a frontend. They add to the cost, and are no replicas."""
    generic_services: Expression = ""
    """A regular expression for service labels that name only the operator or a revision."""
    revision_label: str | None = None
    """The label that names the revision. A service label with the same value gives way too."""
