"""The build's stages, in order. Each follows from all those before it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Stage:
    name: str
    kinds: tuple[str, ...]
    """The inputs whose changes make a day stale."""


BILL = Stage("bill", ("allocations", "assets", "card_parts"))
LISTENING = Stage("listening", (*BILL.kinds, "requests", "metrics"))
COVERAGE = Stage("coverage", ("requests", "sweeps"))
LEDGER = Stage("ledger", (*LISTENING.kinds, "holds", "sweeps"))
CHARGES = Stage("charges", (*LEDGER.kinds, "charges"))
"""Who pays in the end. It reads only what is published, so a policy or a re-charge repeats nothing before it."""
OUTCOMES = Stage("outcomes", ("outcomes",))
CATALOG = Stage("catalog", ())
STAGES = (BILL, LISTENING, COVERAGE, LEDGER, CHARGES, OUTCOMES, CATALOG)
