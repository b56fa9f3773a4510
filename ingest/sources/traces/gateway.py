"""LiteLLM's own spans, put through the rules of its log."""

import json

from ingest.files.scratch import scratch_file
from ingest.files.table import path_literal
from ingest.sources.litellm import spans as litellm
from ingest.sources.litellm.calls import Call
from ingest.sources.litellm.deployments import deployments
from ingest.sources.traces.attributes import wanted
from models.core.settings import Settings
from models.core.sql import Connection

_COLUMNS = (
    *("request_id", "model", "provider", "fallback_provider", "cost", "cached_input_tokens", "cache_write_tokens"),
    *("handled_as", "team", "service", "task_id", "session_id", "customer"),
)
_SPANS = """
    select file_row_number, name, keys, found, coalesce(request_id, trace_id || '-' || span_id), start, "end",
        has_failed, input_tokens, output_tokens
    from flat where is_gateway"""
_LOST = """
    select count(distinct (parent.trace_id, parent.span_id))
    from flat as raw
    join flat as parent on parent.trace_id = raw.trace_id and parent.span_id = raw.parent_id
    anti join (from typed where role is not null and status is distinct from 'error') as call
        on call.trace_id = parent.trace_id and parent.span_id in (call.span_id, call.parent_id)
    where raw.name = ? and (not parent.is_gateway or parent.has_failed or not parent.names_model)"""


def create_gateway_calls(con: Connection, settings: Settings, warnings: list[str]) -> None:
    """The table `gateway_calls`: one row for each span of `flat` that is a call, with the columns `g_COLUMN`."""
    names, served_by, path = ["", *wanted(settings)], deployments(settings, warnings), scratch_file(".jsonl")
    con.execute(_SPANS)
    with path.open("w", encoding="utf-8") as lines:
        for number, name, keys, found, request_id, start, end, has_failed, *tokens in iter(con.fetchone, None):
            attributes = {names[key]: value for key, value in zip(keys, found, strict=True) if key > 0 and value}
            if not litellm.is_call(name, attributes):
                continue
            entry = litellm.entry_of(attributes) | {"request_id": request_id, "start_time": start, "end_time": end}
            entry |= {"prompt_tokens": tokens[0], "completion_tokens": tokens[1], "status": has_failed and "failure"}
            if (call := Call(entry, served_by)).is_request:
                record = call.record()
                record["provider"] = record.get("provider") or (None if record.get("fallback_provider") else "ours")
                row = {f"g_{column}": record.get(column) for column in _COLUMNS}
                lines.write(json.dumps(row | {"file_row_number": number}) + "\n")
    columns = ", ".join(["file_row_number: 'bigint'", *(f"g_{column}: 'varchar'" for column in _COLUMNS)])
    source = f"read_json({path_literal(path)}, format = 'newline_delimited', columns = {{{columns}}}, records = true)"
    con.execute(f"create table gateway_calls as from {source}")


def count_lost_calls(con: Connection) -> int:
    """The answers whose parent span does not record their call. A span that holds a failure has lost its fallback."""
    if not con.execute("from flat where name = ? limit 1", [litellm.RAW_SPAN]).fetchall():
        return 0
    return int(con.execute(_LOST, [litellm.RAW_SPAN]).fetchall()[0][0])
