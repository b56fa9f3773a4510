"""Claude Code's session logs and OTLP log events. Each response and each use of a tool is a trace of one span.

A span's ids come from the response's, because a resumed session copies the lines of the one before it.
"""

import hashlib
import re
from collections.abc import Iterator, Mapping
from typing import Any

from ingest.files.input_file import InputFile
from ingest.sources.traces import otlp

_NO_TASK = (None, "", "HEAD")
_FIRST_LINES = r'\s*\{\s*"type"\s*:\s*"(summary|file-history-snapshot|queue-operation)"'
_PROVIDERS = {"msg_bdrk_": "bedrock", "msg_vrtx_": "vertex_ai", "req_vrtx_": "vertex_ai"}


def recognises(file: InputFile) -> bool:
    has_session = '"sessionId"' in file.head and re.search(r'"parentUuid"|"type"\s*:\s*"assistant"', file.head)
    return file.is_json and bool(has_session or re.match(_FIRST_LINES, file.head))


def session_documents(lines: Iterator[Any]) -> Iterator[otlp.Document]:
    """A response is logged once for each of its blocks, and the last line has its final usage."""
    spans: dict[str, otlp.Span] = {}
    running: dict[str, tuple[str, int]] = {}
    for line in lines:
        message = line.get("message")
        if line.get("type") not in ("assistant", "user") or not isinstance(message, dict):
            continue
        time, work = otlp.micros_of(line["timestamp"]), _work(line.get("sessionId"), line.get("gitBranch"))
        if (usage := message.get("usage")) and message.get("model") != "<synthetic>":
            key = line.get("requestId") or message.get("id") or line["uuid"]
            tokens = [
                usage.get(f"{name}_tokens") for name in ("input", "cache_read_input", "cache_creation_input", "output")
            ]
            call = _call(key, message["model"], message.get("id") or key, tokens, line.get("costUSD"))
            spans[key] = _span(key, (time, time), work | call | {"goodspend.service_tier": _tier(usage)}, False)
        for block in message["content"] if isinstance(message.get("content"), list) else ():
            if block.get("type") == "tool_use":
                running[block["id"]] = block["name"], time
            elif block.get("type") == "tool_result" and (key := block.get("tool_use_id")) in running:
                tool, start = running.pop(key)
                spans[key] = _span(key, (start, max(start, time)), work | _tool(tool), bool(block.get("is_error")))
    return otlp.documents(spans.values())


def _tier(usage: Mapping[str, Any]) -> object:
    tier = "fast" if usage.get("speed") == "fast" else usage.get("service_tier")
    for_an_hour = (usage.get("cache_creation") or {}).get("ephemeral_1h_input_tokens") or 0
    is_for_an_hour = 2 * for_an_hour > (usage.get("cache_creation_input_tokens") or 0)
    return "cache-1h" if is_for_an_hour and tier in (None, "standard") else tier


def event_documents(document: otlp.Document) -> Iterator[otlp.Document]:
    """The spans that the log records of an export request stand for. Other programs' records give none."""
    for group in document.get("resourceLogs") or ():
        resource = otlp.attributes_of(group.get("resource"))
        records = (record for scope in group.get("scopeLogs") or () for record in scope.get("logRecords") or ())
        yield from otlp.documents(filter(None, (_event(record, resource) for record in records)))


def _event(record: Mapping[str, Any], resource: dict[str, Any]) -> otlp.Span | None:
    attributes = resource | otlp.attributes_of(record)
    names = ((record.get("body") or {}).get("stringValue"), record.get("eventName"), attributes.get("event.name"))
    is_own = any(
        str(one).startswith(("claude_code.", "claude-code")) for one in (*names, attributes.get("service.name"))
    )
    events = {str(name).removeprefix("claude_code.") for name in names} & {"api_request", "api_error", "tool_result"}
    if not (is_own and events):
        return None
    end = int(record.get("timeUnixNano") or 0) // 1000 or otlp.micros_of(attributes["event.timestamp"])
    micros = (end - round(float(attributes.get("duration_ms") or 0) * 1000), end)
    unique = f"{attributes.get('session.id')} {attributes.get('event.sequence')} {end} {min(events)}"
    work = (
        _work(attributes.get("session.id"), attributes.get("vcs.ref.head.name") or attributes.get("git.branch"))
        | attributes
    )
    if "tool_result" in events:
        failed = str(attributes.get("success")).lower() == "false"
        return _span(attributes.get("tool_use_id") or unique, micros, work | _tool(attributes["tool_name"]), failed)
    key = attributes.get("request_id") or unique
    tokens = [attributes.get(f"{name}_tokens") for name in ("input", "cache_read", "cache_creation", "output")]
    call = _call(key, attributes["model"], key, tokens, attributes.get("cost_usd"))
    return _span(key, micros, work | call, "api_error" in events)


def _work(session: str | None, branch: str | None) -> dict[str, Any]:
    return {"session.id": session, "task_id": session if branch in _NO_TASK else branch, "service": "claude-code"}


def _call(key: str, model: str, response_id: str, tokens: list[Any], cost: object) -> dict[str, Any]:
    """`tokens` are the uncached input, the cache's reads and writes, and the output."""
    provider = _PROVIDERS.get(response_id[:9], "bedrock" if "anthropic." in model else "anthropic")
    return {
        "gen_ai.operation.name": "chat",
        "gen_ai.response.id": key,
        "gen_ai.request.model": model,
        "gen_ai.provider.name": "vertex_ai" if "@" in model else provider,
        "gen_ai.usage.input_tokens": sum(int(count or 0) for count in tokens[:3]),
        "gen_ai.usage.cache_read.input_tokens": tokens[1],
        "gen_ai.usage.cache_creation.input_tokens": tokens[2],
        "gen_ai.usage.output_tokens": tokens[3],
        "gen_ai.usage.cost": cost,
    }


def _tool(name: str) -> dict[str, Any]:
    return {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name}


def _span(key: str, micros: tuple[int, int], attributes: dict[str, Any], failed: bool) -> otlp.Span:
    digest = hashlib.sha256(key.encode()).hexdigest()
    return otlp.span((digest[:32], digest[32:48], None), "claude_code", micros, attributes, failed)
