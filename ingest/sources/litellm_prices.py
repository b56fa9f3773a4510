"""LiteLLM's `model_prices_and_context_window.json`: list prices in dollars a token, without dates."""

import logging
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import Any

from ingest.sources import Opened, ReadOptions
from models.core.errors import Flag, Message
from models.core.settings import Settings

KINDS = ("rates",)
TITLE = "LiteLLM's price file"
ALWAYS = date(2020, 1, 1)
_PRICES = {
    "input_per_million": "input_cost_per_token",
    "output_per_million": "output_cost_per_token",
    "cached_input_per_million": "cache_read_input_token_cost",
}
_NOT_MODELS = ("sample_spec", "fallback_generalizations")
log = logging.getLogger("goodspend")


def recognises(file: Opened) -> bool:
    return file.is_json and '"litellm_provider"' in file.head and '"startTime"' not in file.head


def records(file: Opened, kind: str, options: ReadOptions, settings: Settings) -> Iterator[dict[str, object]]:
    listed = {name: one for name, one in file.json().items() if name not in _NOT_MODELS}
    period = {"starts": options.first_day or ALWAYS, "ends": options.last_day, "currency": "USD"}
    rates: dict[str, dict[str, object]] = {}
    for name in listed:
        prices = {ours: _per_million(_entry(name, listed).get(theirs)) for ours, theirs in _PRICES.items()}
        # A price of zero mostly means that none is known, and in a rate `*` would match other models.
        if (prices["input_per_million"] or prices["output_per_million"]) and "*" not in name:
            rates.setdefault(name.lower(), {"model": name, **period, **prices})
    if left_out := len(listed) - len(rates):
        log.info(f"{file.name}: models left out, as they have no plain price for a token: {left_out:,}.")
    if not options.first_day and "starts" not in options.set:
        fix = Flag("from", "Give their first day <how>.")
        file.warnings.append(Message("it has no dates, so its prices apply to all past calls.", fix))
    return iter(rates.values())


def _entry(name: str, listed: dict[str, Any]) -> dict[str, Any]:
    """With whatever it leaves to the model that it is an alias of."""
    entry, seen = dict(listed[name]), {name}
    while (name := listed[name].get("alias_of")) in listed and name not in seen:
        seen.add(name)
        entry = listed[name] | entry
    return entry


def _per_million(price: object) -> Decimal | None:
    return None if price is None else round(Decimal(str(price)) * 1_000_000, 9)
