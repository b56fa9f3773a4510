"""A synthetic fleet of any length. Every value is a hash of its row's number, so each run is the same.

A fifth of its GPU pods serve in pairs, a rate card prices the GPUs, and a tenth of its requests go to hosted APIs.
With PLAIN_FLEET=1 in the environment it has none of the three. POD_TIMES and TEAM_TIMES multiply its pods and teams.
MONTH_DAYS shortens a month, for a quick run with as many requests a day.
"""

import os
import sys
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

import duckdb

POD_TIMES, TEAM_TIMES = (int(os.environ.get(name, "1")) for name in ("POD_TIMES", "TEAM_TIMES"))
GPU_PODS, OTHER_PODS, NODES, TEAMS = 200 * POD_TIMES, 2000 * POD_TIMES, 100 * POD_TIMES, 12 * TEAM_TIMES
IS_PLAIN = os.environ.get("PLAIN_FLEET") == "1"
LONE_PODS = GPU_PODS if IS_PLAIN else GPU_PODS * 4 // 5
"""The GPU pods after these are a LeaderWorkerSet's: an even one leads, and the next follows it."""
MONTH_HOURS = 24 * int(os.environ.get("MONTH_DAYS", "30"))
A_MONTH = {"requests": 10_000_000, "calls": 10_000_000, "holds": 100_000, "outcomes": 1_000_000}
A_MONTH = {kind: rows * MONTH_HOURS // 720 for kind, rows in A_MONTH.items()}
EPOCH = datetime(2025, 1, 1)

MACROS = f"""
create macro pick(i, salt, choices) as (hash(i * 31 + salt) % choices::ubigint)::bigint;
create macro gpu_pod(n) as 'llm' || n // 10 || '-' || n % 10;
create macro lead_pod(n) as gpu_pod(if(n < {LONE_PODS}, n, n - n % 2));
create macro group_labels(n) as format(
    ', "{{0}}_name": "llm{{1}}", "{{0}}_group_index": "{{2}}", "{{0}}_worker_index": "{{3}}"',
    'leaderworkerset_sigs_k8s_io', n // 10, n % 10 // 2, n % 2
);
create macro team(n) as 'team-' || n % {TEAMS};
create macro moment(i, per_month) as timestamp '{EPOCH}' + to_milliseconds(i * {MONTH_HOURS * 3600_000} // per_month);
"""

CALL = {
    "model": "'model-' || pick(i, 2, 12)",
    "provider": "'provider-' || pick(i, 2, 12) % 3",
    "cost": "case when pick(i, 13, 2) = 0 then pick(i, 12, 9000) / 1e6 end",
}
"""What a call to a hosted API has in place of a pod. Half state their cost, and a rate prices the rest."""


def _requests(hosted_tenths: int) -> str:
    is_hosted = f"i % 10 < {hosted_tenths}"
    pod = f"if({is_hosted}, null, lead_pod(pick(i, 2, {GPU_PODS}))) as pod," * (hosted_tenths < 10)
    call = "".join(f", if({is_hosted}, {value}, null) as {name}" for name, value in CALL.items() if hosted_tenths)
    return f"""
        select 'req-' || i as request_id, moment(i, $per_month) as start,
            start + to_milliseconds(200 + pick(i, 1, 80000)) as "end",
            {pod} team(pick(i, 3, {TEAMS})) as team $wide {call}
        from numbers"""


SELECTS = {
    "allocations": f"""
        select timestamp '{EPOCH}' + to_hours(i // {GPU_PODS + OTHER_PODS + 1}) as window_start,
            window_start + interval 1 hour as window_end, window_start as start, window_end as "end",
            'prod' as cluster, 'node-' || n % {NODES} as node,
            case when is_idle then '__idle__' when n % 100 = 99 and not is_gpu then 'kube-system'
                when is_gpu then 'ml' else 'apps-' || n // 50 end as namespace,
            case when is_gpu then 'llm' || n // 10 when not is_idle then 'web' || n // 5 end as controller,
            case when is_gpu then gpu_pod(n) when not is_idle then controller || '-' || n % 5 end as pod,
            case when not is_idle then '{{"team": "' || team(n // 10) || '"'
                || if(is_gpu and n >= {LONE_PODS}, group_labels(n), '') || '}}' end as labels,
            case when is_gpu then 2.0 else 0.0 end as gpu_hours,
            case when is_gpu then 7.2 when is_idle then 150.0 else 0.0 end as gpu_cost,
            gpu_cost + pick(i, 1, 9000) / 100000 + 0.01 as total_cost
        from (select i, i % {GPU_PODS + OTHER_PODS + 1} as n, n < {GPU_PODS} as is_gpu,
            n = {GPU_PODS + OTHER_PODS} as is_idle from numbers)""",
    "rates": f"""
        from (values (date '{EPOCH:%F}', 'prod', 3.0, null, null, null), (date '{EPOCH:%F}', null, null, '*', 1.0, 8.0))
            as rates (starts, cluster, gpu_hourly, model, input_per_million, output_per_million)""",
    "requests": _requests(hosted_tenths=0 if IS_PLAIN else 1),
    "calls": _requests(hosted_tenths=10),
    "holds": f"""
        select 'hold-' || i as hold_id, ['session', 'prewarm', 'load', 'preemption'][1 + i % 4] as kind,
            lead_pod(pick(i, 4, {GPU_PODS})) as pod, moment(i, $per_month) as start,
            start + to_seconds(20 + pick(i, 5, 400)) as "end", team(pick(i, 6, {TEAMS})) as team
        from numbers""",
    "outcomes": """
        select 'llm' || pick(i, 7, 20) as service, 'task-' || i as task_id, moment(i, $per_month) as finished_at,
            case when pick(i, 8, 10) = 0 then 'fail' else 'pass' end as verdict
        from numbers""",
}
WIDE = (
    ", 50 + pick(i, 9, 4000) as input_tokens, 5 + pick(i, 10, 800) as output_tokens, 40 + pick(i, 11, 900) as ttft_ms"
)


@dataclass(frozen=True)
class Stretch:
    first_hour: int
    hours: int

    @property
    def start(self) -> datetime:
        return EPOCH + timedelta(hours=self.first_hour)


def write(kind: str, stretch: Stretch, file: Path, scale: float = 1, narrow: bool = False) -> Path:
    """One kind's rows for a stretch, as CSV or Parquet by the file's name. `scale` multiplies the rows."""
    if file.exists():
        return file
    per_month = int(A_MONTH[kind] * scale) if kind in A_MONTH else (GPU_PODS + OTHER_PODS + 1) * MONTH_HOURS
    first, last = (hour * per_month // MONTH_HOURS for hour in (stretch.first_hour, stretch.first_hour + stretch.hours))
    select = SELECTS[kind].replace("$per_month", str(per_month)).replace("$wide", "" if narrow else WIDE)
    with duckdb.connect() as con:
        con.execute(f"set enable_progress_bar = false; {MACROS}")
        con.execute(f"create view numbers as from range({first}, {last}) as r(i)")
        con.execute(f"copy ({select}) to '{file}'")
    return file


if __name__ == "__main__":
    first_hour, hours, times, *names = sys.argv[1:]
    for path in map(Path, names):
        is_narrow = path.stem == "requests" and float(times) > 1
        write(path.stem, Stretch(int(first_hour), int(hours)), path, float(times), is_narrow)
