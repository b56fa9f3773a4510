"""The warnings that the command line would print, for a page to show."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class _Listener(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.thread = threading.get_ident()
        self.heard: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        # Each visitor's page runs in a thread of its own, and must not hear another's.
        if record.thread == self.thread and record.getMessage() not in self.heard:
            self.heard.append(record.getMessage())


@contextmanager
def overheard() -> Iterator[list[str]]:
    log, listener = logging.getLogger("goodspend"), _Listener()
    log.addHandler(listener)
    try:
        yield listener.heard
    finally:
        log.removeHandler(listener)
