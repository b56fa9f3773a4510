"""One of LiteLLM's log entries as a request. Prompts, answers and keys are never taken."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

from ingest.files.table import normalised
from ingest.sources.litellm.deployments import ServedBy, deployments
from ingest.sources.litellm.sessions import Record, with_proven_sessions
from models.core.days import naive_utc
from models.core.settings import Settings

HEALTH_CHECK = "litellm-internal-health-check"
CLOCK_TOLERANCE = timedelta(milliseconds=10)
"""What LiteLLM's own bookkeeping may take between two readings of its clock."""
_NON_INFERENCE_CALL = re.compile(
    r"a?((get|delete|cancel|list)_\w+|(file|container|vector_store)_(?!search)\w+|video_(status|content|list|retrieve))"
    r"|call_mcp_tool"
)
_SECONDS = re.compile(r"\d{10}(\.\d*)?")
_GENERATED_ID = re.compile(r"[0-9a-f]{32}")
_REJECTED = ("401", "403", "404", "429")
_TIMED_OUT = ("408", "499", "504")
"""499: the client gave up before the gateway did."""


def requests_of(entries: Iterable[Mapping[str, Any]], settings: Settings, warnings: list[str]) -> Iterator[Record]:
    served_by = deployments(settings, warnings)
    calls = (Call(entry, served_by) for entry in entries)
    return with_proven_sessions((call.record(), call.has_unproven_session) for call in calls if call.is_request)


class Call:
    """A row of the spend log, or a standard logging payload."""

    def __init__(self, given: Mapping[str, Any], served_by: ServedBy) -> None:
        self.entry = entry = {normalised(field): value for field, value in given.items() if value not in (None, "")}
        self.metadata = nested(entry.get("metadata"), dict)
        self.tags = [str(tag) for tag in nested(entry.get("request_tags"), list)]
        self.caller_metadata = {name: value for name, _, value in [tag.partition(":") for tag in self.tags]}
        self.caller_metadata |= nested(self.metadata.get("spend_logs_metadata"), dict)
        self.id, cache_mark, _ = str(entry.get("request_id", entry.get("id", ""))).partition("_cache_hit")
        self.is_cached = bool(cache_mark) or _is_true(entry.get("cache_hit"))
        self.start, self.end = time_of(entry.get("start_time")), time_of(entry.get("end_time"))
        self.spend = entry.get("spend", entry.get("response_cost"))
        self.has_host_column = "api_base" in given
        self.model, self.provider, self.fallback_provider = served_by(
            str(entry.get("model", "")),
            str(entry.get("model_group", "")),
            str(entry.get("custom_llm_provider", "")).lower(),
            str(entry.get("api_base", "")) if self.has_host_column else None,
            _is_nonzero(self.spend),
        )
        if entry.get("call_type") == "call_mcp_tool":
            self.provider = self.provider or "external"
        team_id = entry.get("team_id") or self.metadata.get("user_api_key_team_id")
        self.team = self.metadata.get("user_api_key_team_alias") or team_id
        self.is_health_check = HEALTH_CHECK in (self.team, team_id, entry.get("api_key"), *self.tags)

    @property
    def is_request(self) -> bool:
        """A poll repeats the tokens of the call that it asks after, so it counts only if it bills that call."""
        is_poll = _NON_INFERENCE_CALL.fullmatch(str(self.entry.get("call_type", "")))
        is_billing = self.metadata.get("internal_call_origin") == "background_response_cost_poll"
        if is_poll:
            return bool(self.provider or self.fallback_provider) and (is_billing or _is_nonzero(self.spend))
        return bool(self.model) or _is_nonzero(self.spend)

    @property
    def has_unproven_session(self) -> bool:
        """Where the caller names no session, the spend log has the trace's id or a random one."""
        if "session_id" in self.caller_metadata or not (session := str(self.entry.get("session_id", ""))):
            return False
        if "trace_id" in self.entry:
            return bool(session == self.entry["trace_id"])
        return session == self.id or bool(_GENERATED_ID.fullmatch(session.replace("-", "")))

    def record(self) -> Record:
        entry, handled_as = self.entry, self._handled_as()
        record = {
            # The suffix keeps a hit from merging with the call whose answer it repeats.
            "request_id": bare_request_id(self.id) + "_cache_hit" * self.is_cached,
            "start": self.start,
            "end": self.end,
            "model": self.model or "unknown",
            "input_tokens": entry.get("prompt_tokens"),
            "output_tokens": entry.get("completion_tokens"),
            "ttft_ms": self._ttft_ms(),
            "status": entry.get("status"),
            "handled_as": handled_as,
        }
        if (self.provider or self.fallback_provider) and handled_as not in ("cache_hit", "rejected"):
            # LiteLLM also logs 0 for a model that its price list lacks.
            cost = self.spend if _is_nonzero(self.spend) else 0 if self._is_prepaid() else None
            record |= {"provider": self.provider, "fallback_provider": self.fallback_provider}
            record |= {"cost": cost, "currency": "USD" if cost else None}
            record["cached_input_tokens"] = self._usage("cached_tokens", "cache_read_input_tokens")
            record["cache_write_tokens"] = self._usage("cache_creation_tokens", "cache_creation_input_tokens")
        owner = {
            "team": self.team,
            "service": self.caller_metadata.get("service"),
            "task_id": self.caller_metadata.get("task_id"),
            "session_id": self.caller_metadata.get("session_id") or entry.get("session_id"),
            "customer": self.caller_metadata.get("customer") or entry.get("end_user"),
            "step": self.caller_metadata.get("step"),
        }
        return record | (dict.fromkeys(owner) if self.is_health_check else owner)

    def _handled_as(self) -> str | None:
        if self.is_cached:
            return "cache_hit"
        failure = self._failure() if self.entry.get("status") == "failure" else None
        return "health_check" if self.is_health_check and failure != "rejected" else failure

    def _failure(self) -> str | None:
        error = nested(self.entry.get("error_information") or self.metadata.get("error_information"), dict)
        code, error_class = str(error.get("error_code") or ""), str(error.get("error_class") or "")
        has_worked = _is_nonzero(self.spend) or _is_nonzero(self.entry.get("completion_tokens"))
        is_timeout = code in _TIMED_OUT or "timeout" in error_class.lower()
        if self.provider:
            # The provider goes on with a call that the gateway gave up on, and bills it.
            return None if has_worked or (is_timeout and _is_nonzero(self.entry.get("prompt_tokens"))) else "rejected"
        is_instant = _between(self.start, self.end, unknown=timedelta.max) <= CLOCK_TOLERANCE
        is_routed = "api_base" in self.entry or "model_id" in self.entry
        if has_worked or is_timeout:
            return "untimed" if is_instant else None
        if code in _REJECTED or (not is_routed and (is_instant or self.has_host_column)):
            return "rejected"
        if is_instant:
            return "rejected" if code.startswith("4") or "connect" in error_class.lower() else "untimed"
        return None

    def _is_prepaid(self) -> bool:
        """Whether a subscription or provisioned capacity covers the call."""
        plan = self.metadata.get("subscription_usage") or self.metadata.get("claude_subscription_usage")
        if covered := nested(plan, dict):
            return not covered.get("is_overage")
        listed = nested(self.entry.get("model_map_information") or self.metadata.get("model_map_information"), dict)
        prices = nested(listed.get("model_map_value"), dict)
        # An unknown model's input price is 0 too. Only for provisioned capacity does LiteLLM zero the rare prices.
        is_zeroed = prices.get("input_cost_per_token") == prices.get("cache_creation_input_token_cost_above_1hr") == 0
        return _is_true(plan) or is_zeroed or bool(prices.get("ptu_count")) or "provisioned-model" in self.model

    def _usage(self, openai_name: str, anthropic_name: str) -> object:
        for name in ("additional_usage_values", "usage_object"):
            usage = nested(self.metadata.get(name), dict)
            if count := nested(usage.get("prompt_tokens_details"), dict).get(openai_name) or usage.get(anthropic_name):
                return count
        return None

    def _ttft_ms(self) -> float | None:
        """Only a streamed answer has one: for any other, LiteLLM gives the end as the first token's time."""
        first_token = time_of(self.entry.get("completion_start_time"))
        wait, rest = _between(self.start, first_token), _between(first_token, self.end)
        return round(wait.total_seconds() * 1000, 3) if wait > timedelta() and rest > CLOCK_TOLERANCE else None


def bare_request_id(request_id: str) -> str:
    """vLLM wraps the caller's X-Request-Id as `chatcmpl-ID`, or `cmpl-ID-0` for a first prompt."""
    return re.sub(r"^(?:chatcmpl-(.+)|(?:cmpl|embd)-(.+?)(?:-0)?)$", r"\1\2", request_id)


def nested(value: object, shape: type) -> Any:
    """A list or an object, which a table holds as JSON text."""
    try:
        parsed = json.loads(value) if isinstance(value, str) else value
    except ValueError:
        return shape()
    return parsed if isinstance(parsed, shape) else shape()


def time_of(value: object) -> object:
    """LiteLLM writes UTC, as text or as seconds. Anything else is passed on, to be reported as bad."""
    text = str(value)
    try:
        if _SECONDS.fullmatch(text):
            return datetime.fromtimestamp(float(text), UTC)
        moment = value if isinstance(value, datetime) else datetime.fromisoformat(text)
    except ValueError:
        return value
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def start_time(row: Mapping[str, Any]) -> datetime | None:
    """Of a row of the API's, if it can be read."""
    start = time_of(row.get("startTime"))
    return naive_utc(start) if isinstance(start, datetime) else None


def _between(start: object, end: object, unknown: timedelta = timedelta()) -> timedelta:
    return end - start if isinstance(start, datetime) and isinstance(end, datetime) else unknown


def _is_true(value: object) -> bool:
    return str(value).lower() in ("true", "t", "1")


def _is_nonzero(value: Any) -> bool:
    try:
        return bool(float(value or 0))
    except ValueError:
        return True  # for the reader of rows to refuse
