"""The cache in which a snapshot keeps the results of its queries and reports."""

import pickle
import threading
from collections.abc import Callable
from typing import TypeVar, cast

from cachetools import TTLCache, cached

Value = TypeVar("Value")
_MAX_BYTES = 64 * 2**20
_TTL_S = 3600
"""A few reports, such as whether a month has ended, depend on the clock."""


class Cache:
    def __init__(self) -> None:
        entries: TTLCache[bytes, bytes] = TTLCache(_MAX_BYTES, _TTL_S, getsizeof=len)

        # With the condition, concurrent requests for one key wait for a single computation.
        @cached(entries, key=lambda key, _: key, condition=threading.Condition())
        def pickled(_key: bytes, compute: Callable[[], object]) -> bytes:
            return pickle.dumps(compute())

        self._pickled = pickled

    def get_or_compute(self, key: object, compute: Callable[[], Value]) -> Value:
        """Each caller gets its own copy. `key` must cover everything that the value depends on."""
        return cast(Value, pickle.loads(self._pickled(pickle.dumps(key), compute)))
