"""The build's stages, in order, and what each depends on."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from models.core import profiles, sql
from models.core.operators import operators
from models.core.settings import Settings
from models.ledger.steps import steps


@dataclass(frozen=True)
class Stage:
    name: str
    kinds: tuple[str, ...]
    """The inputs whose changes make a day stale."""
    settings: Callable[[Settings], object]
    """The settings that it reads, beyond those of the stages that it follows."""
    follows: tuple[str, ...] = ()


def _services(settings: Settings, *fields: str) -> object:
    chosen = {name: one.model_dump(include={*fields}, exclude_defaults=True) for name, one in settings.services.items()}
    return {name: values for name, values in chosen.items() if values}


BILL = Stage(
    "bill",
    ("allocations", "assets"),
    lambda s: (s.timezone, s.owners, s.team_aliases, s.service_aliases, operators(s), s.workloads),
)
LISTENING = Stage("listening", (*BILL.kinds, "requests", "metrics"), lambda s: s.models, ("bill",))
COVERAGE = Stage("coverage", (), lambda _: None, ("listening",))
LEDGER = Stage(
    "ledger",
    (*LISTENING.kinds, "holds", "sweeps"),
    lambda s: (s.policy, s.workloads, profiles.metrics(s), _services(s, "team", "ttft_ms")),
    ("coverage",),
)
OUTCOMES = Stage("outcomes", ("outcomes",), lambda s: _services(s, "min_score", "deadline_ms"), ("ledger",))
CATALOG = Stage("catalog", (), lambda _: None, ("outcomes",))


def recipes(settings: Settings) -> dict[str, str]:
    """By stage, a hash that changes whenever its SQL or its settings do, and all its days with them."""
    hashes: dict[str, str] = {}
    for stage in (BILL, LISTENING, COVERAGE, LEDGER, OUTCOMES, CATALOG):
        inputs = [_code(stage.name), stage.settings(settings), [hashes[name] for name in stage.follows]]
        encoded = json.dumps(inputs, sort_keys=True, default=lambda section: section.model_dump(mode="json"))
        hashes[stage.name] = hashlib.sha256(encoded.encode()).hexdigest()[:16]
    return hashes


@cache
def _code(folder: str) -> list[str]:
    shared = [sql.text("core/macros"), sql.text("ledger/macros")]
    return shared + [part for step in steps(folder) for part in (step.table, step.select)]
