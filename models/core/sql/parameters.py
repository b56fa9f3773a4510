"""The settings, as the `$parameters` that any SQL file may mention."""

from typing import Any

from models.core.settings import Settings
from models.core.settings.base import label_key


def setting_parameters(settings: Settings) -> dict[str, Any]:
    owners = settings.owners
    return {
        "timezone": settings.timezone,
        "currency": settings.currency,
        "team_labels": [label_key(label) for label in owners.team_labels],
        "service_labels": [label_key(label) for label in owners.service_labels],
        "fallback": owners.fallback,
        "platform_team": settings.team_key(owners.platform_team),
        "overhead_namespaces": owners.overhead_namespaces,
        **{f"{name}_policy": choice for name, choice in settings.policy},
    }
