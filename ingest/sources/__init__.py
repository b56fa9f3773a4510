"""Other tools' own formats, recognised without being named. Each module here is a `Format`."""

import importlib
import pkgutil
from collections.abc import Iterator
from functools import cache
from typing import Protocol, cast

from ingest.files.opened import Opened
from ingest.files.options import ReadOptions
from models.core.settings import Settings

__all__ = ["Format", "Opened", "ReadOptions", "formats", "recognised"]


class Format(Protocol):
    KINDS: tuple[str, ...]
    TITLE: str

    def recognises(self, file: Opened) -> bool: ...

    def records(self, file: Opened, kind: str, options: ReadOptions, settings: Settings) -> Iterator[dict[str, object]]:
        """Values or text under our column names. A time without a zone is local, as in any file."""


@cache
def formats() -> list[Format]:
    modules = [importlib.import_module(f"{__name__}.{one.name}") for one in pkgutil.iter_modules(__path__)]
    return [cast(Format, module) for module in modules if hasattr(module, "recognises")]


def recognised(file: Opened, kind: str) -> Format | None:
    """The file's format, trying those that hold this kind first."""
    in_order = sorted(formats(), key=lambda one: kind not in one.KINDS)
    return next((one for one in in_order if one.recognises(file)), None)
