"""The same logs swept by DuckDB and by Spark, on this machine's cores. Needs the `spark` extra."""

import os
import shutil
import tempfile
from pathlib import Path

from benchmarks.fleet_data import Stretch
from benchmarks.measuring import fill, goodspend, python, say

DAYS = 3


def main() -> None:
    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1"}
    os.environ.setdefault("PYSPARK_SUBMIT_ARGS", "--driver-memory 4g --conf spark.ui.enabled=false pyspark-shell")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        fill(folder / "base", Stretch(0, 24 * DAYS), ("allocations", "holds"))
        for scale in (2, 10):
            logs = folder / str(scale) / "requests.parquet"
            logs.parent.mkdir()
            python("-m", "benchmarks.fleet_data", 0, 24 * DAYS, scale, logs)
            commands = {
                "DuckDB": ("load", "requests", logs),
                "Spark": ("sweep", logs, "--from", "2025-01-01", "--to", f"2025-01-0{DAYS}", "--master", "local[*]"),
            }
            for engine, command in commands.items():
                home = Path(shutil.copytree(folder / "base", logs.parent / engine))
                say(f"{scale} million requests on {engine}", f"{goodspend(home, *command).seconds:.1f} s")


if __name__ == "__main__":
    main()
