"""SIGTERM to a real process. An exit code, and not death by the signal, shows the handler that process 1 needs."""

import subprocess
import sys
import threading

import pytest

from tests.support.build import configure


@pytest.mark.parametrize(
    ("flags", "is_waiting", "code"),
    [(["--every", "1h"], True, 0), (["--every", "1h"], False, 0), ([], True, 143)],
    ids=["in a request", "between pulls", "a single pull"],
)
def test_sigterm_stops_a_pull_cleanly(home, server, flags, is_waiting, code):
    configure(home, f'[opencost]\nurl = "{server.url}"\n[pull]\nfirst_days = 1')
    asked, released = threading.Event(), threading.Event()
    server.rows = lambda hour: []
    if is_waiting:
        server.fault = lambda _: asked.set() or released.wait(120) or None
    command = [sys.executable, "-m", "app", "--home", home.path, "pull", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as pull:
        try:
            assert asked.wait(120) if is_waiting else pull.stdout.readline()
            pull.terminate()
            _, said = pull.communicate(timeout=60)
        finally:
            pull.kill()
            released.set()
    assert (pull.returncode, "Stopped." in said, "Traceback" in said) == (code, True, False), said


@pytest.mark.parametrize("work", ["Dropped()", "asyncio.run(in_a_callback())", "asyncio.run(in_a_task())"])
def test_a_signal_that_lands_in_a_finalizer_or_an_event_loop_stops_it_too(work):
    script = f"""
import asyncio, signal, time
from app.cli.sigterm import stop_on_sigterm
class Dropped:
    def __del__(self):
        signal.raise_signal(signal.SIGTERM)
async def in_a_callback():
    asyncio.get_running_loop().call_soon(signal.raise_signal, signal.SIGTERM)
    await asyncio.sleep(60)
async def signalled():
    signal.raise_signal(signal.SIGTERM)
async def in_a_task():
    await asyncio.wait_for(signalled(), 60)
with stop_on_sigterm(143):
    {work}
    time.sleep(60)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr[:8], "Traceback" in done.stderr) == (143, "Stopped.", False)
