"""LiteLLM's own OpenTelemetry spans, in both of its dialects, as entries of its log."""

import ast
from typing import Any

from ingest.sources.litellm.calls import nested

RAW_SPAN = "raw_gen_ai_request"
"""The child of a call's span, which holds the provider's raw request and response, and no figures."""
NAMES = ("litellm_request", "Received Proxy Server Request", RAW_SPAN)
_CALL_ATTRIBUTES = (
    "gen_ai.operation.name",
    "llm.request.type",
    "gen_ai.usage.input_tokens",
    "gen_ai.usage.prompt_tokens",
)
_TOOL_OPERATIONS = ("execute_tool", "invoke_agent", "retrieval")
MARKS = (
    *(
        "hidden_params",
        "metadata.user_api_key_alias",
        "metadata.user_api_key_team_id",
        "metadata.user_api_key_team_alias",
    ),
    *("litellm.call_id", "litellm.call_type", "litellm.provider.model", "litellm.model_group", "litellm.cost.total"),
    *("litellm.team.id", "litellm.team.alias", "litellm.provider.error.code"),
)
"""The first dialect writes these on whichever span is open, so a span's name does not settle whose it is."""
ATTRIBUTES = (
    *MARKS,
    *_CALL_ATTRIBUTES,
    *("gen_ai.request.model", "gen_ai.response.model", "gen_ai.system", "gen_ai.provider.name", "server.address"),
    *("gen_ai.cost.total_cost", "gen_ai.usage.cache_read.input_tokens", "error.code", "error.type"),
    *("metadata.spend_logs_metadata", "metadata.usage_object", "metadata.user_api_key_end_user_id"),
)
"""All that the functions below read."""


def is_call(name: str, attributes: dict[str, Any]) -> bool:
    """The spans of routing and caching name the model too."""
    if name == RAW_SPAN or attributes.get("gen_ai.operation.name") in _TOOL_OPERATIONS:
        return False
    has_model = "gen_ai.request.model" in attributes or "gen_ai.response.model" in attributes
    return has_model and (
        name in NAMES or name.startswith("litellm") or any(key in attributes for key in _CALL_ATTRIBUTES)
    )


def entry_of(attributes: dict[str, Any]) -> dict[str, Any]:
    """All but what any span gives in the same way: its id, times, tokens and status."""

    def first(*names: str) -> Any:
        return next((attributes[name] for name in names if name in attributes), None)

    hidden = nested(attributes.get("hidden_params"), dict)
    asked = first("gen_ai.request.model", "gen_ai.response.model")
    address = hidden.get("api_base") or first("server.address")
    return {
        "call_type": first("litellm.call_type", "llm.request.type", "gen_ai.operation.name"),
        "model": first("litellm.provider.model") or hidden.get("litellm_model_name") or asked,
        "model_group": first("litellm.model_group") or asked,
        "model_id": hidden.get("model_id") or first("litellm.model_group", "gen_ai.system"),
        "custom_llm_provider": first("gen_ai.system", "gen_ai.provider.name"),
        **({"api_base": address} if address or hidden else {}),
        "spend": first("litellm.cost.total", "gen_ai.cost.total_cost") or hidden.get("response_cost"),
        "cache_hit": bool(hidden.get("cache_key")),
        "team_id": first("metadata.user_api_key_team_id", "litellm.team.id"),
        "end_user": first("metadata.user_api_key_end_user_id"),
        "error_information": {
            "error_code": first("litellm.provider.error.code", "error.code"),
            "error_class": first("error.type"),
        },
        "metadata": {
            "user_api_key_team_alias": first("metadata.user_api_key_team_alias", "litellm.team.alias"),
            "spend_logs_metadata": _as_data(first("metadata.spend_logs_metadata")),
            "usage_object": _as_data(first("metadata.usage_object"))
            or {"cache_read_input_tokens": first("gen_ai.usage.cache_read.input_tokens")},
        },
    }


def _as_data(text: str | None) -> object:
    """An object is written as Python prints it, or as JSON."""
    try:
        return ast.literal_eval(text) if text else None
    except (ValueError, SyntaxError, RecursionError, MemoryError):
        return text
