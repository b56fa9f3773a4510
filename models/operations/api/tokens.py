"""Bearer tokens. Each is 256 random bits, so an unsalted hash is enough."""

import hashlib
import json
import re
import secrets
import sqlite3
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple, TypedDict

from models.core.days import now
from models.core.errors import Command, Refused
from models.core.home import Home
from models.operations.access import require_admin
from models.operations.api.database import opened, select, transaction

PREFIX = "gsp_"


class Token(NamedTuple):
    name: str
    teams: frozenset[str] | None
    """None for an admin's."""
    can_write: bool


class Listed(TypedDict):
    name: str
    role: str
    teams: list[str] | None
    can_write: bool
    created_at: datetime
    created_by: str


def create(home: Home, name: str, teams: Sequence[str] | None, *, can_write: bool) -> str:
    require_admin(home)
    if not re.fullmatch(r"\w[\w .@-]{0,63}", name):
        raise Refused(f"{name!r} cannot name a token. Use up to 64 letters, digits, dots and dashes.")
    if teams is not None and not all(team.strip() for team in teams):
        raise Refused("A team's name is empty. Give it as the reports spell it.")
    secret = PREFIX + secrets.token_hex(32)
    with opened(home) as con, transaction(con):
        if con.execute("select 1 from tokens where name = ? and revoked_at is null", [name]).fetchall():
            raise Refused(f"There is already a token {name}. Choose another name, or revoke that one first.")
        row = (_hash(secret), name, json.dumps(teams), can_write, now().isoformat(), home.actor)
        con.execute("insert into tokens values (?, ?, ?, ?, ?, ?, null)", row)
    return secret


def revoke(home: Home, name: str) -> None:
    require_admin(home)
    with opened(home) as con:
        revoking = "update tokens set revoked_at = ? where name = ? and revoked_at is null"
        if not con.execute(revoking, [now().isoformat(), name]).rowcount:
            raise Refused(f"There is no token {name}.", Command("token list", "List them <how>."))


def listed(home: Home) -> list[Listed]:
    require_admin(home)
    return [
        Listed(
            name=row["name"],
            role="team" if json.loads(row["teams"]) else "admin",
            teams=json.loads(row["teams"]),
            can_write=bool(row["can_write"]),
            created_at=datetime.fromisoformat(row["created_at"]),
            created_by=row["created_by"],
        )
        for row in select(home, "select * from tokens where revoked_at is null order by name")
    ]


def find(con: sqlite3.Connection, secret: str) -> Token | None:
    for row in con.execute("select * from tokens where hash = ? and revoked_at is null", [_hash(secret)]).fetchall():
        return Token(row["name"], teams_from(row["teams"]), bool(row["can_write"]))
    return None


def teams_from(stored: str) -> frozenset[str] | None:
    teams = json.loads(stored)
    return None if teams is None else frozenset(teams)


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
