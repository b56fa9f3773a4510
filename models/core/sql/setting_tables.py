"""The settings, as small tables that SQL can join."""

import json
import re
from collections.abc import Callable
from typing import Any

from models.core.days import start_of
from models.core.profiles import metrics, profiles
from models.core.settings import Settings, name_key
from models.core.settings.base import label_key, with_packaged
from models.core.settings.fleets import Operator
from models.core.sql import literal
from models.core.states import STATES

_Table = tuple[dict[str, str], Callable[[Settings], list[dict[str, Any]]]]


def _columns(**by_type: str) -> dict[str, str]:
    return {column: sql_type for sql_type, columns in by_type.items() for column in columns.split()}


def _model_routes(settings: Settings) -> list[dict[str, Any]]:
    return [
        {"model": model, "model_like": re.sub(r"[%_\\]", r"\\\g<0>", model).replace("*", "%"), "pattern": pattern}
        for model, patterns in settings.models.items()
        for pattern in ([patterns] if isinstance(patterns, str) else patterns)
    ]


def _operators(settings: Settings) -> list[dict[str, Any]]:
    rows = []
    for position, one in enumerate(with_packaged(settings.operators, Operator, "operators").values()):
        leader_label, _, leader_value = (one.leader or "").partition("=")
        only_label, _, only_value = (one.only or "").partition("=")
        labels = {"name_label": one.name_label, "revision_label": one.revision_label}
        labels |= {"leader_label": leader_label, "only_label": only_label or None}
        lists = {"replica_labels": one.replica_labels, "role_labels": one.role_labels}
        rows.append(
            {**one.model_dump(), "position": position, "leader_value": leader_value, "only_value": only_value}
            | {column: label and label_key(label) for column, label in labels.items()}
            | {column: [*map(label_key, listed)] for column, listed in lists.items()}
        )
    return rows


def _workload_patterns(settings: Settings) -> list[dict[str, Any]]:
    """An entry that only says something else, such as a name, does not hide a shorter one's split or holds."""
    own = {"split", "output_token_weight", "cached_token_weight", "session_timeout_s", "checkpoint_s"}
    return [
        {**one.model_dump(), "pattern": key}
        for key, one in settings.workloads.items()
        if not (changed := one.model_dump(exclude_defaults=True)) or own & changed.keys()
    ]


SETTING_TABLES: dict[str, _Table] = {
    "states": (
        _columns(varchar="state family"),
        lambda _: [{"state": name, "family": state.family} for name, state in STATES.items()],
    ),
    "team_settings": (
        _columns(varchar="team team_key department cost_center gl_account", double="monthly_budget"),
        lambda settings: [
            {**team.model_dump(), "team": name.strip(), "team_key": name_key(name)}
            | {"department": departments.get(name_key(name))}
            for departments in [settings.departments]
            for name, team in settings.teams.items()
        ],
    ),
    "service_settings": (
        _columns(
            varchar="service service_key team",
            double="min_score min_pass_rate min_on_time_rate deadline_ms ttft_ms tpot_ms review_hourly_rate",
            integer="min_graded",
            boolean="sampled",
        )
        | {"graders": "varchar[]"},
        lambda settings: [
            {**service.model_dump(), "service": name.strip(), "service_key": name_key(name)}
            | {"graders": [*map(name_key, service.graders)] or None}
            for name, service in settings.services.items()
        ],
    ),
    "namespace_owners": (
        _columns(varchar="namespace team"),
        lambda settings: [{"namespace": key, "team": team} for key, team in settings.owners.namespaces.items()],
    ),
    "model_routes": (_columns(varchar="model model_like pattern"), _model_routes),
    "metric_names": (
        _columns(varchar="name signal profile", integer="rank"),
        lambda settings: [{**one._asdict(), "rank": rank} for rank, one in enumerate(metrics(settings))],
    ),
    "profile_rules": (
        _columns(varchar="profile unused_target")
        | dict.fromkeys(("engine_labels", "copy_labels", "breakdown_labels"), "varchar[]")
        | {"only": "map(varchar, varchar)"},
        lambda settings: [{**one.model_dump(), "profile": name} for name, one in profiles(settings).items()],
    ),
    "workload_patterns": (
        _columns(
            varchar="pattern split", double="output_token_weight cached_token_weight session_timeout_s checkpoint_s"
        ),
        _workload_patterns,
    ),
    "workload_naming": (
        _columns(varchar="pattern name replica_label follows"),
        lambda settings: [
            {**one.model_dump(), "pattern": key, "replica_label": one.replica_label and label_key(one.replica_label)}
            for key, one in settings.workloads.items()
            if one.name or one.replica_label or one.follows
        ],
    ),
    "workload_parts": (
        _columns(varchar="pattern", integer="mig_slices", double="gpu_share"),
        lambda settings: [
            {"pattern": key, "mig_slices": one.mig and int(one.mig[0]), "gpu_share": one.gpu_share}
            for key, one in settings.workloads.items()
            if one.mig or one.gpu_share
        ],
    ),
    "cluster_currencies": (
        _columns(varchar="cluster currency"),
        lambda settings: [{"cluster": key, "currency": code} for key, code in settings.cluster_currencies.items()],
    ),
    "retired_clusters": (
        _columns(varchar="cluster", timestamp="retired_at"),
        lambda settings: [
            {"cluster": name_key(name), "retired_at": start_of(one.retired_on, settings.zone)}
            for name, one in settings.clusters.items()
            if one.retired_on
        ],
    ),
    "operators": (
        _columns(
            varchar="name_label name_ending leader_label leader_value generic_services revision_label "
            "only_label only_value",
            integer="position",
            boolean="has_spares",
        )
        | dict.fromkeys(("replica_labels", "role_labels", "prefill_roles", "helper_roles"), "varchar[]"),
        _operators,
    ),
}


def select_setting_table(name: str, settings: Settings) -> str:
    columns, rows = SETTING_TABLES[name]
    return select_rows(rows(settings), columns)


def select_rows(rows: list[dict[str, Any]], columns: dict[str, str]) -> str:
    """A SELECT of a few rows from Python, typed even when there are none."""
    content, shape = literal(json.dumps(rows, default=str)), literal(json.dumps([columns]))
    return f"select unnest(from_json({content}, {shape}), max_depth := 2)"
