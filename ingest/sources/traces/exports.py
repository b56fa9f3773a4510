"""The bodies of OTLP/HTTP export requests, validated as files are."""

import json
from collections.abc import Sequence
from functools import partial
from itertools import islice
from typing import Literal, NamedTuple

from google.protobuf.message import DecodeError

from ingest.files.pushed import Unreadable
from ingest.sources.traces import otlp, protobuf
from ingest.sources.traces.documents import BAD_SHAPE, span_documents, write_lines
from ingest.sources.traces.rows import span_records
from models.core.errors import Refused
from models.core.settings import Settings

Signal = Literal["traces", "logs"]
Spans = list[dict[str, str]]
"""The non-empty cells of rows of raw.spans. A bad row has a `reason`."""


class Export(NamedTuple):
    lines: list[str]
    """OTLP JSON Lines with only the attributes that are read, and so no prompt."""
    spans: int
    settings: Settings


def decode(content: bytes, signal: Signal, is_json: bool, settings: Settings) -> Export:
    try:
        parse = json.loads if is_json else partial(protobuf.parse, signal=signal)
        found = [*span_documents([parse(content) if content else {}], settings)]
    except (DecodeError, *BAD_SHAPE):  # the error's own text could quote a prompt
        form = "JSON" if is_json else "protobuf"
        raise Unreadable(f"The body is not an OTLP export of {signal} in {form}. Check its Content-Type.") from None
    count = sum(len(spans) for document in found for _, _, spans in otlp.scopes(document))
    return Export([*map(json.dumps, found)], count, settings)


def read_exports(exports: Sequence[Export]) -> list[Spans | Exception]:
    """Planning the queries takes far longer than running them on one export, so all share a run."""
    try:
        file = write_lines(line for export in exports for line in export.lines)
        records = iter(span_records(file, "The export", exports[-1].settings))
    except Exception as error:
        if len(exports) > 1:  # one export must not fail another
            return [result for export in exports for result in read_exports([export])]
        return [Unreadable(error) if isinstance(error, Refused) else error]
    return [[*islice(records, export.spans)] for export in exports]
