"""A test run that DeepEval saved as JSON. Each test case, or conversation, is a task."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ingest.sources import InputFile, ReadOptions
from ingest.sources.grading import content_id, deciding_score, objects, part, run_time
from models.core.settings import Settings

KINDS = ("outcomes",)
TITLE = "DeepEval's results"
_LISTS = ("testCases", "conversationalTestCases")


def recognises(file: InputFile) -> bool:
    is_named = any(f'"{name}"' in file.head for name in _LISTS)
    return is_named and any(isinstance(_run(file).get(name), list) for name in _LISTS)


def records(file: InputFile, kind: str, options: ReadOptions, settings: Settings) -> Iterator[dict[str, object]]:
    run, run_id = _run(file), content_id(file)
    cases = [case for name in _LISTS for case in objects(file, run.get(name) or [], "test cases")]
    metrics = [objects(file, case.get("metricsData") or [], "metrics") for case in cases]
    chosen = options.score and deciding_score(file, (one["name"] for own in metrics for one in own), options)
    saved_at = re.search(r"(20\d{6})_(\d{6})", file.name)  # the file holds no time, but its name does
    finished_at = run_time(file, options, saved_at and saved_at[1] + saved_at[2])
    pending = 0
    for number, (case, own) in enumerate(zip(cases, metrics, strict=True)):
        if chosen:
            verdict = _verdict([one for one in own if one["name"] == chosen])
        else:
            checks = [*own, *(case.get("classifications") or []), *filter(None, [case.get("expectationsData")])]
            verdict = _verdict([one for one in checks if not one.get("flaky")])
        pending += verdict == "pending"
        seconds = case.get("completionTime")  # runDuration is the grader's time
        yield {
            "task_id": f"{run_id}/{number}",
            "finished_at": finished_at,
            "verdict": verdict,
            "latency_ms": 1000 * seconds if isinstance(seconds, int | float) else None,
            "task_type": run.get("datasetAlias"),
        }
    if pending:
        file.warn(f"test cases that no metric could judge are pending, not failed: {pending:,}.")


def _run(file: InputFile) -> Mapping[str, Any]:
    return part(file.document, "testRunData") or part(file.document)


def _verdict(checks: list[dict[str, Any]]) -> str:
    """DeepEval counts a metric whose grader broke as failed, though it says nothing of the answer."""
    judged = [one["success"] for one in checks if not one.get("error") and one.get("success") is not None]
    if not all(judged):
        return "fail"
    return "pass" if judged and not any(one.get("error") for one in checks) else "pending"
