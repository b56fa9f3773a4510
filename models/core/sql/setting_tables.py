"""The settings, as small tables that SQL can join."""

import json
from collections.abc import Callable
from typing import Any

from models.core.profiles import metrics
from models.core.settings import Settings, name_key
from models.core.sql import literal
from models.core.states import FAMILIES, STATES

_Table = tuple[dict[str, str], Callable[[Settings], list[dict[str, Any]]]]


def _columns(**by_type: str) -> dict[str, str]:
    return {column: sql_type for sql_type, columns in by_type.items() for column in columns.split()}


def _model_routes(settings: Settings) -> list[dict[str, Any]]:
    return [
        {"model": model, "pattern": pattern}
        for model, patterns in settings.models.items()
        for pattern in ([patterns] if isinstance(patterns, str) else patterns)
    ]


SETTING_TABLES: dict[str, _Table] = {
    "states": (
        _columns(varchar="state family", integer="position family_position"),
        lambda _: [
            {
                "state": name,
                "family": state.family,
                "position": position,
                "family_position": list(FAMILIES).index(state.family),
            }
            for position, (name, state) in enumerate(STATES.items())
        ],
    ),
    "team_settings": (
        _columns(varchar="team team_key cost_center gl_account", double="monthly_budget"),
        lambda settings: [
            {**team.model_dump(), "team": name.strip(), "team_key": name_key(name)}
            for name, team in settings.teams.items()
        ],
    ),
    "service_settings": (
        _columns(
            varchar="service service_key team",
            double="min_score min_pass_rate min_on_time_rate deadline_ms ttft_ms tpot_ms review_hourly_rate",
            integer="min_graded",
            boolean="sampled",
        ),
        lambda settings: [
            {**service.model_dump(), "service": name.strip(), "service_key": name_key(name)}
            for name, service in settings.services.items()
        ],
    ),
    "namespace_owners": (
        _columns(varchar="namespace team"),
        lambda settings: [{"namespace": key, "team": team} for key, team in settings.owners.namespaces.items()],
    ),
    "model_routes": (_columns(varchar="model pattern"), _model_routes),
    "metric_names": (
        _columns(varchar="name signal", integer="rank"),
        lambda settings: [{**one._asdict(), "rank": rank} for rank, one in enumerate(metrics(settings))],
    ),
    "workload_patterns": (
        _columns(varchar="pattern split", double="output_token_weight session_timeout_s checkpoint_s"),
        lambda settings: [{**one.model_dump(), "pattern": key} for key, one in settings.workloads.items()],
    ),
}


def select_setting_table(name: str, settings: Settings) -> str:
    columns, rows = SETTING_TABLES[name]
    return select_rows(rows(settings), columns)


def select_rows(rows: list[dict[str, Any]], columns: dict[str, str]) -> str:
    """A SELECT of a few rows from Python, typed even when there are none."""
    content, shape = literal(json.dumps(rows, default=str)), literal(json.dumps([columns]))
    return f"select unnest(from_json({content}, {shape}), max_depth := 2)"
