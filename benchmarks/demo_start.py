"""From `goodspend demo` to a finished Overview: the first time, and again."""

import os
import tempfile
import time
from pathlib import Path

from benchmarks import viewers
from benchmarks.measuring import say
from models.core.home import Home
from tests.support.browser import served


def main() -> None:
    with tempfile.TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = cache
        for start in ("first", "second"):
            started = time.perf_counter()
            with served(Home(Path(cache)), command="demo") as url:
                viewers.view(url, "overview", {})
                say(f"The {start} start", f"{time.perf_counter() - started:.1f} s")


if __name__ == "__main__":
    main()
