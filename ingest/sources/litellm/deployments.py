"""Who served a call, and the name that its model goes by."""

import re
from collections.abc import Callable
from functools import lru_cache, partial

from ingest.sources.providers import is_ours, outside_provider
from models.core.settings import Settings

ServedBy = Callable[[str, str, str, str | None, bool], tuple[str | None, str]]
# The routes by which LiteLLM reaches a server of one's own. gpt-oss has `openai/` in its real name.
_ROUTE = re.compile(r"^(hosted_vllm|vllm|(text-completion-)?openai(?!/gpt-oss)|openai_like|nvidia_nim)/")


def deployments(settings: Settings) -> ServedBy:
    """A log has millions of calls, and few deployments."""
    return lru_cache(maxsize=4096)(partial(_served_by, settings))


def _served_by(
    settings: Settings, deployed: str, group: str, route: str, address: str | None, has_spend: bool
) -> tuple[str | None, str]:
    """The outside provider, if any, and the model. `address` is None where the export has no such column."""
    served = _ROUTE.sub("", deployed)
    names = (deployed, served, deployed.removeprefix(f"{route}/"))
    own_name = next((name for name in names if name and is_ours(name, settings) is not None), None)
    ours, group_is_ours = (is_ours(name, settings) if name else None for name in (own_name, group))
    # A group can hold a provider's model beside ours, so it never proves that a call was ours.
    provider = outside_provider(address or "", route, False if ours is None and group_is_ours is False else ours)
    if route == "openai" and has_spend and not (provider or address or ours):
        provider = None if address is None and group_is_ours else route  # the route's default host
    if provider:
        return provider, own_name or deployed.removeprefix(f"{provider}/").removeprefix(f"{route}/") or group
    return None, own_name or (group if group_is_ours is not None else served or group)
