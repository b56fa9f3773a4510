"""The re-charges in force. Only admins see them."""

from datetime import date
from typing import TypedDict

from models.published.snapshot import Snapshot


class Recharge(TypedDict):
    starts: date
    ends: date | None
    applies_to: str
    to_team: str
    share: float
    load_id: int


def recharges(snapshot: Snapshot) -> list[Recharge]:
    rows = snapshot.read(Recharge, "reports/recharges")
    for row in rows:
        row["to_team"] = snapshot.display_name("team", row["to_team"])
    return rows
