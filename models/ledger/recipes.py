"""By stage, a hash of its SQL and of the settings that this SQL reads. When it changes, all days are rebuilt."""

import hashlib
import json
import re
import threading
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from cachetools import LRUCache, cached

from models.core import sql
from models.core.settings import Settings
from models.core.sql.parameters import setting_parameters, setting_variables
from models.core.sql.setting_tables import SETTING_TABLES
from models.ledger.stages import BILL, CATALOG, LEDGER, OUTCOMES, STAGES, Stage
from models.ledger.steps import steps
from models.warehouse.connection import MACROS

_FILE_LAYOUT = 2
"""Raise it when the builder divides tables into files in another way."""
_TOKEN = re.compile(r"--.*|('[^']*'|\$?\w+|\S)")
_NAMES_ONLY = {"service_settings": {"service", "service_key"}, "team_settings": {"team", "team_key"}}
"""A row that has nothing else for a stage changes nothing in it, so setting a budget builds no day again."""
_NOT_READ_BY_USAGE = {
    *("$team_labels", "$service_labels", "$report_labels", "$fallback", "$currency", "$stored_currency"),
    *("'team_aliases'", "'service_aliases'", "namespace_owners", "cluster_currencies"),
}
"""These change only the bill's owners and prices."""


class _Code(NamedTuple):
    digest: str
    words: frozenset[str]


@cached(LRUCache(100), key=Settings.model_dump_json, lock=threading.Lock())
def recipes(settings: Settings) -> Mapping[str, str]:
    parameters = {f"${name}": value for name, value in setting_parameters(settings).items()}
    values = parameters | {f"'{name}'": value for name, value in setting_variables(settings).items()}
    hashes: dict[str, str] = {}
    before = f"{_FILE_LAYOUT} {settings.timezone}"  # the zone cuts the days
    for stage in STAGES:
        code = _code(stage)
        read = {name: value for name, value in values.items() if name in code.words}
        read |= {name: _cells(name, settings, code.words) for name in SETTING_TABLES if name in code.words}
        if stage is CATALOG:  # it also publishes what Python works out
            read |= parameters
        if stage is OUTCOMES:  # of the charges it reads only the tasks' costs, and follows those day by day
            before = hashes[LEDGER.name]
        if stage is LEDGER:
            before += hashes[BILL.name]
        hashes[stage.name] = _digest([before, code.digest, read])
        if stage is BILL:
            read = {name: read[name] for name in read.keys() - _NOT_READ_BY_USAGE}
        before = _digest([before, code.digest, read])
    return hashes


def sections_read(settings: Settings) -> set[str]:
    """Those that differ from their defaults in a way that some stage can tell."""
    own, defaults = recipes(settings), Settings()
    return {name for name, default in defaults if recipes(settings.model_copy(update={name: default})) != own}


def tokens(statement: str) -> list[str]:
    """Without comments and layout."""
    return [token for token in _TOKEN.findall(statement) if token]


@cache
def with_macros(statement: str) -> tuple[str, ...]:
    """Its tokens, and those of the macros that it calls."""
    found = tokens(statement)
    words = {token.lower() for token in found}
    for name, body in reversed(_macros().items()):  # a macro can call only those before it
        if name in words:
            found += body
            words.update(token.lower() for token in body)
    return tuple(found)


def _cells(table: str, settings: Settings, words: frozenset[str]) -> list[dict[str, Any]]:
    columns, rows = SETTING_TABLES[table]
    read = words.intersection(columns)
    named = [{name: row[name] for name in read if row.get(name) is not None} for row in rows(settings)]
    names = _NAMES_ONLY.get(table)
    return [row for row in named if not names or any(row[name] is not False for name in row.keys() - names)]


@cache
def _code(stage: Stage) -> _Code:
    parts = [(step.table, step.grain, with_macros(step.select)) for step in steps(stage.name)]
    return _Code(_digest(parts), frozenset(token.lower() for *_, found in parts for token in found))


@cache
def _macros() -> dict[str, list[str]]:
    bodies = [tokens(one) for file in MACROS for one in re.split(r"^create macro ", sql.text(file), flags=re.M)]
    return {body[0]: body for body in bodies if body}


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:16]
