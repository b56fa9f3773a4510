import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress


class ProgressBar:
    """One bar on standard error, while work of several parts runs in a terminal."""

    def __init__(self) -> None:
        self._display: Progress | None = None

    def __call__(self, task: str, done: int, total: int) -> None:
        if done >= total or not sys.stderr.isatty():
            self.close()
            return
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import Progress

        if self._display is None:
            self._display = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
            self._display.add_task("")
            self._display.start()
        self._display.update(self._display.task_ids[0], description=escape(task), completed=done, total=total)

    def close(self) -> None:
        if self._display:
            self._display.stop()
            self._display = None
