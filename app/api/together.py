"""Lets calls that arrive together share one run on a thread.

While a page is drawn, each hand-over between threads waits for the interpreter, so one a call would cap the rate.
"""

import asyncio
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Together(Generic[Item, Result]):
    def __init__(self, work: Callable[[list[Item]], Sequence[Result | Exception]], longest_rest_s: float = 0) -> None:
        """`work` gives each item its result or its error. A rest keeps a steady stream from filling a core."""
        self._work, self._worker, self._longest_rest_s = work, ThreadPoolExecutor(1), longest_rest_s
        self._arrived: SimpleQueue[tuple[Item, Future[Result]]] = SimpleQueue()

    async def __call__(self, item: Item) -> Result:
        outcome: Future[Result] = Future()
        self._arrived.put((item, outcome))
        self._worker.submit(self._run)
        return await asyncio.wrap_future(outcome)

    def _run(self) -> None:
        arrived, started = [self._arrived.get() for _ in range(self._arrived.qsize())], time.monotonic()
        if not (wanted := [(item, outcome) for item, outcome in arrived if outcome.set_running_or_notify_cancel()]):
            return
        try:
            results = self._work([item for item, _ in wanted])
        except Exception as error:
            results = [error] * len(wanted)
        for (_, outcome), result in zip(wanted, results, strict=True):
            outcome.set_exception(result) if isinstance(result, Exception) else outcome.set_result(result)
        if len(wanted) > 1 and self._longest_rest_s:
            time.sleep(min(time.monotonic() - started, self._longest_rest_s))
