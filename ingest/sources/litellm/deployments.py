"""Who served a call, and the name that its model goes by."""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from ingest.sources.providers import host_of, is_ours, is_unlisted_public, outside_provider
from models.core.errors import Message, Setting
from models.core.settings import Settings


class Deployment(NamedTuple):
    model: str
    provider: str | None = None
    fallback_provider: str | None = None
    """Who answered, unless `[models]` or an engine says that the model is ours."""


ServedBy = Callable[[str, str, str, str | None, bool], Deployment]
# The routes by which LiteLLM reaches a server of one's own. gpt-oss has `openai/` in its real name.
_ROUTE = re.compile(r"^(hosted_vllm|vllm|(text-completion-)?openai(?!/gpt-oss)|openai_like|nvidia_nim)/")


def deployments(settings: Settings, warnings: list[str]) -> ServedBy:
    """A log has millions of calls, and few deployments."""
    return lru_cache(maxsize=4096)(partial(_served_by, settings, warnings))


def _served_by(
    settings: Settings, warnings: list[str], deployed: str, group: str, route: str, address: str | None, has_spend: bool
) -> Deployment:
    """`address` is None where the export has no such column."""
    served = _ROUTE.sub("", deployed)
    names = (deployed, served, deployed.removeprefix(f"{route}/"))
    own_name = next((name for name in names if name and is_ours(name, settings) is not None), None)
    ours, group_is_ours = (is_ours(name, settings) if name else None for name in (own_name, group))
    # A group can hold a provider's model beside ours, so it never proves that a call was ours.
    configured = False if ours is None and group_is_ours is False else ours
    provider = outside_provider(address or "", route, configured, settings)
    if route == "openai" and has_spend and not (provider or address or ours):
        provider = None if address is None and group_is_ours else route  # the route's default host
    if provider:
        return Deployment(
            own_name or deployed.removeprefix(f"{provider}/").removeprefix(f"{route}/") or group, provider
        )
    model, host = own_name or (group if group_is_ours is not None else served or group), host_of(address or "")
    if not is_unlisted_public(host, settings):
        is_unplaced = has_spend and served == deployed and not (address or route or ours or group_is_ours)
        return Deployment(model, fallback_provider="external" if is_unplaced else None)
    warning = Message(
        f"calls to the public host {host} count as a provider's, unless [models] or an engine names their model.",
        Setting(
            "hosts", f'Set "{host}" to "ours" or to the name of its provider <how>, and load or pull the log again.'
        ),
    )
    if warning not in warnings and not (ours and "vllm" in route):
        warnings.append(warning)
    if ours:
        return Deployment(model)
    # LiteLLM has prices for providers' models, so a call with spend may be a group's fallback.
    return Deployment((served or model) if has_spend else model, fallback_provider=host)
