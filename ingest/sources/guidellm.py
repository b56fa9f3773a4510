"""GuideLLM's JSON report: a run for each of its benchmarks."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from ingest.sources import InputFile, ReadOptions
from ingest.sources.grading import part
from models.core.errors import Refused
from models.core.settings import Settings

KINDS = ("loadtests",)
TITLE = "a GuideLLM report"


def recognises(file: InputFile) -> bool:
    return file.is_json and '"benchmarks"' in file.head and isinstance(_at(file.document, "benchmarks"), list)


def records(file: InputFile, kind: str, options: ReadOptions, settings: Settings) -> Iterator[dict[str, object]]:
    report = file.document
    for number, benchmark in enumerate(report["benchmarks"], 1):
        # Reports of 0.2 and 0.3 keep the strategy, the model and the totals in other places.
        metrics, strategy = _at(benchmark, "metrics"), _at(benchmark, "config.strategy", "args.strategy")
        totals = _at(benchmark, "metrics.request_totals", "request_totals")
        throughput, started = _at(metrics, "requests_per_second.successful.mean"), _at(benchmark, "start_time")
        if throughput is None or strategy is None:
            raise Refused(
                f"{file.name}, benchmark {number}: it has no strategy or metrics.requests_per_second. "
                "Save it with a current GuideLLM, or load its figures as a table."
            )
        yield {
            "model": _at(benchmark, "config.backend.model", "worker.backend_model") or _at(report, "args.model"),
            # The synchronous, concurrent and throughput strategies send as fast as they are answered.
            "request_rate": _at(strategy, "rate") if _at(strategy, "type_") in ("constant", "poisson") else None,
            "concurrency": _at(strategy, "streams") or _at(strategy, "max_concurrency"),
            "throughput": throughput,
            # Requests cut off by the end of the test are `incomplete`, not failures.
            "completed": _at(totals, "successful"),
            "failed": _at(totals, "errored"),
            "input_tokens": _at(metrics, "prompt_token_count.successful.mean"),
            "output_tokens": _at(metrics, "output_token_count.successful.mean"),
            # Without streaming these read 0. GuideLLM's own time per output token includes the first.
            "ttft_ms": _at(metrics, "time_to_first_token_ms.successful.percentiles.p95") or None,
            "tpot_ms": _at(metrics, "inter_token_latency_ms.successful.percentiles.p95") or None,
            "percentile": 95,
            "tested_at": datetime.fromtimestamp(started, UTC) if _is_epoch(started) else None,
        }


def _is_epoch(value: object) -> bool:
    return isinstance(value, int | float) and 0 < value < 1e10


def _at(whole: Any, path: str, older_path: str | None = None) -> Any:
    *parents, key = path.split(".")
    value = part(whole, *parents).get(key)
    return _at(whole, older_path) if value is None and older_path else value
