"""The JSON or JSON Lines that `promptfoo eval --output` writes. Each result is a task, and its provider the service."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ingest.sources import InputFile, ReadOptions
from ingest.sources.grading import content_id, deciding_score, objects, part, run_time
from models.core.errors import Flag
from models.core.settings import Settings

KINDS = ("outcomes",)
TITLE = "promptfoo's results"
_NOT_AN_ASSERTION = 2
"""The `failureReason` of a result that broke before it had a verdict."""
_GRADER_DOWN = re.compile(r"API (call |response )?error|Could not extract JSON from|No output$|Error parsing output")
"""How versions from before `graderError` begin the reason."""


def recognises(file: InputFile) -> bool:
    if '"results"' in file.head and "successes" in part(summary := _summary(file), "stats"):
        return isinstance(summary.get("results"), list)
    return file.is_json and {"promptIdx", "testIdx", "success"} <= part(next(file.json_lines(), None)).keys()


def records(file: InputFile, kind: str, options: ReadOptions, settings: Settings) -> Iterator[dict[str, object]]:
    summary = _summary(file)
    results = objects(file, summary["results"] if "stats" in summary else list(file.json_lines()), "results")
    finished_at = run_time(file, options, summary.get("timestamp") or next(filter(None, map(_time, results)), None))
    names = (name for result in results for name in part(result, "namedScores"))
    metric = deciding_score(file, names, options) if options.score else None
    _add_warnings(file, results, options)
    run = part(file.document).get("evalId") or summary.get("timestamp") or content_id(file)
    for number, result in enumerate(results):
        if _is_cached(result):
            continue
        verdict, score = _verdict(result), part(result, "namedScores").get(metric or "")
        if metric and _is_ungraded(result, metric):
            verdict, score = "pending", None
        elif metric and verdict != "error":
            verdict = "pending" if score is None else None
        yield {
            "service": _provider(result),
            "task_id": result.get("id") or f"{run}/{number}",
            "finished_at": finished_at,
            "verdict": verdict,
            "score": score,
            "latency_ms": result.get("latencyMs"),
            "task_type": _provider(result),
        }


def _summary(file: InputFile) -> Mapping[str, Any]:
    """The command wraps it in `results`; the library's `evaluate` does not."""
    return part(file.document, "results") or part(file.document)


def _provider(result: Mapping[str, Any]) -> object:
    return part(result, "provider").get("label") or part(result, "provider").get("id")


def _is_cached(result: Mapping[str, Any]) -> bool:
    return bool(part(result, "response").get("cached"))


def _time(result: Mapping[str, Any]) -> object:
    """A line has no time of its own, but the run's id or a fresh reply's header may."""
    if in_id := re.search(r"20\d\d-\d\d-\d\dT[\d:]{8}", str(result.get("evaluationId"))):
        return f"{in_id[0]}Z"
    return None if _is_cached(result) else part(result, "response", "metadata", "http", "headers").get("date")


def _is_ungraded(result: Mapping[str, Any], metric: str | None = None) -> bool:
    """The model answered, and it was the grader that broke: as a whole, or on every assertion that did not pass."""
    grading, response = part(result, "gradingResult"), part(result, "response")
    if not grading:
        return bool(result.get("error")) and response.get("output") is not None and not response.get("error")
    checks = [one for one in grading.get("componentResults") or [grading] if not one.get("componentResults")]
    failed = [one for one in checks if one.get("pass") is False]
    if metric:  # one broken assertion already drags its score down
        return any(_is_grader_error(one) for one in failed if part(one, "assertion").get("metric") == metric)
    return result.get("success") is False and bool(failed) and all(map(_is_grader_error, failed))


def _is_grader_error(check: Mapping[str, Any]) -> bool:
    return part(check, "metadata").get("graderError") is True or bool(_GRADER_DOWN.match(str(check.get("reason"))))


def _verdict(result: Mapping[str, Any]) -> str | None:
    grading = part(result, "gradingResult")
    if _is_ungraded(result):
        return "pending"
    if result.get("failureReason") == _NOT_AN_ASSERTION or (result.get("error") and not grading):
        return "error"
    if result.get("success") is False:
        return "fail"
    is_checked = grading and grading.get("reason") != "No assertions"
    return "pass" if result.get("success") is True and is_checked else "pending"


def _add_warnings(file: InputFile, results: list[dict[str, Any]], options: ReadOptions) -> None:
    if ungraded := sum(map(_is_ungraded, results)):
        file.warn(f"results whose grader was down are pending, not failed: {ungraded:,}. Run them again.")
    if unchecked := sum(_verdict(result) == "pending" for result in results) - ungraded:
        file.warn(f"results with no assertions are pending, not passed: {unchecked:,}.")
    if cached := sum(map(_is_cached, results)):
        file.warn(f"cached replies cost nothing, and are left out: {cached:,}. Run with --no-cache.")
    if "service" in options.set and len({str(_provider(result)) for result in results}) > 1:
        file.warn(
            "all providers count as one service.",
            Flag("value PROVIDER=SERVICE", "To separate them, name each <how> instead."),
        )
