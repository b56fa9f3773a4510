"""The settings, as the `$parameters` that any SQL file may mention and the variables that macros read."""

import json
from typing import Any

from models.core.days import LOOKBACK, TASK_REST
from models.core.profiles import profiles
from models.core.providers import PROVIDER_ALIASES
from models.core.settings import Settings, name_key
from models.core.settings.accounting import REVIEWERS
from models.core.settings.base import label_key
from models.core.sql import Connection, literal


def setting_parameters(settings: Settings) -> dict[str, Any]:
    owners = settings.owners
    return {
        "timezone": settings.timezone,
        "lookback": LOOKBACK.days,
        "task_rest": TASK_REST.days,
        "reviewers": list(REVIEWERS),
        "currency": settings.currency,
        "stored_currency": settings.stored_currency,
        "invoice_tolerance": settings.finance.invoice_tolerance,
        "gap_days": settings.limits.gap_days,
        "team_labels": [label_key(label) for label in owners.team_labels],
        "service_labels": [label_key(label) for label in owners.service_labels],
        "report_labels": [label_key(label) for label in owners.report_labels],
        "fallback": owners.fallback,
        "platform_team": settings.team_key(owners.platform_team),
        "overhead_namespaces": owners.overhead_namespaces,
        "latency_targets": sorted({one.ttft_ms for one in settings.services.values() if one.ttft_ms is not None}),
        "exporters": sorted({one.exporter for one in profiles(settings).values() if one.exporter}),
        **{f"{name}_policy": choice for name, choice in settings.policy},
    }


def setting_variables(settings: Settings) -> dict[str, dict[str, str]]:
    """The maps that macros read with `getvariable`, since a macro can have no `$parameter`."""
    return {
        "provider_aliases": PROVIDER_ALIASES,
        "team_aliases": settings.team_aliases,
        "service_aliases": settings.service_aliases,
        "service_teams": {
            name_key(name): settings.team_key(service.team)
            for name, service in settings.services.items()
            if service.team
        },
    }


def set_variables(con: Connection, settings: Settings) -> None:
    for name, entries in setting_variables(settings).items():
        con.execute(f"set variable {name} = {literal(json.dumps(entries))}::json::map(varchar, varchar)")
