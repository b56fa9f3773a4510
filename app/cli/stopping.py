"""A clean stop on SIGTERM, which a container's process 1 ignores unless it has a handler."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Timer

import typer

from app.cli.output import note

GRACE_S = 10
_STOPPED = "Stopped. What was stored is kept, and the next pull goes on from there."


class _Terminated(BaseException):
    """Passes every `except Exception`, and so unwinds as Ctrl+C does: open transactions roll back."""


@contextmanager
def stopping_on_sigterm(exit_code: int) -> Iterator[None]:
    # DuckDB turns the exception into an error of its own, which a caller may outlive. Loads survive any exit.
    def give_up() -> None:
        note(_STOPPED)
        os._exit(exit_code)

    last_resort, report = Timer(GRACE_S, give_up), sys.unraisablehook

    def stop(*_: object) -> None:
        if not last_resort.is_alive():
            last_resort.start()
            raise _Terminated

    before = signal.signal(signal.SIGTERM, stop)
    # In a finalizer, Python would print the exception and go on.
    sys.unraisablehook = lambda lost: give_up() if lost.exc_type is _Terminated else report(lost)
    try:
        yield
    except BaseException:
        if not last_resort.is_alive():
            raise
        note(_STOPPED)
        raise typer.Exit(exit_code) from None
    finally:
        signal.signal(signal.SIGTERM, before)
        sys.unraisablehook = report
        last_resort.cancel()
