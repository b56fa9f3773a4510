"""The JSON that `promptfoo eval --output` writes. Each result is a task, and its provider the service."""

from collections.abc import Iterator, Mapping
from typing import Any

from ingest.files.opened import Opened
from ingest.files.options import ReadOptions
from ingest.sources.grading import deciding_score, objects, part, warn
from models.core.settings import Settings

KINDS = ("outcomes",)
TITLE = "promptfoo's results"
_NOT_AN_ASSERTION = 2
"""The `failureReason` of a call that broke before anything was checked."""


def recognises(file: Opened) -> bool:
    if '"results"' not in file.head:
        return False
    summary = _summary(file)
    return isinstance(summary.get("results"), list) and "successes" in part(summary, "stats")


def records(file: Opened, kind: str, options: ReadOptions, settings: Settings) -> Iterator[dict[str, object]]:
    summary = _summary(file)
    results = objects(file, summary["results"], "results")
    names = (name for result in results for name in part(result, "namedScores"))
    metric = deciding_score(file, names, options) if options.score else None
    _warn_of_traps(file, results, options)
    run = file.json().get("evalId") or summary.get("timestamp")
    for number, result in enumerate(results):
        verdict, score = _verdict(result), part(result, "namedScores").get(metric or "")
        if metric and verdict != "error":
            verdict = "pending" if score is None else None
        yield {
            "service": _provider(result),
            "task_id": result.get("id") or f"{run}/{number}",
            "finished_at": summary.get("timestamp"),
            "verdict": verdict,
            "score": score,
            "latency_ms": result.get("latencyMs"),
            "task_type": _provider(result),
        }


def _summary(file: Opened) -> Mapping[str, Any]:
    """The command wraps it in `results`; the library's `evaluate` does not."""
    return part(file.json(), "results") or part(file.json())


def _provider(result: Mapping[str, Any]) -> object:
    return part(result, "provider").get("label") or part(result, "provider").get("id")


def _verdict(result: Mapping[str, Any]) -> str | None:
    grading = part(result, "gradingResult")
    if result.get("failureReason") == _NOT_AN_ASSERTION or (result.get("error") and not grading):
        return "error"
    if result.get("success") is False:
        return "fail"
    is_checked = grading and grading.get("reason") != "No assertions"
    return "pass" if result.get("success") is True and is_checked else "pending"


def _warn_of_traps(file: Opened, results: list[dict[str, Any]], options: ReadOptions) -> None:
    if unchecked := sum(_verdict(result) == "pending" for result in results):
        warn(file, f"results with no assertions are pending, not passed: {unchecked:,}.")
    if cached := sum(bool(part(result, "response").get("cached")) for result in results):
        warn(file, f"cached replies used no GPU, and lower the figure: {cached:,}. Run with --no-cache.")
    if "service" in options.set and len({str(_provider(result)) for result in results}) > 1:
        warn(file, "all providers count as one service. To part them, use --value PROVIDER=SERVICE instead.")
