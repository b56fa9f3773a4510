"""Calls to a running gateway, with what the caller saw of each."""

import json
import time
from dataclasses import dataclass, field
from pathlib import Path
from uuid import uuid4

import requests

from tests.real_parts.programs import PATIENCE_S, wait_until


@dataclass
class Caller:
    url: str
    folder: Path
    entries: int = 0
    """How many logging payloads the calls so far must leave."""
    answers: list = field(default_factory=list)

    def ask(self, team, model="chat", prompt=None, entries=1, **other):
        body = {"model": model, "messages": [{"role": "user", "content": prompt or uuid4().hex}], "max_tokens": 8}
        self.entries += entries
        login = {"Authorization": f"Bearer sk-{team}"}
        return requests.post(f"{self.url}/v1/chat/completions", json=body | other, headers=login, timeout=PATIENCE_S)

    def work(self, team, service, seconds):
        """One call after another, each a task of the service."""
        until = time.monotonic() + seconds
        while time.monotonic() < until:
            task = f"task-{len(self.answers)}"
            labels = {"tags": [f"service:{service}"], "spend_logs_metadata": {"task_id": task}}
            answer = self.ask(team, max_tokens=1000, metadata=labels)
            answer.raise_for_status()
            self.answers.append(answer.json() | {"service": service, "task_id": task})

    def check_health(self):
        self.entries += 1
        answer = requests.get(f"{self.url}/health?model=chat", headers={"Authorization": "Bearer sk-admin"}, timeout=60)
        assert answer.json()["healthy_count"] == 1

    def oddities(self):
        """An answer and its cache hit, a stream, a fallback, an unknown model and a health check."""
        prompt = uuid4().hex
        self.ask("search", prompt=prompt).raise_for_status()
        self.logged()  # the cache is written after the answer too
        self.ask("search", prompt=prompt).raise_for_status()
        self.ask("search", max_tokens=200, stream=True, stream_options={"include_usage": True}).raise_for_status()
        self.ask("support", "down", entries=2).raise_for_status()
        assert self.ask("coding", "no-such-model").status_code == 400
        self.check_health()

    def logged(self):
        """The logging payloads, once every call has left its own."""
        file = self.folder / "payloads.jsonl"
        wait_until(lambda: file.exists() and file.read_text().count("\n") >= self.entries, "LiteLLM's log")
        return [json.loads(line) for line in file.read_text().splitlines()]

    def forget(self):
        self.logged()
        for name in ("payloads.jsonl", "spend_logs.jsonl"):
            (self.folder / name).unlink()
        self.entries = 0
