"""Times `goodspend load outcomes` on synthetic files: python -m benchmarks.outcome_files [ROWS...]

The budget is 10 s and 1 GB for a million rows, and about ten times as long for ten million.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MILLION, BUDGET_S, BUDGET_MB = 1_000_000, 10, 1000
# Each with DuckDB's options for writing it, and its form of a time.
FILES = {
    "clean.csv": ("format csv", "%Y-%m-%dT%H:%M:%SZ"),
    "clean.jsonl": ("format json", "%Y-%m-%dT%H:%M:%SZ"),
    "clean.parquet": ("format parquet", "%Y-%m-%dT%H:%M:%SZ"),
    "dotted-dates.csv": ("format csv, delimiter ';'", "%d.%m.%Y %H:%M:%S"),
    "written-dates.csv": ("format csv", "%b %d, %Y %I:%M %p"),
}
UNTIDY = "written-dates.csv"
"""Read row by row, and so not held to the budget."""


def write(file: Path, rows: int) -> None:
    options, time_format = FILES[file.name]
    moment = f"timestamp '2026-11-01' + to_seconds(n * 30 * 86400 // {rows})"
    tasks = f"""
        select 'service-' || n % 20 as service, 'task-' || n as task_id,
            strftime({moment}, '{time_format}') as finished_at,
            ['pass', 'pass', 'pass', 'fail', 'pending'][1 + (hash(n) % 5)::int] as verdict,
            hash(n + 1) % 9000 as latency_ms
        from range({rows}) as numbers(n)"""
    # In a process of its own, since a child's peak memory starts from its parent's.
    script = "import sys, duckdb; duckdb.execute('set enable_progress_bar = false;' + sys.argv[1])"
    subprocess.run([sys.executable, "-c", script, f"copy ({tasks}) to '{file}' ({options})"], check=True)


def load(file: Path, home: Path, rows: int) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds and peak megabytes of the whole command."""
    command = [sys.executable, "-m", "app", "--home", str(home), "load", "outcomes", str(file)]
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as child:
        said = child.stdout.read() if child.stdout else ""
        usage = os.wait4(child.pid, 0)[2]
    if f"{rows:,} rows added" not in said:
        sys.exit(said)
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def main() -> None:
    print("      rows  file               wall s   cpu s  peak MB")
    is_over = False
    for rows in [int(count) for count in sys.argv[1:]] or [MILLION, 10 * MILLION]:
        for name in FILES if rows <= MILLION else ["clean.csv"]:
            with tempfile.TemporaryDirectory() as folder:
                write(Path(folder, name), rows)
                wall, cpu, peak = load(Path(folder, name), Path(folder, "home"), rows)
            print(f"{rows:10,}  {name:17} {wall:7.1f} {cpu:7.1f} {peak:8,.0f}", flush=True)
            is_slow = wall > BUDGET_S * max(rows / MILLION, 1)
            is_over |= name != UNTIDY and (is_slow or (rows <= MILLION and peak > BUDGET_MB))
    sys.exit("Over the budget." if is_over else 0)


if __name__ == "__main__":
    main()
