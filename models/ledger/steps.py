"""The build's steps, read from the SQL files.

Each file in a stage's folder is one SELECT, whose result is a table named after the file (without its
number) that the later steps can read. A header line publishes it:

    -- publish: by month, visible by team

`by day` and `by month` need a `day` column; `whole` is rewritten by every build. Who may see the rows is
`by team`, `by service`, `by workload`, `to admins` or `to all`. A step reads what is already published,
by an earlier stage or for earlier days, as `published_<table>`.
"""

import re
from dataclasses import dataclass
from functools import cache

from models.core import sql

FOLDERS = {
    "bill": ("bill",),
    "listening": ("listening",),
    "coverage": ("coverage",),
    "ledger": ("matching", "evidence", "holds", "attribution", "summaries"),
    "outcomes": ("outcomes",),
    "catalog": ("catalog",),
}
"""Each stage's folders, in the order that their steps run."""
_HEADER = re.compile(r"^-- publish: (?:by )?(day|month|whole), visible (?:by|to) (\w+)$", re.M)


@dataclass(frozen=True)
class Step:
    stage: str
    table: str
    select: str
    grain: str | None
    visible: str | None
    is_view: bool
    """`-- view` in the header: read once, so not worth storing."""


@cache
def steps(stage: str) -> tuple[Step, ...]:
    found = []
    for name in (name for folder in FOLDERS[stage] for name in sql.names_in(f"ledger/{folder}")):
        select = sql.text(name)
        header = _HEADER.search(select)
        table = re.sub(r"^.*/(\d+_)?", "", name)
        grain, visible = header.groups() if header else (None, None)
        found.append(Step(stage, table, select, grain, visible, "\n-- view\n" in select))
    return tuple(found)


@cache
def published_read_by(statement: str) -> frozenset[str]:
    return frozenset(re.findall(r"\bpublished_(\w+)", re.sub(r"--.*", "", statement)))


@cache
def published_tables() -> dict[str, Step]:
    return {step.table: step for stage in FOLDERS for step in steps(stage) if step.grain}
