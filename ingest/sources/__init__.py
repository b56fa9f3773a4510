"""The registry of other tools. Each module or package here is found by what it defines, and may define both:

- a `Format`'s members, for files that are recognised without being named;
- a `SourceType`'s, for tables such as `[sources.NAME] type = "litellm"`.

All are imported together, so each imports a slow library only in the function that needs it.
"""

import importlib
import pkgutil
from collections.abc import Iterator
from functools import cache
from types import ModuleType
from typing import Any, Protocol

from ingest.files.input_file import InputFile
from ingest.files.options import ReadOptions
from ingest.files.reading import Extent
from ingest.remote.feed import Feed
from ingest.remote.source import Source as HourlySource
from models.core.home import Home
from models.core.settings import Settings

__all__ = ["Extent", "Format", "InputFile", "ReadOptions", "formats", "recognised", "source_types"]


class Format(Protocol):
    KINDS: tuple[str, ...]
    TITLE: str

    def recognises(self, file: InputFile) -> bool: ...

    def records(
        self, file: InputFile, kind: str, options: ReadOptions, settings: Settings
    ) -> Iterator[dict[str, object] | Extent]:
        """Values or text under our column names. A time without a zone is local, unless the module has a `ZONE`."""


class SourceType(Protocol):
    TYPES: tuple[str, ...]

    def connect(self, name: str, home: Home, settings: Settings) -> Feed | HourlySource:
        """The source that `settings.sources[name]` describes. Nothing is sent yet."""


def formats() -> list[Format]:
    return _defining("recognises")


def recognised(file: InputFile, kind: str) -> Format | None:
    """The file's format, trying those that hold this kind first."""
    in_order = sorted(formats(), key=lambda one: kind not in one.KINDS)
    return next((one for one in in_order if one.recognises(file)), None)


def source_types() -> dict[str, SourceType]:
    return {name: module for module in _defining("TYPES") for name in module.TYPES}


def _defining(member: str) -> list[Any]:
    return [module for module in _modules() if hasattr(module, member)]


@cache
def _modules() -> list[ModuleType]:
    return [importlib.import_module(f"{__name__}.{one.name}") for one in pkgutil.iter_modules(__path__)]
