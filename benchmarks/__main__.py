"""`python -m benchmarks [PART...] [--folder DIR]`: every benchmark in turn, or the ones named."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import fleet, fleet_live

LIVE = (fleet_live.hour, fleet_live.pushed, fleet_live.changes, fleet_live.commands, fleet_live.pages)
FLEET = {part.__name__: part for part in (fleet.load, fleet.hosted, *LIVE, fleet.tenfold)}
SCRIPTS = (
    "alerts",
    "allocation_file",
    "demo_start",
    "focus_bill",
    "growth",
    "inferred_prewarms",
    "lives",
    "many_loads",
    "outcome_files",
    "outcome_truth",
    "pull_opencost",
    "pull_prometheus",
    "pushes",
    "receiver",
    "schedule",
    "spans",
    "spark_sweep",
    "workbook",
)

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", help=", ".join([*FLEET, *SCRIPTS]))
parser.add_argument("--folder", type=Path, help="Keep the generated homes here (about 15 GB), to use again.")
arguments = parser.parse_args()
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program is compiled once, not on every run
with tempfile.TemporaryDirectory() as scratch:
    folder = arguments.folder or Path(scratch)
    folder.mkdir(parents=True, exist_ok=True)
    for name in arguments.parts or [*FLEET, *SCRIPTS]:
        print(f"# {name}", flush=True)
        if name in FLEET:
            FLEET[name](folder)
        else:
            subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
