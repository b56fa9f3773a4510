"""Inspect AI's evaluation logs, as `.json` or `.eval`. Each epoch of a sample is a task of its own."""

from collections.abc import Iterator, Mapping
from typing import Any

from ingest.files.table import as_text
from ingest.sources import InputFile, ReadOptions
from ingest.sources.grading import deciding_score, objects, part
from models.core.errors import Refused
from models.core.settings import Settings

KINDS = ("outcomes",)
TITLE = "an Inspect AI log"
_HEADERS = ("header.json", "_journal/start.json")
"""A run that was killed has only the second."""
_PARTIAL = 0.5


def recognises(file: InputFile) -> bool:
    if members := file.members:
        return any(name in members for name in _HEADERS)
    return '"eval"' in file.head and {"task", "run_id"} <= part(file.document, "eval").keys()


def records(file: InputFile, kind: str, options: ReadOptions, settings: Settings) -> Iterator[dict[str, object]]:
    log, samples = _read(file)
    if not samples:
        raise Refused(f"{file.name} holds no samples. Run the evaluation without --no-log-samples.")
    run = part(log, "eval")
    # The run's task_id outlives `inspect eval-retry`, so the retry's log replaces the failed one.
    run_id = run.get("task_id") or run.get("run_id")
    ended = part(log, "stats").get("completed_at") or run.get("created")
    scores = [_scores(sample) for sample in samples]
    scorer = deciding_score(file, (name for own in scores for name in own), options)
    values = [own.get(scorer or "") for own in scores]
    is_binary = all(value in (0, 1) for value in values if isinstance(value, int | float))
    if scorer is None:
        file.warn("it is unscored, so its samples are pending. Run `inspect score` and load it again.")
    for sample, value in zip(samples, values, strict=True):
        seconds = sample.get("total_time")
        yield {
            "task_id": f"{run_id}/{sample.get('id')}/{sample.get('epoch', 1)}",
            "finished_at": sample.get("completed_at") or ended,
            "recorded_at": run.get("created"),
            "latency_ms": 1000 * seconds if isinstance(seconds, int | float) else None,
            "task_type": run.get("task"),
            "verdict": "error" if sample.get("error") else "pending",
            "score": None,
        } | _grade(value, is_binary, options)


def _read(file: InputFile) -> tuple[object, list[dict[str, Any]]]:
    if not (members := file.members):
        return file.document, objects(file, file.document.get("samples") or [], "samples")
    header = file.member_json(next(name for name in _HEADERS if name in members))
    if "summaries.json" in members:
        return header, objects(file, file.member_json("summaries.json"), "samples")
    wanted = ("id", "epoch", "scores", "error", "completed_at", "total_time")
    whole = (part(file.member_json(name)) for name in members if name.startswith("samples/"))
    return header, [{key: sample[key] for key in wanted if key in sample} for sample in whole]


def _scores(sample: Mapping[str, Any]) -> dict[str, object]:
    """By scorer. One that gives several values has an entry `scorer.key` for each."""
    found: dict[str, object] = {}
    by_scorer = part(sample, "scores") or ({"score": sample["score"]} if sample.get("score") else {})
    for name, score in by_scorer.items():
        value = part(score).get("value")
        found |= {f"{name}.{k}": v for k, v in value.items()} if isinstance(value, dict) else {name: value}
    return {name: value for name, value in found.items() if value is not None and value == value}


def _grade(value: object, is_binary: bool, options: ReadOptions) -> dict[str, object]:
    """A verdict where the value is one, else a score for the service's `min_score` to judge."""
    if value is None:
        return {}
    word = as_text(value)
    if word.lower() in map(str.lower, options.values):
        return {"verdict": word}
    if word == "P":
        return {"verdict": None, "score": _PARTIAL}
    if isinstance(value, int | float) and not is_binary:
        return {"verdict": None, "score": float(value)}
    return {"verdict": "fail" if word == "N" else word}
