import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Together(Generic[Item, Result]):
    """Work that costs no more for many items than for one. Threads that had to wait for it share the next run."""

    def __init__(self, work: Callable[[list[Item]], Sequence[Result]]) -> None:
        self._work, self._running = work, threading.Lock()
        self._arrived: SimpleQueue[tuple[Item, Future[Result]]] = SimpleQueue()

    def __call__(self, item: Item) -> Result:
        outcome: Future[Result] = Future()
        self._arrived.put((item, outcome))
        with self._running:
            if not outcome.done():
                self._run([self._arrived.get() for _ in range(self._arrived.qsize())])
        return outcome.result()

    def _run(self, arrived: list[tuple[Item, Future[Result]]]) -> None:
        try:
            results = self._work([item for item, _ in arrived])
        except Exception as error:
            for _, outcome in arrived:
                outcome.set_exception(error)
        else:
            for (_, outcome), result in zip(arrived, results, strict=True):
                outcome.set_result(result)
