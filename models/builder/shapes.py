"""What the build learns of each step: what it needs to have rows, and its columns."""

import threading
from typing import TypedDict

from cachetools import LRUCache, cached

from models.core.settings import Settings
from models.core.sql.parameters import setting_parameters
from models.ledger.reading import Needs, needs_of
from models.ledger.steps import steps


class Shape(TypedDict):
    needs: Needs
    columns: dict[str, str]
    """Each one's type. Filled in when first wanted, since only DuckDB can tell."""


def _what_decides_types(stage: str, settings: Settings) -> str:
    """Only the `$parameters` reach SQL untyped, and one text is typed as any other."""
    return repr([stage, *("" if isinstance(value, str) else value for value in setting_parameters(settings).values())])


@cached(LRUCache(200), key=_what_decides_types, lock=threading.Lock())
def shapes_of(stage: str, settings: Settings) -> dict[str, Shape]:
    """Shared by the builds in this process. The manifest hands them on to the next process."""
    needs = needs_of(*(step.select for step in steps(stage)))
    return {step.table: Shape(needs=one, columns={}) for step, one in zip(steps(stage), needs, strict=True)}
