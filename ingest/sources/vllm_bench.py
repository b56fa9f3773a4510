"""What `vllm bench serve --save-result` writes: one run, or with `--append-result` one a line."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from ingest.sources import InputFile, ReadOptions
from models.core.errors import Refused
from models.core.names import some_of
from models.core.settings import Settings
from models.planning.capacity.loadtests import SAME_MIX, TOKENS, differs

KINDS = ("loadtests",)
TITLE = "a vllm bench serve result"
_METADATA = ("workload", "hardware", "settings", "mix", "replicas", "pass_rate")
"""Our columns, where the run was given them with `--metadata`."""
_SAME_RUN = ("workload", "model", "hardware", "settings", "mix", "replicas", "request_rate", "concurrency")
_MEASURED = re.compile(
    r"^(date|num_prompts|duration|completed|failed|total_|max_concurrent|spec_decode)|throughput|goodput|_per_s$|_ms$"
)


def recognises(file: InputFile) -> bool:
    return file.is_json and '"request_throughput"' in file.head


def records(file: InputFile, kind: str, options: ReadOptions, settings: Settings) -> Iterator[dict[str, object]]:
    runs = [run for line in file.json_lines() for run in (line if isinstance(line, list) else [line])]
    read = []
    for number, run in enumerate(runs, 1):
        try:
            read.append(_record(run))
        except (AttributeError, KeyError, TypeError, ValueError):
            raise Refused(
                f"{file.name}, run {number}: not a complete `vllm bench serve` result. It needs "
                "request_throughput and completed, as numbers. Save it again with --save-result."
            ) from None
    if _name_setups(runs, read):
        names = some_of(dict.fromkeys(repr(record["settings"]) for record in read))
        if "settings" in options.set:
            raise Refused(
                f"{file.name} holds several set-ups ({names}). Give no value for settings, or split the file."
            )
        file.warn(f"it tests the same rate more than once, so it is read as several set-ups: {names}.")
    yield from read


def _name_setups(runs: list[dict[str, Any]], read: list[dict[str, Any]]) -> bool:
    """Names the set-ups in `settings` where one run would replace another: by what differs, else by their order."""
    duplicates = _duplicates(read)
    most = max(map(len, duplicates), default=0) + 1
    differing = {
        key
        for run, earlier in zip(runs, duplicates, strict=True)
        for key, value in run.items()
        if (isinstance(value, str | int) or key == "burstiness") and not _MEASURED.search(key)
        if any(runs[at].get(key) != value for at in earlier) and len({str(one.get(key)) for one in runs}) <= most
    }
    for run, record in zip(runs, read, strict=True):
        _describe(record, [f"{key}={run[key]}" for key in sorted(differing) if run.get(key) is not None])
    if any(left := _duplicates(read)):
        for record, earlier in zip(read, left, strict=True):
            _describe(record, [f"ramp {len(earlier) + 1}"])
    return any(duplicates)


def _duplicates(read: list[dict[str, Any]]) -> list[list[int]]:
    """For each run, the earlier ones that the planner would take for the same."""
    keys = [[record.get(name) for name in _SAME_RUN] for record in read]
    return [
        [at for at in range(own) if keys[at] == keys[own] and not _other_mix(read[at], read[own])]
        for own in range(len(read))
    ]


def _other_mix(one: dict[str, Any], other: dict[str, Any]) -> bool:
    return not one.get("mix") and any(differs(one.get(side), other.get(side), SAME_MIX) for side in TOKENS)


def _describe(record: dict[str, Any], words: list[str]) -> None:
    record["settings"] = ", ".join(map(str, filter(None, [record.get("settings"), *words]))) or None


def _record(run: dict[str, Any]) -> dict[str, object]:
    completed, rate, percentile = run["completed"], float(run.get("request_rate") or "inf"), _percentile(run)
    # Older versions do not count failures.
    failed = run.get("failed", run["num_prompts"] - completed if "num_prompts" in run else None)
    tokens = {side: run.get(f"total_{side}") for side in ("input_tokens", "output_tokens")}
    return {
        **{name: run[name] for name in _METADATA if name in run},
        **{side: total / completed for side, total in tokens.items() if total is not None and completed},
        "model": run.get("model_id"),
        "request_rate": None if rate == float("inf") else rate,
        "concurrency": run.get("max_concurrency"),
        "throughput": run["request_throughput"],
        "completed": completed,
        "failed": failed,
        "ttft_ms": run.get(f"p{percentile}_ttft_ms"),
        "tpot_ms": run.get(f"p{percentile}_tpot_ms"),
        "percentile": percentile,
        "tested_at": _time(run.get("date")),
    }


def _percentile(run: dict[str, Any]) -> str | None:
    """The 95th if it was saved, else the next above it, else the highest."""
    saved = sorted((found[1] for key in run if (found := re.fullmatch(r"p([\d.]+)_t(?:tf|po)t_ms", key))), key=float)
    return next((one for one in saved if float(one) >= 95), saved[-1] if saved else None)


def _time(stamp: object) -> datetime | None:
    try:
        return datetime.strptime(str(stamp), "%Y%m%d-%H%M%S")
    except ValueError:
        return None
