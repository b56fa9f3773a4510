"""A stand-in for OpenAI's chat API. It asks for a tool, answers once it has the result, and counts what it bills."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TOOL_CALL = {"index": 0, "id": "call-1", "type": "function", "function": {"name": "summarize", "arguments": "{}"}}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        number, is_done = len(self.server.billed) + 1, asked["messages"][-1]["role"] == "tool"
        given, cached, written = 10_000 + 137 * number, 2048 * is_done, 500 + 11 * number
        self.server.billed.append({"input_tokens": given, "cached_input_tokens": cached, "output_tokens": written})
        usage = {"prompt_tokens": given, "completion_tokens": written, "total_tokens": given + written}
        usage["prompt_tokens_details"] = {"cached_tokens": cached}
        message = {"role": "assistant"} | ({"content": "Done."} if is_done else {"tool_calls": [TOOL_CALL]})
        ending = {"index": 0, "finish_reason": "stop" if is_done else "tool_calls"}
        reply = {"id": f"chatcmpl-{number}", "created": 0, "model": "big-2026-01-01"}
        if asked.get("stream"):
            parts = [{"choices": [{"index": 0, "delta": message}]}, {"choices": [ending | {"delta": {}}]}]
            parts.append({"choices": [], "usage": usage})
            events = [*(json.dumps(reply | {"object": "chat.completion.chunk"} | part) for part in parts), "[DONE]"]
            media, body = "text/event-stream", "".join(f"data: {event}\n\n" for event in events)
        else:
            whole = {"object": "chat.completion", "choices": [ending | {"message": message}], "usage": usage}
            media, body = "application/json", json.dumps(reply | whole)
        self.send_response(200)
        self.send_header("Content-Type", media)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@contextmanager
def provider():
    """Gives its address, and the list of each call's tokens."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.billed = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://localhost:{server.server_port}", server.billed
        finally:
            server.shutdown()
