"""The bodies of OTLP/HTTP export requests, validated as files are."""

import json
from collections.abc import Sequence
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
    documents: list[otlp.Document]
    """They hold only the attributes that are read, and so no prompt."""
    settings: Settings

    @property
    def spans(self) -> int:
        return sum(len(spans) for document in self.documents for _, _, spans in otlp.scopes(document))


def decode(content: bytes, signal: Signal, is_json: bool, settings: Settings) -> Export:
    try:
        parse = json.loads if is_json else protobuf.traces if signal == "traces" else protobuf.logs
        return Export([*span_documents([parse(content) if content else {}], settings)], settings)
    except (DecodeError, *BAD_SHAPE):  # the error's own text could quote a prompt
        form = "JSON" if is_json else "protobuf"
        raise Unreadable(f"The body is not an OTLP export of {signal} in {form}. Check its Content-Type.") from None


def read_exports(exports: Sequence[Export]) -> list[Spans | Exception]:
    """Planning the queries takes far longer than running them on one export, so all share a run."""
    try:
        file = write_lines(document for export in exports for document in export.documents)
        records = iter(span_records(file, "The export", exports[-1].settings))
    except Refused as refusal:
        if len(exports) == 1:
            return [Unreadable(refusal)]
        return [result for export in exports for result in read_exports([export])]
    return [[*islice(records, export.spans)] for export in exports]
