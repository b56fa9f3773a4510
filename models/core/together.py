import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_LONGEST_REST_S = 0.03


class Together(Generic[Item, Result]):
    """Work that costs no more for many items than for one. Threads that had to wait for it share the next run."""

    def __init__(self, work: Callable[[list[Item]], Sequence[Result]]) -> None:
        self._work, self._worker = work, ThreadPoolExecutor(1)
        self._arrived: SimpleQueue[tuple[Item, Future[Result]]] = SimpleQueue()

    def __call__(self, item: Item) -> Result:
        outcome: Future[Result] = Future()
        self._arrived.put((item, outcome))
        self._worker.submit(self._run)
        return outcome.result()

    def _run(self) -> None:
        arrived, started = [self._arrived.get() for _ in range(self._arrived.qsize())], time.monotonic()
        try:
            results = [*zip(arrived, self._work([item for item, _ in arrived]), strict=True)] if arrived else []
        except Exception as error:
            for _, outcome in arrived:
                outcome.set_exception(error)
            return
        for (_, outcome), result in results:
            outcome.set_result(result)
        if len(arrived) > 1:  # else a steady stream would keep a core busy with small runs
            time.sleep(min(time.monotonic() - started, _LONGEST_REST_S))
