"""An agent runtime that tells Goodspend why it keeps a pod: one line of JSON for each hold.

python examples/agent_runtime.py > holds.jsonl
goodspend load holds holds.jsonl
"""

import json
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime


@contextmanager
def hold(kind: str, pod: str, **details: str) -> Iterator[dict[str, str]]:
    event = {"hold_id": uuid.uuid4().hex, "kind": kind, "pod": pod, **details}
    event["start"] = datetime.now(UTC).isoformat()
    try:
        yield event
    finally:
        print(json.dumps(event | {"end": datetime.now(UTC).isoformat()}), flush=True)


def answer_ticket(session_id: str, turns_out_hard: bool) -> None:
    """The sleeps stand for the agent's work. It guesses early that it will need the large model."""
    user = {"team": "support", "service": "support-agent", "session_id": session_id}
    with hold("prewarm", "reasoner-0", **user) as guess:
        time.sleep(0.2)
        guess["result"] = "used" if turns_out_hard else "expired"
    if turns_out_hard:
        with hold("session", "reasoner-0", **user):
            time.sleep(0.1)


if __name__ == "__main__":
    answer_ticket("ticket-1", turns_out_hard=True)
    answer_ticket("ticket-2", turns_out_hard=False)
