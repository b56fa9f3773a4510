"""The demo's home: generated, loaded like anyone's files, and kept until the day is over."""

import hashlib
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from models.core.errors import Refused
from models.core.home import Home

MARKER = "demo.txt"
"""Says that a folder is the demo's. Its last line, written once all is loaded, says which demo."""
NOTICE = "Goodspend's demo. Everything here is synthetic, and is replaced when the demo starts on another day.\n"
TO_UPLOAD = "synthetic-support-reviews.csv"
"""Verdicts for the support agent's pending tickets."""


def default_path() -> Path:
    return user_cache_path("goodspend") / "demo"


def is_demo(home: Home) -> bool:
    return (home.path / MARKER).is_file()


def prepare(home: Home, today: date, *, afresh: bool = False) -> None:
    """Leaves the demo that ends the day before `today` in the home, which must be new or an earlier demo."""
    marker, finished = home.path / MARKER, f"{NOTICE}{today} {_generator_version()}\n"
    try:
        home.path.mkdir(parents=True, exist_ok=True)
        if not is_demo(home) and any(home.path.iterdir()):
            raise Refused(f"{home.path} holds files that are not the demo's. Move them, or choose an empty folder.")
        marker.touch()
        with FileLock(lock := home.path / "demo.lock"):
            if afresh or marker.read_text(encoding="utf-8") != finished or not home.warehouse_file.exists():
                marker.write_text(NOTICE, encoding="utf-8")
                for path in set(home.path.iterdir()) - {marker, lock}:
                    shutil.rmtree(path) if path.is_dir() else path.unlink()
                _generate_and_load(home, today)
                marker.write_text(finished, encoding="utf-8")
    except OSError as error:
        raise Refused(
            f"Could not write the demo to {home.path}: {error.strerror}. Check its space and permissions."
        ) from None


def _generate_and_load(home: Home, today: date) -> None:
    from ingest.intake import read_file
    from models.operations.deciding import record_acceptance
    from models.operations.writer import open_writer
    from sample_data.generator import inputs, paperwork

    home.progress("Making up six weeks of data", 0, 1)
    home.settings_file.write_text(inputs.settings(), encoding="utf-8")
    files = inputs.write_inputs(home.path / "inputs", today, kept_back=home.path / TO_UPLOAD)
    settings, batches = home.settings(), []
    with ThreadPoolExecutor(2) as pool:  # each file is read while the next ones are written
        readings = {file: pool.submit(read_file, file, kind, settings) for kind, file in files}
        for done, (file, reading) in enumerate(readings.items()):
            home.progress(f"Reading {file.name}", done, len(readings))
            batches.append(reading.result())
    with open_writer(replace(home, actor="demo")) as writer, writer.transaction():
        writer.add_all(batches)
        record_acceptance(writer, *paperwork.accepted_advice(today))


def _generator_version() -> str:
    package = Path(__file__).parent
    sources = [*package.glob("generator/*.*"), *package.parent.glob("models/warehouse/migrations/*.sql")]
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(sources))).hexdigest()[:12]
