"""The build's stages, in order. Each follows from all those before it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Stage:
    name: str
    kinds: tuple[str, ...]
    """The inputs whose changes make a day stale."""


_BILLED = ("allocations", "assets", "card_parts", "lives")
BILL = Stage("bill", (*_BILLED, "gpu_prices"))
LISTENING = Stage("listening", (*_BILLED, "requests", "metrics"))
COVERAGE = Stage("coverage", ("requests", "sweeps"))
USAGE = Stage("usage", (*LISTENING.kinds, "holds", "sweeps"))
"""The last stage that reads requests and samples. It reads no price, owner or policy."""
LEDGER = Stage("ledger", (*USAGE.kinds, "gpu_prices", "api_prices"))
"""The bill times the usage, with each part's first payer."""
CHARGES = Stage("charges", (*LEDGER.kinds, "charges"))
"""Who pays in the end, after the policies and re-charges."""
OUTCOMES = Stage("outcomes", ("outcomes",))
TASKS = Stage("tasks", (*CHARGES.kinds, "outcomes"))
"""Each day's work on tasks, beside their results."""
CATALOG = Stage("catalog", ())
STAGES = (BILL, LISTENING, COVERAGE, USAGE, LEDGER, CHARGES, OUTCOMES, TASKS, CATALOG)
