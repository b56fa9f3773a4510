"""What the readers of other tools' outcomes share."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import Any

from ingest.files.headers import listed, resolve_columns
from ingest.files.questions import AmbiguousFile, Question
from ingest.files.table import normalised
from ingest.sources import InputFile, ReadOptions
from models.core.errors import Flag, Refused
from models.core.kinds import KINDS


def deciding_score(file: InputFile, names: Iterable[str], options: ReadOptions) -> str | None:
    """The score that the user chose, or the only one. Several are never combined or guessed among."""
    known = sorted(set(names))
    file.used_options.add("score")
    if options.score in known or (len(known) < 2 and not options.score):
        return options.score or next(iter(known), None)
    if not known:
        raise Refused(
            f"{file.name} has no score named {options.score!r}, nor any other.", Flag("score", "Choose none <how>.")
        )
    problem = f"it has no score named {options.score!r}" if options.score else "it has several scores"
    question = Question("score", f"{problem}, and one must decide what passes", {name: name for name in known})
    raise AmbiguousFile(file.name, [question])


def mapped_columns(file: InputFile, options: ReadOptions) -> dict[str, str]:
    """The user's --map, which overrides a preset: ours, or one of --leave-out, to a key of `table_rows`."""
    file.used_options.add("map")
    chosen = resolve_columns(options.map, KINDS["outcomes"], "--map")
    for ours, theirs in chosen.items():
        if theirs and normalised(theirs) not in file.columns:
            has = listed(file.table.headers if file.table else ())
            raise Refused(f"{file.name} has no column {theirs!r}, which is mapped to {ours}. It has: {has}.")
    chosen |= {name: name for name in options.leave_out if normalised(name) in file.columns}
    return {ours: normalised(theirs) for ours, theirs in chosen.items()}


def run_time(file: InputFile, options: ReadOptions, own: object) -> object:
    """When a run's tasks finished. A file's own date changes as it is copied, so that is never used."""
    given = resolve_columns(options.set, KINDS["outcomes"], "--set").get("finished_at")
    only_day = options.first_day if options.first_day == options.last_day else None
    if not (time := own or given or only_day):
        raise Refused(
            f"{file.name} does not say when it was run.", Flag("set finished_at=TIME", "Give the time <how>.")
        )
    return time


def content_id(file: InputFile) -> str:
    """Stands for a run that has no id, so that its tasks replace only themselves."""
    with file.path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()[:12]


def part(value: object, *path: str) -> Mapping[str, Any]:
    """The object at a path in parsed JSON; empty where there is anything else."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def objects(file: InputFile, items: object, what: str) -> list[dict[str, Any]]:
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise Refused(f"{file.name}: its {what} are not a list of objects. Export it again, unedited.")
    return items
