"""A compacted month has no requests or samples, so its usage is restored from the files that compaction kept."""

import re
from dataclasses import replace
from datetime import date

from models.builder.draft import Draft
from models.core import sql
from models.core.days import month_of
from models.ledger.stages import LEDGER, LISTENING, USAGE, Stage
from models.ledger.steps import Step, steps
from models.published.manifest import no_rows
from models.warehouse.compactions import kept_rows

KEPT_STAGES = (LISTENING, USAGE)


def build_month(draft: Draft, stage: Stage, batch: list[date]) -> None:
    """The ledger is priced as on any other day, but for the summaries that formats 1 and 2 kept already priced."""
    month = month_of(batch[0])
    for name in ("compacted_pods", "moved_workloads", "moved_payers"):
        draft.execute(f"create or replace temp table {name} as {sql.text(f'builder/{name}')}")
    own = f"select max(statement_id) from raw.kept_files where statement_id = $statement and key[:7] = '{month}'"
    statement_id = draft.execute(own).fetchall()[0][0] if stage is USAGE else None
    for step in steps(stage.name):
        with kept_rows(
            draft.con, step.table, month, f"statement_id is not distinct from {sql.literal(statement_id)}"
        ) as rows:
            if step.grain and (rows or stage is not LEDGER):
                draft.compute(replace(step, select=_restated(step, rows, draft.manifest.columns[step.table])))
            elif stage is LEDGER:
                draft.run(step)
            if step.grain:
                draft.publish(step, batch)


def _restated(step: Step, rows: str | None, columns: dict[str, str]) -> str:
    """Kept rows under today's names and prices. It goes by the columns' names, so a new table needs nothing more."""
    if not rows:
        return no_rows(columns)
    terms, joins, workload = {name: f'k."{name}"' for name in columns}, "", "k.workload"
    if step.stage == LEDGER.name:
        terms |= {name: f"team_of(k.{name})" for name in {"team", "owner"} & columns.keys()}
        terms |= {name: f"service_of(k.{name})" for name in {"service"} & columns.keys()}
        if {"cluster", "team", "service"} <= columns.keys():
            joins += " left join moved_payers as p using (day, cluster, team, service)"
            terms |= {name: f"coalesce(p.{name}_now, {terms[name]})" for name in ("team", "service")}
            workload = "coalesce(k.workload, p.workload)"  # format 1 kept the tasks' costs without it
    if "workload" in columns:
        # A load covers all the workloads that one which it named has since been split into.
        only = "true" if step.stage == LISTENING.name else "w.is_main"
        joins += f" left join moved_workloads as w on w.day = k.day and w.workload = {workload} and {only}"
        terms["workload"] = "coalesce(w.workload_now, k.workload)"
        for pattern, ratio in ((r"(.*_)?cost", "w.cost_ratio"), (r"(.*_)?gpu_hours|gpus", "w.gpu_ratio")):
            for name in filter(re.compile(pattern).fullmatch, columns):
                terms[name] = f"if({ratio} <> 1, (k.{name} * {ratio})::{columns[name]}, k.{name})"
    listed = ", ".join(f'({term})::{columns[name]} as "{name}"' for name, term in terms.items())
    # By name, so that a column added since then is there, and empty.
    kept = f"{no_rows(columns)} union all by name {rows} where day between $first_day and $last_day"
    return f"select {'distinct' * (step.stage == LISTENING.name)} {listed} from ({kept}) as k{joins}"
