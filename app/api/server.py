"""Registers the routes, and turns an error into a status and a message."""

import logging
import sys
import threading
from typing import Any

from anyio import CapacityLimiter, to_thread
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from pydantic import BaseModel
from starlette.routing import Route

from app.api import otlp, pushes, reports
from app.api.callers import AuthConfig, Reader
from app.api.metrics import exposition
from app.api.reports import PREFIX
from ingest.files.pushed import Unreadable
from models.core.errors import Busy, Refused, Unwritable
from models.operations.access import Forbidden
from models.operations.api.publishing import keep_publishing

_MAX_CONCURRENT_REPORTS = 4
_STATUSES: dict[type[Exception], int] = {Unreadable: 400, Forbidden: 403, Busy: 503}


class Problem(BaseModel):
    detail: str


def application(auth: AuthConfig) -> FastAPI:
    meanings = {400: "A bad request.", 401: "No valid token.", 403: "Not this token's data.", 422: "A bad value."}
    problems: dict[int | str, Any] = {code: {"model": Problem, "description": text} for code, text in meanings.items()}
    api = FastAPI(
        title="Goodspend",
        version="1",
        summary="Reports, and pushes of outcomes, holds and requests.",
        openapi_url=f"{PREFIX}/openapi.json",
        docs_url=None,  # these two pages load their scripts from the internet
        redoc_url=None,
        redirect_slashes=False,  # behind a proxy it would send the token to http://
        responses=problems,
        exception_handlers=dict.fromkeys((Refused, RequestValidationError), _error_response),
    )
    api.add_exception_handler(404, _no_such_route)
    api.add_exception_handler(405, _no_such_route)
    api.state.auth, limiter = auth, CapacityLimiter(_MAX_CONCURRENT_REPORTS)
    api.include_router(pushes.router(auth.home), prefix=PREFIX)
    api.include_router(otlp.router(auth.home))
    api.include_router(reports.router(limiter), prefix=PREFIX)

    @api.get("/metrics", tags=["Reports"], operation_id="metrics", response_class=PlainTextResponse)
    async def metrics(caller: Reader) -> Response:
        """The headline figures and each source's freshness, for Prometheus."""
        text = await to_thread.run_sync(lambda: exposition(auth.home, caller.snapshot()), limiter=limiter)
        return Response(text, media_type=CONTENT_TYPE_PLAIN_0_0_4)

    @api.post("/mcp", include_in_schema=False)
    def mcp(caller: Reader) -> Response:
        from app.api.mcp import McpResponse  # the SDK is slow to import, and most servers never need it

        return McpResponse(caller, limiter)

    return api


def start(auth: AuthConfig) -> list[Route]:
    """Begins to publish pushes, and gives the routes that go before the dashboard's own."""
    # A push acquires the GIL a dozen times, and by default waits 5 ms each time while a page renders.
    sys.setswitchinterval(0.0005)
    threading.Thread(target=keep_publishing, args=(auth.home,), name="pushes", daemon=True).start()
    api = application(auth)
    return [Route(path, api) for path in ("/api/{rest:path}", "/v1/{rest:path}", "/metrics", "/mcp")]


async def _no_such_route(request: Request, error: Any) -> Response:
    described = request.app.openapi()["paths"]
    routes = ", ".join(f"{method.upper()} {path}" for path, methods in described.items() for method in methods)
    cause = f"There is no {request.method} {request.url.path}. There are: {routes}, GET {request.app.openapi_url}."
    return JSONResponse({"detail": cause}, error.status_code, error.headers)


async def _error_response(_request: Request, error: Exception) -> Response:
    status, cause = _STATUSES.get(type(error), 422), reports.for_route(error)
    if isinstance(error, RequestValidationError):
        cause = " ".join(f"{fault['loc'][1]}: {fault['msg']}." for fault in error.errors())
    elif isinstance(error, Unwritable):
        logging.getLogger("goodspend").error("%s", error)
        status, cause = 503, "Goodspend cannot write to its disk, so nothing was stored. The server's log says why."
    text = cause.encode(errors="replace").decode()
    return JSONResponse({"detail": text}, status, {"Retry-After": "60"} if status == 503 else None)
