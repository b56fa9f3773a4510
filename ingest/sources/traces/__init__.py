"""Traces: OpenTelemetry's, Tempo's, Jaeger's, Langfuse's and Claude Code's.

As requests, a file's spans are stored, and the warehouse derives the calls. Only the attributes that a dialect names
are read, so prompts and answers are never stored.
"""

from ingest.files.input_file import InputFile
from ingest.sources.traces.documents import title_of
from ingest.sources.traces.rows import read_file, records

KINDS = ("requests", "holds")
TITLE = "traces"

__all__ = ["read_file", "records"]


def recognises(file: InputFile) -> bool:
    return title_of(file) is not None
