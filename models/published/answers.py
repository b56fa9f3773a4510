"""The one kind of cache. A snapshot keeps its reports in one of its own, and its queries in one that it hands on."""

import pickle
import threading
from collections.abc import Callable
from typing import TypeVar, cast

from cachetools import TTLCache, cached

Answer = TypeVar("Answer")
_MOST_BYTES = 64 * 2**20


class Answers:
    def __init__(self, seconds: float = 3600) -> None:
        """A few reports, such as whether a month has ended, depend on the clock. No query does."""
        kept: TTLCache[bytes, bytes] = TTLCache(_MOST_BYTES, seconds, getsizeof=len)

        # The condition makes viewers who ask the same thing at once wait for one answer.
        @cached(kept, key=lambda question, _: question, condition=threading.Condition())
        def pickled(_question: bytes, work_out: Callable[[], object]) -> bytes:
            return pickle.dumps(work_out())

        self._pickled = pickled

    def to(self, question: object, work_out: Callable[[], Answer]) -> Answer:
        """A copy of its own for each caller. `question` must tell all that the answer depends on."""
        return cast(Answer, pickle.loads(self._pickled(pickle.dumps(question), work_out)))
