"""One id for a call, whichever of the gateway and the engine recorded it."""

import re


def bare_request_id(request_id: str) -> str:
    """vLLM wraps the caller's X-Request-Id as `chatcmpl-ID`, or `cmpl-ID-0` for a first prompt."""
    return re.sub(r"^(?:chatcmpl-(.+)|(?:cmpl|embd)-(.+?)(?:-0)?)$", r"\1\2", request_id)
