"""LiteLLM's `model_prices_and_context_window.json`: list prices in dollars a token, without dates."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from ingest.sources import InputFile, ReadOptions
from models.core.errors import Flag
from models.core.settings import Settings
from models.warehouse.prices import UNDATED

KINDS = ("rates",)
TITLE = "LiteLLM's price file"
_PRICES = {
    "input_per_million": "input_cost_per_token",
    "output_per_million": "output_cost_per_token",
    "cached_input_per_million": "cache_read_input_token_cost",
    "cache_write_per_million": "cache_creation_input_token_cost",
}
_VARIANT = re.compile(r"input_cost_per_token(?:_above_(\d+)k_tokens)?(?:_(batches|flex|priority))?")
_NOT_MODELS = ("sample_spec", "fallback_generalizations")


def recognises(file: InputFile) -> bool:
    return file.is_json and '"litellm_provider"' in file.head and '"startTime"' not in file.head


def records(file: InputFile, kind: str, options: ReadOptions, settings: Settings) -> Iterator[dict[str, object]]:
    listed = {name: one for name, one in file.document.items() if name not in _NOT_MODELS}
    period = {"starts": options.first_day or UNDATED, "ends": options.last_day, "currency": "USD"}
    rates: dict[str, list[dict[str, object]]] = {}
    for name in listed:
        # In a rate, `*` would match other models.
        if "*" not in name and (found := _rates(_entry(name, listed))):
            rates.setdefault(name.lower(), [{"model": name, **period, **one} for one in found])
    if left_out := len(listed) - len(rates):
        file.notes.append(f"models left out, as they have no simple per-token price: {left_out:,}.")
    if not options.first_day and "starts" not in options.set:
        fix = Flag("from", "Give their first day <how>.")
        file.warn("it has no dates, so its prices apply to all past calls.", fix)
    return (rate for own in rates.values() for rate in own)


def _rates(entry: dict[str, Any]) -> list[dict[str, object]]:
    """The plain price, and those for long prompts and service tiers. Zero mostly means that no price is known."""
    variants: dict[tuple[Any, Any], tuple[dict[str, Any], str]] = {(None, None): (entry, "")}
    for found in filter(None, map(_VARIANT.fullmatch, entry)):
        tier, above = found[2] and found[2].replace("batches", "batch"), found[1] and int(found[1]) * 1000
        variants[tier, above] = entry, found[0].removeprefix("input_cost_per_token")
    for step in entry.get("tiered_pricing") or ():
        if "input_cost_per_token" in step:
            variants[None, int(step["range"][0]) or None] = step, ""
    rates: list[dict[str, object]] = []
    for (tier, above), (listed, suffix) in variants.items():
        prices = {ours: _per_million(_price(listed, theirs, suffix)) for ours, theirs in _PRICES.items()}
        if prices["input_per_million"] or prices["output_per_million"]:
            rates.append({"service_tier": tier, "above_input_tokens": above, **prices})
    return rates


def _price(listed: dict[str, Any], name: str, suffix: str) -> object:
    """A variant that lists no price of some kind has the plain one."""
    return listed.get(name + suffix, listed.get(name))


def _entry(name: str, listed: dict[str, Any]) -> dict[str, Any]:
    """With whatever it leaves to the model that it is an alias of."""
    entry, seen = dict(listed[name]), {name}
    while (name := listed[name].get("alias_of")) in listed and name not in seen:
        seen.add(name)
        entry = listed[name] | entry
    return entry


def _per_million(price: object) -> Decimal | None:
    return None if price is None else round(Decimal(str(price)) * 1_000_000, 9)
