"""A file or a request of any tracing tool, as files of OTLP JSON Lines."""

import json
import re
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ingest.files import documents
from ingest.files.input_file import InputFile
from ingest.files.scratch import scratch_file
from ingest.sources.traces import claude_code, evaluations, jaeger, langfuse, otlp
from ingest.sources.traces.attributes import wanted
from models.core.errors import Refused
from models.core.settings import Settings

_OTLP_LINE = re.compile(rb'\s*(\{\s*"resource(Spans|Metrics|Logs)"|$)')
_LONGEST_LINE = 16_000_000
"""What DuckDB reads by default. Longer lines go through Python, which splits them."""
BAD_SHAPE = (AttributeError, LookupError, TypeError, ValueError, OverflowError, RecursionError)


class Lines(NamedTuple):
    files: list[Path]
    is_cut: bool = False
    """The last line was still being written, and is left out."""


def title_of(file: InputFile) -> str | None:
    """The tool whose traces the file holds, if any."""
    if re.match(r'[\s\[]*\{\s*("(trace|result)"\s*:\s*\{\s*)?"resource(Spans|Metrics|Logs)"', file.head):
        return "OpenTelemetry"
    if re.match(r'[\s\[]*\{\s*"batches"', file.head) and '"spans"' in file.head:
        return "Tempo"
    if file.is_json and all(f'"{key}"' in file.head for key in ("spans", "spanID", "operationName")):
        return "Jaeger"
    if claude_code.recognises(file):
        return "Claude Code"
    return "Langfuse" if langfuse.recognises(file) else None


def bad_shape(name: str, tool: str | None = "OpenTelemetry") -> Refused:
    return Refused(
        f"{name}: a span is not in the format that {tool} writes. Export it again, unedited. "
        "The OpenTelemetry Collector's file exporter needs its json format."
    )


def span_documents(found: Iterable[otlp.Document], settings: Settings) -> Iterator[otlp.Document]:
    """The spans of export requests of traces or logs, with only the attributes that are read."""
    kept = wanted(settings)
    for document in found:
        for one in (document, *claude_code.event_documents(document), *evaluations.documents(document)):
            yield from otlp.stripped(one, kept)


def written(found: Iterable[otlp.Document], name: str, settings: Settings, tool: str | None = "OpenTelemetry") -> Path:
    try:
        return write_lines(map(json.dumps, span_documents(found, settings)))
    except BAD_SHAPE:
        raise bad_shape(name, tool) from None


def write_lines(lines: Iterable[str]) -> Path:
    with (path := scratch_file(".jsonl")).open("w", encoding="utf-8") as file:
        file.writelines(line + "\n" for line in lines)
    return path


def lines_of(file: InputFile, settings: Settings) -> Lines:
    """The Collector's own files are read where they lie. Only what is in another shape goes through Python."""
    tool = title_of(file)
    if tool == "Langfuse":
        return Lines([written(langfuse.documents(file), file.name, settings, tool)])
    if not file.is_json_lines:
        return Lines([written(_converted([file.document], tool), file.name, settings, tool)])
    whole, others = _scan(file.path)
    path = file.path
    if is_cut := whole < path.stat().st_size:
        shutil.copyfile(file.path, path := scratch_file(".jsonl"))
        with path.open("r+b") as copy:
            copy.truncate(whole)
    if others is not None and not others:
        return Lines([path], is_cut)
    values = (value for _, value in documents.numbered_lines(path, file.name))
    if others is None:
        return Lines([written(_converted(values, tool), file.name, settings, tool)], is_cut)
    return Lines([path, written(_events(path, file.name, others), file.name, settings)], is_cut)


def _scan(path: Path) -> tuple[int, set[int] | None]:
    """The size of the whole lines, and the numbers of those with logs or evaluations; None unless all are OTLP."""
    size, logs, is_plain = 0, set(), True
    with path.open("rb", buffering=1 << 20) as lines:
        for number, line in enumerate(lines, 1):
            if not line.endswith(b"\n") and b"\r" not in line and not _is_json(line):
                break
            size += len(line)
            found = _OTLP_LINE.match(line)
            is_one_line = len(line) <= _LONGEST_LINE and line.find(b"\r", 0, -2) < 0
            if not (found and is_one_line) or b'"instrumentationLibrarySpans"' in line[:4096]:
                is_plain = False
            elif found[2] == b"Logs" or any(mark in line for mark in evaluations.MARKS):
                logs.add(number)
    return size, logs if is_plain else None


def _is_json(line: bytes) -> bool:
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return False
    return True


def _events(path: Path, name: str, numbers: set[int]) -> Iterator[otlp.Document]:
    """What the lines hold besides their spans."""
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            if number in numbers:
                document = documents.parse(line.decode(), name, number)
                yield {"resourceLogs": document.get("resourceLogs")}
                yield from evaluations.documents({"resourceSpans": document.get("resourceSpans")})


def _converted(values: Iterable[Any], tool: str | None) -> Iterator[otlp.Document]:
    each = (one for value in values for one in (value if isinstance(value, list) else [value]))
    if tool == "Claude Code":
        yield from claude_code.session_documents(each)
    for document in each:
        yield from jaeger.documents(document) if "data" in document or "spans" in document else [document]
