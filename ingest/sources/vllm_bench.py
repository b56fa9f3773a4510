"""What `vllm bench serve --save-result` writes: one run, or with `--append-result` one a line."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from ingest.sources import Opened, ReadOptions
from models.core.errors import Refused
from models.core.settings import Settings

KINDS = ("loadtests",)
TITLE = "a vllm bench serve result"
_METADATA = ("workload", "hardware", "settings", "mix", "replicas", "pass_rate")
"""Our columns, where the run was given them with `--metadata`."""


def recognises(file: Opened) -> bool:
    return file.is_json and '"request_throughput"' in file.head


def records(file: Opened, kind: str, options: ReadOptions, settings: Settings) -> Iterator[dict[str, object]]:
    runs = (run for line in file.json_lines() for run in (line if isinstance(line, list) else [line]))
    for number, run in enumerate(runs, 1):
        try:
            yield _record(run)
        except (AttributeError, KeyError, TypeError, ValueError):
            raise Refused(
                f"{file.name}, run {number}: not a whole `vllm bench serve` result. It needs "
                "request_throughput and completed, as numbers. Save it again with --save-result."
            ) from None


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
