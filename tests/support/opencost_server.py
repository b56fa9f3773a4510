"""A stand-in for OpenCost on loopback, with the habits that its source and its users report."""

import json
import re
import threading
from datetime import datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

HOUR = timedelta(hours=1)
_INSTANT = r"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)Z"  # whole seconds and a Z, or it is refused


def stamp(moment):
    return f"{moment:%Y-%m-%dT%H:%M:%SZ}"


def container(start, pod="llm-0", cost=3.0, *, gpus=1, end=None, properties=(), **fields):
    """A row of /allocation whose cost is all GPU, or all CPU if it has none."""
    end = end or start + HOUR
    named = {
        "cluster": "prod",
        "node": "node-1",
        "namespace": "ml",
        "pod": pod,
        "container": "main",
        "controller": pod and pod.rsplit("-", 1)[0],
        "controllerKind": "deployment",
        "labels": {"team": "ml"},
    } | dict(properties)
    return {
        "name": "/".join(str(named[part]) for part in ("cluster", "node", "namespace", "pod", "container")),
        "properties": {name: value for name, value in named.items() if value},
        "window": {"start": stamp(start), "end": stamp(end)},
        "start": stamp(start),
        "end": stamp(end),
        "cpuCost": 0 if gpus else cost,
        "gpuHours": gpus * (end - start) / HOUR,
        "gpuCost": cost if gpus else 0,
        "gpuCostAdjustment": 0,
        "gpuAllocation": None,
        "totalCost": cost,
    } | fields


def idle_row(start, cost=9.0, cluster="prod", **fields):
    named = {"name": "__idle__", "properties": {"cluster": cluster} if cluster else {}, "gpuHours": 0}
    return container(start, cost=cost, **fields) | named


def node(start, name="node-1", gpus=4, price=3.0, *, end=None, cluster="prod", **fields):
    end = end or start + HOUR
    gpu_hours = gpus * (end - start) / HOUR
    return {
        "type": "Node",
        "properties": {"category": "Compute", "cluster": cluster, "name": name},
        "labels": {"label_nvidia_com_gpu_product": "NVIDIA-H100"} if gpus else {},
        "window": {"start": stamp(start), "end": stamp(end)},
        "nodeType": "p5.test",
        "gpuCount": gpus,
        "GPUHours": gpu_hours,
        "gpuCost": gpu_hours * price,
        "adjustment": 0,
        "totalCost": gpu_hours * price,
    } | fields


def allocation_body(*steps):
    return json.dumps({"code": 200, "data": [step and {row["name"]: row for row in step} for step in steps]}).encode()


def assets_body(assets):
    return json.dumps({"code": 200, "data": {f"asset-{n}": one for n, one in enumerate(assets)}}).encode()


class Asked(NamedTuple):
    route: str
    query: dict
    headers: dict

    @property
    def window(self):
        found = re.fullmatch(f"{_INSTANT},{_INSTANT}", self.query.get("window", ""))
        return found and tuple(map(datetime.fromisoformat, found.groups()))

    @property
    def hours(self):
        return (self.window[1] - self.window[0]) // HOUR


class Answer(NamedTuple):
    status: int
    body: bytes = b""
    headers: tuple = ()
    sent: int | None = None
    """The server dies after this many bytes of the body."""


class OpenCostServer:
    """By default, every hour has one GPU pod at 3 and idle at 9, on a node of four GPUs at 3 each."""

    def __init__(self, prefix="", tls=None):
        self.prefix, self.asked = prefix, []
        self.rows = lambda hour: [container(hour), idle_row(hour)]
        self.assets = lambda hour: [node(hour), {"type": "Disk", "totalCost": 1}]
        self.fault = lambda asked: None
        """May give an `Answer` in place of the proper one."""
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.owner, self._server.handle_error = self, lambda *_: None
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}{prefix}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    @property
    def allocation_requests(self):
        return [one for one in self.asked if one.route == "/allocation"]

    def answer(self, asked):
        if asked.route not in ("/allocation", "/allocation/compute", "/assets"):
            return Answer(404, b"404 page not found\n")
        if not asked.window:
            return Answer(400, b"Invalid 'window' parameter: illegal window\n")
        start = asked.window[0]
        if asked.route == "/assets":
            return Answer(200, assets_body(self.assets(start)))
        if asked.hours > 1 and asked.query.get("step") != "1h":
            return Answer(400, b"The stand-in has only hourly steps\n")
        return Answer(200, allocation_body(*(self._step(start + n * HOUR, asked) for n in range(asked.hours))))

    def _step(self, hour, asked):
        rows = self.rows(hour)
        pods = [row for row in rows if "__idle__" not in row["name"]]
        if not pods:
            return None if rows else {}  # a step with nothing but idle is dropped
        return rows if asked.query.get("includeIdle") == "true" else pods


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        owner, address = self.server.owner, urlsplit(self.path)
        route = address.path.removeprefix(owner.prefix) if address.path.startswith(owner.prefix) else ""
        asked = Asked(route, dict(parse_qsl(address.query)), dict(self.headers))
        owner.asked.append(asked)
        answer = owner.fault(asked) or owner.answer(asked)
        self.send_response(answer.status)
        for name, value in (("Content-Length", len(answer.body)), *answer.headers):
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(answer.body[: answer.sent])

    def log_message(self, *_):
        pass
