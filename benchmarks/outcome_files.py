"""Times `goodspend load outcomes` on synthetic files: python -m benchmarks.outcome_files [ROWS...]"""

import shutil
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.measuring import Took, goodspend, python, say
from ingest.intake import read_file
from models.core.settings import Settings

MILLION = 1_000_000
# Each with DuckDB's options for writing it, and its form of a time.
FILES = {
    "clean.csv": ("format csv", "%Y-%m-%dT%H:%M:%SZ"),
    "clean.jsonl": ("format json", "%Y-%m-%dT%H:%M:%SZ"),
    "clean.parquet": ("format parquet", "%Y-%m-%dT%H:%M:%SZ"),
    "dotted-dates.csv": ("format csv, delimiter ';'", "%d.%m.%Y %H:%M:%S"),
    "written-dates.csv": ("format csv", "%b %d, %Y %I:%M %p"),
    "slashed-dates.csv": ("format csv", "%m/%d/%Y %H:%M:%S"),
    "decimal-commas.csv": ("format csv, delimiter ';'", "%Y-%m-%dT%H:%M:%SZ"),
    "titled.csv": ("format csv", "%Y-%m-%dT%H:%M:%SZ"),
}


def write(file: Path, rows: int) -> None:
    options, time_format = FILES[file.name]
    moment = f"timestamp '2026-11-01' + to_seconds(n * 30 * 86400 // {rows})"
    fraction = "|| ',' || n % 100" * (file.name == "decimal-commas.csv")
    tasks = f"""
        select 'service-' || n % 20 as service, 'task-' || n as task_id,
            strftime({moment}, '{time_format}') as finished_at,
            ['pass', 'pass', 'pass', 'fail', 'pending'][1 + (hash(n) % 5)::int] as verdict,
            (hash(n + 1) % 9000) {fraction} as latency_ms
        from range({rows}) as numbers(n)"""
    # In a process of its own, since a child's peak memory starts from its parent's.
    script = "import sys, duckdb; duckdb.execute('set enable_progress_bar = false;' + sys.argv[1])"
    python("-c", script, f"copy ({tasks}) to '{file}' ({options})")
    if file.name == "titled.csv":
        plain = file.rename(file.with_suffix(".plain"))
        with plain.open("rb") as table, file.open("wb") as titled:
            titled.write(b"Graded tasks\nExported on 1 December 2026\n\n")
            shutil.copyfileobj(table, titled)


def load(file: Path) -> Took:
    with tempfile.TemporaryDirectory() as folder:
        return goodspend(Path(folder, "home"), "load", "outcomes", file)


def reading_cpu_s(file: Path) -> float:
    started = time.process_time()
    read_file(file, "outcomes", Settings())
    return time.process_time() - started


def main() -> None:
    for rows in [int(count) for count in sys.argv[1:]] or [MILLION, 10 * MILLION]:
        with tempfile.TemporaryDirectory() as folder:
            files = [Path(folder, name) for name in (FILES if rows <= MILLION else ["clean.csv"])]
            for file in files:
                write(file, rows)
            runs = [[load(file) for file in files] for _ in range(3)]  # in turns, as a machine's speed drifts
            reads = [min(reading_cpu_s(file) for _ in range(3)) for file in files]
        medians = [sorted(times)[1] for times in zip(*runs, strict=True)]
        for file, took, read_s in zip(files, medians, reads, strict=True):
            say(f"{rows:,} rows, {file.name} (median of 3)", f"{took}, {took.seconds / medians[0].seconds:.2f}×")
            say(f"{rows:,} rows, {file.name}: CPU to read it", f"{read_s:.2f} s, {read_s / reads[0]:.2f}×")


if __name__ == "__main__":
    main()
