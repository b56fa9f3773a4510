"""Whether an outside provider answered a call. The host decides, since most servers speak OpenAI's protocol."""

import re
from functools import lru_cache
from ipaddress import ip_address
from urllib.parse import urlsplit

from models.core.providers import provider_key
from models.core.settings import Settings
from models.core.settings.base import best_match

# By LiteLLM's name for each provider, the domains that it answers from.
_DOMAINS = {
    "openai": r"openai\.com",
    "anthropic": r"anthropic\.com",
    "azure": r"(openai|cognitiveservices)\.azure\.(com|us|cn)|api\.cognitive\.microsoft\.com|azure-api\.net",
    "azure_ai": r"ai\.azure\.com",
    "bedrock": r"bedrock[\w-]*\.[\w.-]+\.(amazonaws\.com|aws)",
    "sagemaker": r"sagemaker\.[\w.-]+\.amazonaws\.com",
    "vertex_ai": r"([\w-]+-)?aiplatform\.([\w.-]+\.)?googleapis\.com",
    "gemini": r"generativelanguage\.googleapis\.com",
    "baseten": r"baseten\.co",
    "cerebras": r"cerebras\.ai",
    "cloudflare": r"cloudflare\.com",
    "cohere": r"cohere\.(com|ai)",
    "dashscope": r"dashscope[\w-]*\.aliyuncs\.com",
    "databricks": r"(azure)?databricks\.(com|net)",
    "deepinfra": r"deepinfra\.com",
    "deepseek": r"deepseek\.com",
    "fireworks_ai": r"fireworks\.ai",
    "groq": r"groq\.com",
    "huggingface": r"huggingface\.(co|cloud)",
    "mistral": r"mistral\.ai",
    "moonshot": r"moonshot\.(ai|cn)",
    "nebius": r"nebius\.(ai|com)",
    "nvidia_nim": r"api\.nvidia\.com",
    "openrouter": r"openrouter\.ai",
    "perplexity": r"perplexity\.ai",
    "sambanova": r"sambanova\.ai",
    "together_ai": r"together\.(xyz|ai)",
    "voyage": r"voyageai\.com",
    "xai": r"x\.ai",
}
_ANY_SERVER = re.compile(
    r"|(text-completion-|custom_|aiohttp_)?openai(_like)?|(hosted_)?vllm|sglang|triton|nvidia_(nim|riva)|huggingface"
    r"|ollama(_chat)?|lm_studio|llamafile|lemonade|xinference|infinity|oobabooga|docker_model_runner|litellm_proxy"
    r"|custom"
)
"""The routes that can lead to a server of one's own."""
_CLOSED_MODEL = re.compile(r"(.*[/.])?(claude-|gemini-|grok-|gpt-\d|o\d(-|$)|text-embedding-(3|ada))", re.IGNORECASE)
"""Models that nobody can serve themselves."""
_PRIVATE_DOMAIN = re.compile(r"^[^.]+$|\.(svc|local|localhost|internal|lan|corp|home\.arpa)$|\.svc\.")


def outside_provider(address: str, route: str, ours: bool | None, settings: Settings) -> str | None:
    """`route` is the protocol or provider that the caller names. `ours` is what `[models]` says of the model."""
    host = host_of(address)
    if listed := _listed(host, settings):
        return None if listed.lower() == "ours" else listed
    if known := _provider_at(host):
        return known
    if ours and (host or _ANY_SERVER.fullmatch(route)):
        return None
    is_public = _is_public(host)
    if _ANY_SERVER.fullmatch(route):
        return None if ours is None else host if is_public else route or "external"
    return route if is_public or not host or ours is False else None


def provider_of_span(
    address: str, named: str, model: str, states_cost: bool, settings: Settings
) -> tuple[str | None, str | None]:
    """The provider if the host settles it, which may be `ours`; or else the one to assume unless the model is ours."""
    host, name = host_of(address), _provider_named(named)
    if settled := _listed(host, settings) or _provider_at(host):
        return provider_key(settled), None
    specific = None if _ANY_SERVER.fullmatch(name) else name
    if host and not _is_public(host):
        return specific if specific and is_ours(model, settings) is False else "ours", None
    if host:
        return None, specific or host
    if specific or name == "openai":
        return None, name
    return None, "external" if not name and (states_cost or _CLOSED_MODEL.match(model)) else None


def _provider_named(named: str) -> str:
    """Vercel's SDK adds the API, as in `openai.chat`. A framework that gives its own name names no provider."""
    parts = named.split(".")
    names = (provider_key(".".join(parts[:count])) for count in range(len(parts), 0, -1))
    return next((name for name in names if name in _DOMAINS or _ANY_SERVER.fullmatch(name)), "")


def is_unlisted_public(host: str, settings: Settings) -> bool:
    """Such a host may be a company's own ingress, or a provider that speaks the same protocol."""
    return _is_public(host) and not _listed(host, settings)


def _listed(host: str, settings: Settings) -> str | None:
    providers = {host_of(key): provider.strip() for key, provider in settings.hosts.items()}
    return providers[key] if host and (key := best_match(host, providers)) else None


def is_ours(model: str, settings: Settings) -> bool | None:
    """What `[models]` says: True for a workload, False for `external`, None if no key fits."""
    return routes != ["external"] if (routes := settings.routes_of(model)) else None


@lru_cache(maxsize=1024)
def host_of(address: str) -> str:
    try:
        return (urlsplit(address if "//" in address else f"//{address}").hostname or "").rstrip(".")
    except ValueError:
        return ""


@lru_cache(maxsize=1024)
def _provider_at(host: str) -> str | None:
    return next((name for name, domain in _DOMAINS.items() if re.search(rf"(^|\.)({domain})$", host)), None)


@lru_cache(maxsize=1024)
def _is_public(host: str) -> bool:
    try:
        return ip_address(host).is_global
    except ValueError:
        # A name of two parts is SERVICE.NAMESPACE far more often than a provider's bare domain.
        is_domain = host.count(".") > 1 or host.endswith((".com", ".net", ".org"))
        return is_domain and not _PRIVATE_DOMAIN.search(host)
