"""What the build learns of each step: what it needs to have rows, and its columns."""

from functools import lru_cache
from typing import TypedDict

from models.ledger.reading import Needs, needs_of
from models.ledger.steps import steps


class Shape(TypedDict):
    needs: Needs
    columns: dict[str, str]
    """Each one's type. Filled in when first wanted, since only DuckDB can tell."""


@lru_cache(maxsize=200)
def shapes_of(stage: str, recipe: str) -> dict[str, Shape]:
    """Shared by every build of one recipe in this process. The manifest hands them on to the next process."""
    needs = needs_of(*(step.select for step in steps(stage)))
    return {step.table: Shape(needs=one, columns={}) for step, one in zip(steps(stage), needs, strict=True)}
