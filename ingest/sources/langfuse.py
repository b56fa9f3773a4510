"""Langfuse's scores, exported or from its API. Each trace is a task, however many scores it has."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ingest.sources import InputFile, ReadOptions
from ingest.sources.grading import deciding_score, mapped_columns, part
from models.core.errors import Refused
from models.core.settings import Settings

KINDS = ("outcomes",)
TITLE = "Langfuse's scores"
ZONE = "UTC"
_GRADES = ("NUMERIC", "BOOLEAN", "CATEGORICAL")


class Score(NamedTuple):
    """In order of precedence: the whole trace's over one step's, a person's over a program's, the latest."""

    is_of_whole: bool
    is_by_person: bool
    time: str
    name: str
    verdict: str
    number: str


def recognises(file: InputFile) -> bool:
    is_langfuses = not {"trace_id", "project_id", "subject_id"}.isdisjoint(file.columns)
    return is_langfuses and {"name", "data_type", "timestamp"} <= set(file.columns)


def records(file: InputFile, kind: str, options: ReadOptions, settings: Settings) -> Iterator[dict[str, object]]:
    mapped = mapped_columns(file, options)
    scores: dict[str, list[Score]] = defaultdict(list)
    details: dict[str, dict[str, object]] = {}
    if {"trace_id", "subject_id"}.isdisjoint(file.columns):
        raise Refused(f"{file.name} does not say which trace each score is for. Fetch it with fields=subject.")
    for row in map(_with_subject, file.table_rows()):
        task = row.get("trace_id") or row.get("session_id")
        if task and row["data_type"].upper() in _GRADES:
            scores[task].append(_score(row))
            details[task] = {"task_type": row.get("trace_name")} | {o: row.get(t) for o, t in mapped.items()}
    name = deciding_score(file, (score.name for own in scores.values() for score in own), options)
    disputed = 0
    for task, own in scores.items():
        candidates = [score for score in own if score.name == name]
        disputed += len({(score.verdict, score.number) for score in candidates}) > 1
        # The export has no time that is nearer to the task.
        record = {"task_id": task, "finished_at": min(score.time for score in own), "verdict": "pending"}
        has_whole = any(score.is_of_whole for score in candidates)
        latest = {score.is_by_person: score for score in sorted(candidates) if score.is_of_whole == has_whole}
        for grade in [_grade(score) for score in latest.values()] or [{}]:
            yield record | grade | details[task]
    if disputed:
        file.warn(f"traces whose {name} scores disagree: {disputed:,}. A human's score wins, then the latest.")
    paging = part(file.document, "meta")
    if paging.get("totalPages") not in (None, 0, 1) or paging.get("cursor"):
        file.warn("it is one page of several. Load them all, or the figure will be too high.")
    file.warn("traces that were never scored are not in it. If there are any, load them as pending.")


def _grade(score: Score) -> dict[str, object]:
    grader = "langfuse-annotation" if score.is_by_person else "langfuse-judge"
    return {"grader": grader, "recorded_at": score.time, "verdict": score.verdict, "score": _number(score.number)}


def _with_subject(row: dict[str, str]) -> dict[str, str]:
    """Version 3 of the API names what was scored as `subject`: a trace, an observation, a session or an experiment."""
    if kind := row.get("subject_kind"):
        return row | {"trace_id": row.get("subject_trace_id", ""), f"{kind.lower()}_id": row["subject_id"]}
    return row


def _number(text: str) -> float | str:
    """Langfuse writes a decimal point, so there is nothing to ask about 4.125."""
    try:
        return float(text)
    except ValueError:
        return text


def _score(row: dict[str, str]) -> Score:
    value, word = row.get("value", ""), row.get("string_value", "")
    grades = {"NUMERIC": ("", value), "BOOLEAN": (value or word, ""), "CATEGORICAL": (word or value, "")}
    return Score(
        not row.get("observation_id"),
        row.get("source", "").upper() == "ANNOTATION",
        row["timestamp"],
        row["name"],
        *grades[row["data_type"].upper()],
    )
