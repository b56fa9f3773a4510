"""An agent runtime that tells Goodspend why it keeps a pod, and whether each task was done well.

    export GOODSPEND_TOKEN=$(goodspend token create agent --admin)
    python examples/agent_runtime.py

It posts to GOODSPEND_URL, by default http://localhost:8501. Without a token it prints its holds as JSON Lines.
"""

import json
import os
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

import requests
from requests.adapters import HTTPAdapter, Retry

URL, TOKEN = os.environ.get("GOODSPEND_URL", "http://localhost:8501"), os.environ.get("GOODSPEND_TOKEN")
goodspend = requests.Session()
goodspend.mount(URL, HTTPAdapter(max_retries=Retry(3, allowed_methods=["POST"], backoff_factor=0.5)))


def tell(kind: str, row: dict[str, str]) -> None:
    """The key makes the retries harmless. A real runtime would call this from a background thread."""
    if not TOKEN:
        if kind == "holds":
            print(json.dumps(row), flush=True)
        return
    headers = {"Authorization": f"Bearer {TOKEN}", "Idempotency-Key": uuid.uuid4().hex}
    answer = goodspend.post(f"{URL.rstrip('/')}/api/v1/loads/{kind}", json=row, headers=headers, timeout=10)
    if answer.status_code != 202:
        sys.exit(f"Goodspend refused the {kind}: {answer.text}")


def now() -> str:
    return datetime.now(UTC).isoformat()


@contextmanager
def hold(kind: str, pod: str, **details: str) -> Iterator[dict[str, str]]:
    event = {"hold_id": uuid.uuid4().hex, "kind": kind, "pod": pod, **details, "start": now()}
    try:
        yield event
    finally:
        tell("holds", event | {"end": now()})


def answer_ticket(session_id: str, turns_out_hard: bool) -> None:
    """The sleeps stand for the agent's work. It guesses early that it will need the large model."""
    user = {"team": "support", "service": "support-agent", "session_id": session_id}
    with hold("prewarm", "reasoner-0", **user) as guess:
        time.sleep(0.2)
        guess["result"] = "used" if turns_out_hard else "expired"
    if turns_out_hard:
        with hold("session", "reasoner-0", **user):
            time.sleep(0.1)
    tell("outcomes", {"service": "support-agent", "task_id": session_id, "finished_at": now(), "verdict": "pass"})


if __name__ == "__main__":
    answer_ticket("ticket-1", turns_out_hard=True)
    answer_ticket("ticket-2", turns_out_hard=False)
