"""Tells a session from the id that LiteLLM makes up for a call without one: a session has a second call."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator

Record = dict[str, object]
LOOK_AHEAD = 50_000
"""How many calls may lie between a session's first two. It bounds the memory."""


def with_proven_sessions(records: Iterable[tuple[Record, bool]]) -> Iterator[Record]:
    """The records in their order. Each comes with whether its session is unproven."""
    waiting: deque[tuple[Record, bool]] = deque()
    answered: Counter[object] = Counter()

    def oldest() -> Record:
        record, is_unproven = waiting.popleft()
        if is_unproven and answered[record["session_id"]] < 2:
            answered.pop(record["session_id"], None)
            record["session_id"] = None
        return record

    for record, is_unproven in records:
        # A retry or a fallback shares the failed attempt's trace.
        if is_unproven and record["session_id"] and record["status"] != "failure":
            answered[record["session_id"]] += 1
        waiting.append((record, is_unproven))
        if len(waiting) > LOOK_AHEAD:
            yield oldest()
    while waiting:
        yield oldest()
