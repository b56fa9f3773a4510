"""Checks the names in new tariffs, reservations and token rates against the published bill."""

from collections.abc import Collection
from dataclasses import replace
from difflib import get_close_matches

from models.core import sql
from models.core.errors import Command, Message, Refused, Setting
from models.core.names import some_of
from models.core.sql import Connection
from models.published.snapshot import Snapshot
from models.warehouse.batch import Receipt

KINDS = ("tariffs", "reservations", "rates")


def check_names(con: Connection, snapshot: Snapshot, receipt: Receipt) -> Receipt:
    """Before the first bill, no name can be checked."""
    if receipt.is_repeat or receipt.kind not in KINDS or not snapshot.manifest.tables.get("workload_names"):
        return receipt
    if receipt.kind == "rates":
        return replace(receipt, warnings=(*receipt.warnings, *_self_hosted(con, snapshot, receipt)))
    for row in sql.fetch(con.execute(f"from raw.{receipt.kind} where load_id = ?", [receipt.id])):
        place = f"{receipt.name}, the row from {row['starts']}"
        if receipt.kind == "tariffs":
            _check_workload(snapshot, place, row["workload"])
        else:
            _check_reservation(snapshot, place, row)
    return receipt


def _check_workload(snapshot: Snapshot, place: str, name: str) -> None:
    known = snapshot.rows("operations/known_names", workload=name, cluster=None, gpu_model=None)
    fitting = [row["name"] for row in known if row["role"] == "workload" and row["fits"]]
    if not fitting:
        raise Refused(
            f"{place}: no bill has a workload {name!r}.",
            _nearest(name, [row["name"] for row in known if row["role"] == "workload"]),
            Command("report ledger --by workload", "List the workloads <how>."),
        )
    if len(fitting) > 1:
        raise Refused(f"{place}: {name!r} names several workloads ({some_of(fitting)}). Give one in full.")


def _check_reservation(snapshot: Snapshot, place: str, row: sql.Row) -> None:
    known = snapshot.rows("operations/known_names", workload=None, cluster=row["cluster"], gpu_model=row["gpu_model"])
    settings = snapshot.settings
    teams = {*map(settings.team_key, [*settings.teams, settings.owners.platform_team])}
    teams |= {settings.team_key(one["name"]) for one in known if one["role"] == "team"}
    if settings.team_key(row["team"]) not in teams:
        raise Refused(
            f"{place}: no bill and no setting has a team {row['team']!r}.",
            _nearest(row["team"], teams),
            Setting("teams.NAME", "If it has run nothing yet, add it <how>."),
        )
    for role in ("cluster", "gpu_model"):
        names = [one for one in known if one["role"] == role]
        if row[role] and not any(one["fits"] for one in names):
            raise Refused(
                f"{place}: no bill has a {role} {row[role]!r}. Leave it empty, or name one of these, where * is a "
                f"wildcard: {some_of((one['name'] for one in names), 10) or 'none is known'}."
            )


def _nearest(name: str, known: Collection[str]) -> str:
    near = get_close_matches(name, sorted(known), n=3, cutoff=0.5)
    return f"Did you mean {' or '.join(near)}?" if near else ""


def _self_hosted(con: Connection, snapshot: Snapshot, receipt: Receipt) -> list[str]:
    served = snapshot.column(str, "operations/own_models")
    external = [name for name, route in snapshot.settings.models.items() if route in ("external", ["external"])]
    found = sql.rows(con, "operations/self_hosted_rates", load_id=receipt.id, served=served, external=external)
    warning = Message(
        f"{receipt.name} has a token rate for {some_of(row['model'] for row in found)}, which runs on your own GPUs. "
        "Rates price only hosted APIs.",
        Command("load tariffs FILE", "To charge teams by the token, load a tariff <how>."),
    )
    return [warning] if found else []
