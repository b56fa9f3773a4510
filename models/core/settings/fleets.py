"""How an operator's labels tie pods into workloads and replicas."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from models.core.settings.base import Section, valid_pattern


def _regular(expression: str) -> str:
    if re.search(r"\(\?<?[=!]|\\[1-9]", valid_pattern(expression)):
        raise ValueError(
            f"{expression!r} uses lookaround or a backreference, which is not supported; list the names instead"
        )
    return expression


Expression = Annotated[str, AfterValidator(_regular)]


class Operator(Section):
    name_label: str | None = None
    """The label that marks the operator's pods and names their workload."""
    only: str | None = Field(default=None, pattern=r"^[^=]+=[^=]+$")
    """A `label=value` that the pods must also have."""
    name_ending: Expression = ""
    """A regular expression for a rollout suffix to remove from the name."""
    replica_labels: list[str] = []
    """Pods that share these labels' values form one replica."""
    leader: str | None = Field(default=None, pattern=r"^[^=]+=[^=]+$")
    """The `label=value` of a replica's default lead pod."""
    has_spares: bool = False
    """Replicas may have spare GPU pods, which follow a GPU lead only while active."""
    role_labels: list[str] = []
    """Labels that name a pod's role, in order of preference."""
    prefill_roles: list[str] = []
    """Roles whose requests and tokens another role already counts."""
    helper_roles: list[str] = []
    """Roles such as frontends, which add cost but are not replicas."""
    generic_services: Expression = ""
    """A regular expression for service labels to ignore."""
    revision_label: str | None = None
    """The revision's label. A service label with the same value is ignored."""
