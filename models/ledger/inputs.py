"""What a step of the catalog depends on, so that it is not run again while that stays the same."""

import re
from functools import cache
from typing import NamedTuple

from models.core.kinds import KINDS
from models.ledger.recipes import with_macros
from models.ledger.steps import Step, published_read_by, steps


class Inputs(NamedTuple):
    kinds: frozenset[str]
    published: frozenset[str]


@cache
def inputs_of(step: Step) -> Inputs | None:
    """None if it reads something whose changes leave no trace, or a later step needs its table."""
    text, names = " ".join(with_macros(step.select)).lower(), [one.table for one in steps(step.stage)]
    place = names.index(step.table)
    stored = frozenset(re.findall(r"\braw \. (\w+)", text))
    if stored - KINDS.keys() or _names(text, r"worked_\w+", *names[:place]):
        return None
    if any(_names(" ".join(with_macros(later.select)), step.table) for later in steps(step.stage)[place + 1 :]):
        return None
    return Inputs(stored, published_read_by(step.select))


def _names(text: str, *tables: str) -> bool:
    return bool(re.search(rf"(?<!raw \. )\b({'|'.join(tables)})\b", text, re.I))
