"""The MCP server: a read-only tool for each report that has a route, over streamable HTTP."""

import json
from functools import cache
from importlib.metadata import version
from inspect import Parameter, getdoc
from typing import Annotated, Any

from anyio import CapacityLimiter, to_thread
from fastapi import HTTPException, Response
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model
from starlette.types import Receive, Scope, Send

from app.api.callers import Caller
from app.api.reports import first_that_fit, for_route, run_report
from app.exports.plain import as_json
from app.reports import REPORTS
from models.core.errors import Refused

MAX_ROWS, MAX_ROWS_LENGTH, MAX_NOTES_LENGTH = 200, 40_000, 8_000
_MAX_REQUEST_BYTES = 100_000
_WITH_TOOL = "with the tool {name}"
_TOOLS = {name: report for name, report in REPORTS.items() if report.route}
_READ_ONLY = types.ToolAnnotations(read_only_hint=True, idempotent_hint=True, open_world_hint=False)
_INSTRUCTIONS = (
    "What GPU and API spending bought, and who pays for it. Amounts are in {currency} unless a note says otherwise, "
    "and days are in {timezone}. A null figure is unknown, never zero. Pass on the notes and caveats with any figure "
    "that you quote. An answer with next_offset is incomplete: ask for the rest before you add rows up."
)


class McpResponse(Response):
    """Answers one MCP request. There are no sessions, so each request is checked against its own token."""

    def __init__(self, caller: Caller, limiter: CapacityLimiter) -> None:
        super().__init__()
        self._caller, self._limiter, self._snapshot = caller, limiter, caller.snapshot()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        settings = self._snapshot.settings
        server = Server(
            "goodspend",
            version=version("goodspend"),
            instructions=_INSTRUCTIONS.format(currency=settings.currency, timezone=settings.timezone),
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
        )
        manager = StreamableHTTPSessionManager(
            server, json_response=True, stateless=True, max_request_body_size=_MAX_REQUEST_BYTES
        )
        async with manager.run():
            await manager.handle_request(scope, receive, send)

    async def _list_tools(self, _context: object, _params: object) -> types.ListToolsResult:
        names = (name for name, report in _TOOLS.items() if self._snapshot.teams is None or not report.admin_only)
        return types.ListToolsResult(tools=[*map(_tool, names)])

    async def _call_tool(self, _context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            answer = await to_thread.run_sync(self._answer, params.name, params.arguments or {}, limiter=self._limiter)
        except (Refused, ValidationError, HTTPException) as error:
            return types.CallToolResult(content=[types.TextContent(text=_error_text(error))], is_error=True)
        text = json.dumps(answer, ensure_ascii=False)
        return types.CallToolResult(content=[types.TextContent(text=text)], structured_content=answer)

    def _answer(self, name: str, arguments: dict[str, Any]) -> dict[str, Any]:
        if name not in _TOOLS:
            raise Refused(f"There is no tool {name!r}. There are: {', '.join(_TOOLS)}.")
        given = _arguments(name).model_validate(arguments).model_dump()
        offset = given.pop("offset")
        result = run_report(_TOOLS[name], self._caller, given)
        page = json.loads(as_json(result.rows[offset : offset + MAX_ROWS]))
        rows = first_that_fit(page, MAX_ROWS_LENGTH)
        notes = first_that_fit([for_route(note, _WITH_TOOL) for note in result.notes], MAX_NOTES_LENGTH)
        if left_out := len(result.notes) - len(notes):
            notes.append(f"Notes left out: {left_out}. Narrow the question to see them.")
        if page and not rows:
            notes.append(f"Row {offset} is too long to show.")
        end = offset + max(len(rows), 1)
        more = {"next_offset": end} if end < len(result.rows) else {}
        return {"notes": notes, "total_rows": len(result.rows), **more, "rows": rows}


@cache
def _arguments(name: str) -> type[BaseModel]:
    fields: dict[str, Any] = {}
    for key, kind, default, param in _TOOLS[name].parameters():
        field = Field(alias=param.name or key, description=param.help, ge=param.min, le=param.max)
        fields[key] = (Annotated[kind, field], ... if default is Parameter.empty else default)
    fields["offset"] = (int, Field(0, ge=0, description="Rows to skip: the previous answer's next_offset."))
    return create_model(name, __config__=ConfigDict(extra="forbid"), **fields)


@cache
def _tool(name: str) -> types.Tool:
    about, schema = getdoc(_TOOLS[name].function), _arguments(name).model_json_schema()
    return types.Tool(name=name, description=about, input_schema=schema, annotations=_READ_ONLY)


def _error_text(error: Exception) -> str:
    if isinstance(error, ValidationError):
        text = " ".join(f"{fault['loc'][0]}: {fault['msg']}." for fault in error.errors())
    else:
        text = error.detail if isinstance(error, HTTPException) else for_route(error, _WITH_TOOL)
    return text[:MAX_NOTES_LENGTH].encode(errors="replace").decode()
