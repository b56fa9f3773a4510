"""Runs concurrent calls as one batch on a worker thread.

While a page renders, each switch between threads waits for the GIL, so a switch for every call would cap the rate.
"""

import asyncio
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Batcher(Generic[Item, Result]):
    def __init__(self, process: Callable[[list[Item]], Sequence[Result | Exception]], max_sleep_s: float = 0) -> None:
        """`process` returns each item's result or error. Sleeping between batches limits CPU use."""
        self._process, self._worker, self._max_sleep_s = process, ThreadPoolExecutor(1), max_sleep_s
        self._queue: SimpleQueue[tuple[Item, Future[Result]]] = SimpleQueue()

    async def __call__(self, item: Item) -> Result:
        future: Future[Result] = Future()
        self._queue.put((item, future))
        self._worker.submit(self._run)
        return await asyncio.wrap_future(future)

    def _run(self) -> None:
        queued, started = [self._queue.get() for _ in range(self._queue.qsize())], time.monotonic()
        if not (batch := [(item, future) for item, future in queued if future.set_running_or_notify_cancel()]):
            return
        try:
            results = self._process([item for item, _ in batch])
        except Exception as error:
            results = [error] * len(batch)
        for (_, future), result in zip(batch, results, strict=True):
            future.set_exception(result) if isinstance(result, Exception) else future.set_result(result)
        if len(batch) > 1:
            time.sleep(min(time.monotonic() - started, self._max_sleep_s))
