"""The settings, as the `$parameters` that any SQL file may mention."""

import re
from typing import Any

from models.core.settings import Settings


def setting_parameters(settings: Settings) -> dict[str, Any]:
    owners = settings.owners
    return {
        "timezone": settings.timezone,
        "currency": settings.currency,
        "team_labels": [_as_opencost_spells(label) for label in owners.team_labels],
        "service_labels": [_as_opencost_spells(label) for label in owners.service_labels],
        "fallback": owners.fallback,
        "platform_team": settings.team_key(owners.platform_team),
        "overhead_namespaces": owners.overhead_namespaces,
        **{f"{name}_policy": choice for name, choice in settings.policy},
    }


def _as_opencost_spells(label: str) -> str:
    return re.sub(r"[^A-Za-z0-9_]", "_", label)
