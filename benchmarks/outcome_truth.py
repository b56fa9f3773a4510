"""Holds cost per verified outcome against known truth: python -m benchmarks.outcome_truth [--against CHECKOUT]"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.measuring import say
from benchmarks.outcome_services import Simulated, simulate
from models.core.settings.accounting import Service
from models.reports.outcomes.figures import figures
from models.reports.outcomes.judge import Stratum
from models.reports.outcomes.tally import Tally

ROOT = Path(__file__).parents[1]
TOLERANCE, TRIALS = 0.1, 3000


def run(checkout: Path, *arguments: object) -> str:
    command, environment = [sys.executable, "-m", *map(str, arguments)], os.environ | {"PYTHONPATH": str(checkout)}
    done = subprocess.run(command, cwd=checkout, env=environment, capture_output=True, text=True, check=False)
    return sys.exit(done.stderr) if done.returncode else done.stdout


def load(checkout: Path, home: Path, files: Path) -> None:
    run(checkout, "benchmarks.measuring", home, files / "allocations.parquet", files / "requests.parquet")
    for name in ("files", "reversals", "review"):
        source = "review" if name == "review" else "files"
        run(checkout, "app", "--home", home, "load", "outcomes", files / f"{name}.parquet", "--source", source)


def score(title: str, checkout: Path, home: Path, services: list[Simulated], verbose: bool) -> None:
    rows = json.loads(run(checkout, "app", "--home", home, "report", "outcomes", "--format", "json"))
    found = {row["service"]: row["cost_per_verified"] for row in rows}
    counts: Counter[str] = Counter()
    for one in services:
        error = found.get(one.name) and found[one.name] / one.truth - 1
        counts[result := "empty" if error is None else "right" if abs(error) <= TOLERANCE else "wrong"] += 1
        if verbose and result == "wrong":
            say(f"  {one.name}", f"{error:+.0%}: {one.grading}, {one.telemetry}, {', '.join(one.traits)}")
    say(title, ", ".join(f"{counts[result] / len(services):.1%} {result}" for result in ("right", "empty", "wrong")))


def sampled(rng: np.random.Generator, passed: Any, by_rate: bool) -> tuple[Tally, Service]:
    rate = rng.choice([0.02, 0.05, 0.1])
    seen = passed[rng.random(len(passed)) < rate]
    counts = {"tasks": len(seen), "verified": seen.sum(), "failed": (~seen).sum()}
    unrecorded = None if by_rate else len(passed) - len(seen)
    return Tally(**counts, unrecorded=unrecorded), Service(sampled=True, sample_rate=rate if by_rate else None)


def judged(rng: np.random.Generator, passed: Any) -> tuple[Tally, Service]:
    judge = rng.random(len(passed)) < np.where(passed, rng.uniform(0.6, 0.95), rng.uniform(0.05, 0.8))
    is_reviewed = np.arange(len(passed)) < rng.choice([50, 100, 400])
    strata: list[Stratum] = []
    for verdict in (True, False):
        own = passed[is_reviewed & (judge == verdict)]
        counts = {"reviewed": len(own), "passed": own.sum(), "verified": own.sum()}
        strata.append({"service": "", "judge_passed": verdict, "judged": (judge == verdict).sum(), **counts})
    verified = np.where(is_reviewed, passed, judge).sum()
    by_judge = {"judge_passed": judge.sum(), "judge_failed": (~judge).sum(), "reviews": strata}
    return Tally(len(passed), verified, 0, len(passed) - verified, **by_judge), Service(sampled=True)


def coverage(rng: np.random.Generator) -> None:
    """Each trial is 3,000 tasks that cost $1 in all."""
    designs = {
        "a sample of traced tasks": lambda passed: sampled(rng, passed, False),
        "a sample at a given rate": lambda passed: sampled(rng, passed, True),
        "a corrected judge": lambda passed: judged(rng, passed),
    }
    for title, design in designs.items():
        hits = 0
        for _ in range(TRIALS):
            tally, service = design(passed := rng.random(3000) < rng.uniform(0.4, 0.95))
            row = figures(Tally(**vars(tally) | {"cost": 1.0, "has_lines": True}), service)
            hits += (row["cost_per_verified_low"] or 0) <= 1 / passed.sum() <= (row["cost_per_verified_high"] or 1)
        say(f"95% intervals that hold the truth, for {title}", f"{hits / TRIALS:.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path, help="Another checkout, to score on the same data.")
    parser.add_argument("--services", type=int, default=400)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--verbose", action="store_true", help="List the services whose figure is wrong.")
    arguments = parser.parse_args()
    rng = np.random.default_rng(arguments.seed)
    services = [simulate(f"s{number}", rng) for number in range(arguments.services)]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name in {name for one in services for name in one.tables}:
            pd.concat(one.tables.get(name) for one in services).to_parquet(folder / f"{name}.parquet", index=False)
        if other := arguments.against:
            load(other, folder / "other", folder)
            score(f"{other.name}, default settings", other, folder / "other", services, False)
        load(ROOT, home := folder / "home", folder)
        score("Default settings", ROOT, home, services, arguments.verbose)
        (home / "goodspend.toml").write_text("".join(f"[services.{one.name}]\n{one.answer}\n" for one in services))
        score("With every question answered", ROOT, home, services, arguments.verbose)
    coverage(rng)


if __name__ == "__main__":
    main()
