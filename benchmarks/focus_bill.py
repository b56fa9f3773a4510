"""Times `goodspend load invoices` on a synthetic FOCUS bill: python -m benchmarks.focus_bill [LINES]"""

import sys
import tempfile
from pathlib import Path

from benchmarks.measuring import goodspend, python, say

FILES = {"bill.csv": "format csv", "bill.csv.gz": "format csv, compression gzip", "bill.parquet": "format parquet"}


def write(file: Path, lines: int) -> None:
    """Every resource has tags of its own, and two in three belong to a cluster."""
    bill = f"""
        select '2026-11-01T00:00:00Z' as BillingPeriodStart, '2026-12-01T00:00:00Z' as BillingPeriodEnd,
            strftime(timestamp '2026-11-01' + to_hours(n % 720), '%Y-%m-%dT%H:%M:%SZ') as ChargePeriodStart,
            (hash(n) % 1000000 / 1e7)::decimal(18, 10) as BilledCost, BilledCost as EffectiveCost,
            'USD' as BillingCurrency, 'Usage' as ChargeCategory, 'Service ' || n % 40 as ServiceName,
            'account-' || n % 12 as SubAccountId, 'i-' || md5((n // 720)::varchar) as ResourceId,
            json_object('Name', ResourceId, if(n % 3 = 0, 'owner', 'aws:eks:cluster-name'), 'c' || n % 5) as Tags
        from range({lines}) as numbers(n)"""
    # In a process of its own, since a child's peak memory starts from its parent's.
    script = "import sys, duckdb; duckdb.execute('set enable_progress_bar = false;' + sys.argv[1])"
    python("-c", script, f"copy ({bill}) to '{file}' ({FILES[file.name]})")


def main() -> None:
    lines = int(sys.argv[1]) if sys.argv[1:] else 10_000_000
    for name in FILES:
        with tempfile.TemporaryDirectory() as folder:
            write(file := Path(folder, name), lines)
            say(f"{lines:,} lines, {name}", goodspend(Path(folder, "home"), "load", "invoices", file))


if __name__ == "__main__":
    main()
