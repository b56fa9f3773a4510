"""A clean stop on SIGTERM, which a container's process 1 ignores unless it has a handler."""

import logging
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Timer

from app.cli.output import note

GRACE_S = 10
_STOPPED = "Stopped. What was stored is kept, and the next pull continues from there."


class _Terminated(KeyboardInterrupt):
    """Unwinds as Ctrl+C does: open transactions roll back, and asyncio passes it on."""


@contextmanager
def stop_on_sigterm(exit_code: int) -> Iterator[None]:
    # DuckDB turns the exception into an error of its own, which a caller may catch. Loads survive any exit.
    def force_exit() -> None:
        note(_STOPPED)
        os._exit(exit_code)

    timer, default_hook = Timer(GRACE_S, force_exit), sys.unraisablehook

    def stop(*_: object) -> None:
        if not timer.is_alive():
            timer.start()
            logging.getLogger("asyncio").disabled = True  # it would report the interrupted tasks
            raise _Terminated

    previous = signal.signal(signal.SIGTERM, stop)
    # In a finalizer, Python would print the exception and go on.
    sys.unraisablehook = lambda ignored: force_exit() if ignored.exc_type is _Terminated else default_hook(ignored)
    try:
        yield
    except BaseException:
        if not timer.is_alive():
            raise
        note(_STOPPED)
        raise SystemExit(exit_code) from None
    finally:
        signal.signal(signal.SIGTERM, previous)
        sys.unraisablehook = default_hook
        timer.cancel()
