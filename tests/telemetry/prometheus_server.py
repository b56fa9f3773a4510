"""A real Prometheus on loopback, backfilled with promtool."""

import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from datetime import UTC

import pytest
import requests


def lines(name, samples, **labels):
    """OpenMetrics text for one series, from (time, value) pairs in order."""
    listed = ",".join(f'{label}="{value}"' for label, value in labels.items())
    return [f"{name}{{{listed}}} {value} {moment.replace(tzinfo=UTC).timestamp():.3f}" for moment, value in samples]


def backfill(folder, text):
    for program in ("prometheus", "promtool"):
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")
    source = folder / "samples.om"
    with source.open("w") as file:
        file.writelines(f"{line}\n" for line in text)
        file.write("# EOF\n")
    command = ["promtool", "tsdb", "create-blocks-from", "openmetrics", source, folder / "data"]
    subprocess.run(command, check=True, capture_output=True)
    source.unlink()


@contextmanager
def serving(folder, *flags):
    """Yields the address of a server on the folder's blocks. It scrapes nothing."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{free.getsockname()[1]}"
    (folder / "prometheus.yml").write_text("global: {}\n")
    command = [
        "prometheus",
        f"--config.file={folder / 'prometheus.yml'}",
        f"--storage.tsdb.path={folder / 'data'}",
        "--storage.tsdb.retention.time=50y",
        f"--web.listen-address={address}",
        *flags,
    ]
    with (folder / "log").open("w") as log, subprocess.Popen(command, stderr=log) as server:
        try:
            deadline = time.monotonic() + 60
            while not _is_ready(address):
                assert server.poll() is None and time.monotonic() < deadline, (folder / "log").read_text()
                time.sleep(0.1)
            yield f"http://{address}"
        finally:
            server.terminate()


def _is_ready(address):
    with suppress(requests.RequestException):
        return requests.get(f"http://{address}/-/ready", timeout=2).ok
    return False
