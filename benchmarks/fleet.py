"""The fleet's benchmarks. Each takes a scratch folder, and keeps there what the next can use."""

import json
import math
import shutil
from pathlib import Path

import duckdb

from benchmarks.fleet_data import IS_PLAIN, MONTH_HOURS
from benchmarks.measuring import Took, fill, goodspend, month, python, say
from models.core.home import Home
from models.operations.current import open_snapshot

BARE = "import duckdb, sys; duckdb.connect(sys.argv[1]).execute('create table t as from read_csv(?)', sys.argv[2:])"


def _without_requests(folder: Path, name: str) -> Path:
    if not (base := folder / "base").exists():
        say("A month's allocations, holds and outcomes", fill(base, month(0), ("allocations", "holds", "outcomes")))
    shutil.rmtree(folder / name, ignore_errors=True)
    return Path(shutil.copytree(base, folder / name))


def load(folder: Path) -> Took:
    """A month's 10 million requests, beside two baselines."""
    home, file = _without_requests(folder, "month"), folder / "requests.csv"
    python("-m", "benchmarks.fleet_data", 0, MONTH_HOURS, 1, file)
    (folder / "bare.duckdb").unlink(missing_ok=True)
    say("DuckDB's bare read_csv into a table", bare := python("-c", BARE, folder / "bare.duckdb", file))
    say("pandas and numpy, the serving split alone", python("-m", "benchmarks.numpy_split", file, folder / "split"))
    took = goodspend(home, "load", "requests", file)
    say("goodspend load requests", f"{took}, {took.against(bare)} times the bare read")

    # Each pod has 2 GPUs. The last requests run a little past the bill, which only the ledger leaves out.
    served_by_team = (
        "select team, sum(gpu_hours) * 1800 as seconds from ledger_daily where state = 'serving' group by 1"
    )
    expected = json.loads((folder / "split").read_text())
    for row in open_snapshot(Home(home)).select(served_by_team):
        assert math.isclose(row["seconds"], expected[row["team"]], rel_tol=1e-4 * 720 / MONTH_HOURS), row
    if not IS_PLAIN:
        _check_hosted_cost(home, file)
    return took


def _check_hosted_cost(home: Path, file: Path) -> None:
    cost = "sum(coalesce(cost, (input_tokens + 8 * output_tokens) / 1e6))"
    [(expected,)] = duckdb.execute(f"select {cost} from read_csv(?) where provider is not null", [str(file)]).fetchall()
    [row] = open_snapshot(Home(home)).select("select sum(cost) as cost from ledger_daily where state = 'api'")
    assert math.isclose(row["cost"], expected, rel_tol=1e-9), (row, expected)


def hosted(folder: Path, scale: float = 1) -> None:
    """10 million calls to hosted APIs, half of them priced by a rate, beside as many of the fleet's requests."""
    (rates := folder / "rates.csv").write_text("starts,model,input_per_million,output_per_million\n2025-01-01,*,1,8\n")
    took = {}
    for kind in ("requests", "calls"):
        home, file = _without_requests(folder, "hosted"), folder / f"{kind}.csv"
        python("-m", "benchmarks.fleet_data", 0, MONTH_HOURS, scale, file)
        goodspend(home, "load", "rates", rates)
        took[kind] = goodspend(home, "load", "requests", file)
        say(f"{10 * scale:g} million {kind}", took[kind])
    say("Hosted calls take", f"{took['calls'].seconds / took['requests'].seconds:.2f} times as long")
    _check_hosted_cost(home, file)


def tenfold(folder: Path) -> None:
    """Ten times the requests in the same month, from a narrow Parquet file."""
    took = {}
    for scale in (1.000001, 10):
        home, file = _without_requests(folder, "tenfold"), folder / "narrow" / "requests.parquet"
        file.parent.mkdir(exist_ok=True)
        python("-m", "benchmarks.fleet_data", 0, MONTH_HOURS, scale, file)
        took[round(scale)] = goodspend(home, "load", "requests", file)
        say(f"{round(scale) * 10} million requests", took[round(scale)])
        for made in (home, file.parent):
            shutil.rmtree(made)
    say("Ten times the requests take", f"{took[10].seconds / took[1].seconds:.1f} times as long")
