"""The build's steps, read from the SQL files.

Each file in a stage's folder is one SELECT, whose result is a table named after the file (without its
number) that the later steps can read. A header line publishes it:

    -- publish: by month, visible by team

`by day` and `by month` need a `day` column; `whole` is rewritten by every build. Who may see the rows is
`by team`, `by service`, `by workload`, `to admins` or `to all`. A step reads what is already published,
by an earlier stage or for earlier days, as `published_<table>`, which holds the days near its own, or as
`history_<table>`, which holds all.

`-- needs: a, b` promises that the step has no rows while all of those tables are empty, and it is then skipped.
That keeps a build cheap where a kind of input is absent.

`-- sweep: part` marks a step that reduces each changed window's requests. The rows of the other windows are added
to its own, from that part of `stored_sweeps`.
"""

import re
from dataclasses import dataclass, replace
from functools import cache

from models.core import sql
from models.ledger.stages import STAGES

FOLDERS = {stage.name: (stage.name,) for stage in STAGES} | {
    "usage": ("matching", "holds", "evidence", "usage"),
    "ledger": ("api", "attribution", "summaries"),
    "catalog": ("catalog", "outcome_days"),
}
"""Each stage's folders, in the order that their steps run."""
_PUBLISH = re.compile(r"publish: (?:by (day|month)|(whole)), visible (?:by (team|service|workload)|to (admins|all))")
_REUSED = re.compile(r"reused by: ((?:spark|month try)(?:, (?:spark|month try))*)")
_MEANT_AS_HEADER = re.compile(
    r"publish\w*\s*(:|by |whole)|view\W*$|(needs|sweep|reused by|with the files of)\s*:|.*, visible (by|to) \w+$", re.I
)


@dataclass(frozen=True)
class Step:
    stage: str
    table: str
    select: str
    grain: str | None = None
    visible: str | None = None
    is_view: bool = False
    """`-- view` in the header: read once, so not worth storing."""
    shares: str | None = None
    """`-- with the files of: X` in the header: on the days that step X has rows, X's published files are part of
    this table too, and are not written again."""
    needs: tuple[str, ...] = ()
    part: str | None = None
    reused_by: tuple[str, ...] = ()
    """`-- reused by: spark, month try` in the header: these also run it, over inputs of their own."""


@cache
def steps(stage: str) -> tuple[Step, ...]:
    names = [name for folder in FOLDERS[stage] for name in sql.names_in(f"ledger/{folder}")]
    return tuple(read_step(stage, name, sql.text(name)) for name in names)


def read_step(stage: str, name: str, select: str) -> Step:
    step = Step(stage, re.sub(r"^.*/(\d+_)?", "", name), select)
    for comment in map(str.strip, re.findall(r"^\s*--(.*)", select, re.M)):
        if (found := _PUBLISH.fullmatch(comment)) and not step.grain:
            step = replace(step, grain=found[1] or found[2], visible=found[3] or found[4])
        elif found := _REUSED.fullmatch(comment):
            step = replace(step, reused_by=tuple(found[1].split(", ")))
        elif found := re.fullmatch(r"with the files of: (\w+)", comment):
            step = replace(step, shares=found[1])
        elif found := re.fullmatch(r"needs: ([\w.]+(?:, [\w.]+)*)", comment):
            step = replace(step, needs=tuple(found[1].split(", ")))
        elif found := re.fullmatch(r"sweep: (\w+)", comment):
            step = replace(step, part=found[1])
        elif comment == "view":
            step = replace(step, is_view=True)
        elif _MEANT_AS_HEADER.match(comment):
            raise ValueError(f"models/{name}.sql: cannot read the header {comment!r}. See models/ledger/steps.py.")
    return step


@cache
def published_read_by(statement: str) -> frozenset[str]:
    return frozenset(
        word.removeprefix("published_") for word in sql.words_in(statement) if word.startswith("published_")
    )


@cache
def published_tables() -> dict[str, Step]:
    return {step.table: step for stage in FOLDERS for step in steps(stage) if step.grain}
