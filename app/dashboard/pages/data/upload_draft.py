"""An upload that is not loaded yet. It caches its results, since the page runs again at every click."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar, cast

import streamlit as st
from cachetools import LRUCache
from streamlit.runtime.uploaded_file_manager import UploadedFile

from ingest.files.input_file import InputFile
from ingest.files.reading import ReadResult
from ingest.files.scratch import scratch_file
from ingest.intake import ReadOptions, likely_kind, validate_file
from models.core.settings import Settings

T = TypeVar("T")


@dataclass
class Draft:
    id: str
    name: str
    kind: str
    """Empty if it was neither chosen nor plain from the file."""
    chosen_kind: str | None
    encoding: str | None
    path: Path
    settings: Settings
    _results: LRUCache[str, Any] = field(default_factory=lambda: LRUCache(12))

    def key(self, *parts: object) -> str:
        """For a widget, so that no choice carries over to another file."""
        return " ".join(["upload", self.id, self.kind, self.encoding or "", *map(str, parts)])

    def opened(self, options: ReadOptions) -> InputFile:
        how = ReadOptions(encoding=options.encoding, sheet=options.sheet, map=options.map)
        return self.cached(("opened", how), "Opening the file…", lambda: InputFile(self.path, how, self.name))

    def reading(self, options: ReadOptions) -> ReadResult:
        def read() -> ReadResult:
            return validate_file(self.opened(options), self.kind, self.settings, options, with_words=True)

        return self.cached(("reading", options), "Reading the file…", read)

    def cached(self, inputs: object, doing: str, compute: Callable[[], T]) -> T:
        key = repr(inputs)
        if key not in self._results:
            with st.spinner(doing):
                self._results[key] = compute()
        return cast(T, self._results[key])


def draft_of(
    file: UploadedFile, kind: str | None, encoding: str | None, settings: Settings, last: Draft | None
) -> Draft:
    if last and (last.id, last.chosen_kind, last.encoding, last.settings) == (file.file_id, kind, encoding, settings):
        return last
    path = scratch_file()
    path.write_bytes(file.getvalue())
    likely = kind or likely_kind(InputFile(path, ReadOptions(encoding=encoding), file.name)) or ""
    return Draft(file.file_id, file.name, likely, kind, encoding, path, settings)


def label_of(column: str) -> str:
    words = {"id": "ID", "ms": "(ms)", "gpus": "GPUs", "ttft": "TTFT", "tpot": "TPOT", "le": "bucket bound"}
    label = " ".join(words.get(word, word) for word in column.split("_"))
    return label[0].upper() + label[1:]
