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


@cached(LRUCache(200), key=lambda stage, settings: (stage, repr(setting_parameters(settings))), lock=threading.Lock())
def shapes_of(stage: str, settings: Settings) -> dict[str, Shape]:
    """Shared by the builds in this process. The manifest hands them on to the next process.

    Of the settings, only the `$parameters` can change a column's type, since the rest reach SQL already typed.
    """
    needs = needs_of(*(step.select for step in steps(stage)))
    return {step.table: Shape(needs=one, columns={}) for step, one in zip(steps(stage), needs, strict=True)}
