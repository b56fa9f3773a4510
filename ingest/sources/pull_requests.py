"""GitHub's pull requests and GitLab's merge requests, from their APIs, command lines or CSV export.

A branch is a task, and each request from it an attempt: merged passes, closed fails, and open is pending.
"""

import re
from collections.abc import Iterator

from ingest.sources import InputFile, ReadOptions
from ingest.sources.grading import mapped_columns
from models.core.errors import Refused
from models.core.settings import Settings

KINDS = ("outcomes",)
TITLE = "pull requests"
ZONE = "UTC"
_SPELLINGS = {
    "branch": ("head_ref_name", "head_ref", "source_branch"),
    "number": ("number", "iid", "mr_iid", "mr_id"),
    "url": ("html_url", "web_url", "url"),
    **{name: (f"{name}_at", f"{name}_at_utc") for name in ("created", "updated", "merged", "closed")},
}
_REPOSITORY = re.compile(r"://[^/]+/(?:repos/)?(.+?)/(?:-/)?(?:pulls?|merge_requests)/\d+")


def recognises(file: InputFile) -> bool:
    columns = set(file.columns)
    return not columns.isdisjoint(_SPELLINGS["branch"]) and not columns.isdisjoint(("state", *_SPELLINGS["merged"]))


def records(file: InputFile, kind: str, options: ReadOptions, settings: Settings) -> Iterator[dict[str, object]]:
    mapped = mapped_columns(file, options)
    for row in file.table_rows():
        row |= {name: next(filter(None, map(row.get, keys)), "") for name, keys in _SPELLINGS.items()}
        verdict = _verdict(file, row)
        repository = _REPOSITORY.search(row["url"])
        # GitLab's CSV has no time of merging or closing, and its last update is the nearest.
        ended = row["merged"] or row["closed"] or row["updated"]
        yield {
            "service": f"repo:{repository[1] if repository else 'unnamed'}",
            "task_id": row["branch"],
            "attempt": row["number"] or None,
            "started_at": row["created"] or (row["updated"] if verdict == "pending" else ""),
            "finished_at": None if verdict == "pending" else ended,
            # A merge is final, so no export from before it can reopen the request.
            "recorded_at": row["updated"] or row["merged"],
            "verdict": verdict,
        } | {ours: row.get(theirs) for ours, theirs in mapped.items()}


def _verdict(file: InputFile, row: dict[str, str]) -> str:
    state = row.get("state", "").lower()
    if row["merged"] or state == "merged":
        return "pass"
    if state in ("open", "opened", "locked", "draft") or not (state or row["closed"]):
        return "pending"
    if "head_ref" in file.columns and "merged_at" not in file.columns:  # GitHub's API calls a merged one closed too
        raise Refused(f"{file.name} does not say which closed pull requests were merged. Export `merged_at` too.")
    return "fail" if state in ("closed", "") else state
