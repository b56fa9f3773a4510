"""Runs a step for compacted days. A summary comes from its kept files, under today's names and prices."""

import re
from dataclasses import replace
from datetime import date

from models.builder.draft import Draft
from models.core import sql
from models.core.days import month_of
from models.ledger.compacted import kept_tables, stand_ins
from models.ledger.stages import LEDGER, LISTENING
from models.ledger.steps import Step
from models.published.manifest import no_rows
from models.warehouse.compactions import kept_rows

KEPT_STAGES = (LISTENING, LEDGER)


def run_compacted(draft: Draft, step: Step, batch: list[date]) -> None:
    if step is stand_ins().get(step.table):
        draft.compute(step)
    elif step.table not in kept_tables(step.stage):
        draft.run(step)
    else:
        columns = draft.manifest.shapes[step.stage][step.table]["columns"]
        with kept_rows(draft.con, step.table, [month_of(batch[0]), *map(str, batch)]) as rows:
            select = no_rows(columns)
            if rows:
                # By name, so that a column added since then is there, and empty.
                select += f" union all by name {rows} where day between $first_day and $last_day"
                select = _restated(select, columns, has_moves=step.stage == LEDGER.name)
            draft.compute(replace(step, select=select))


def _restated(kept: str, columns: dict[str, str], has_moves: bool) -> str:
    """Goes by the columns' names, so that a new summary needs nothing of its own."""
    terms = {name: f'k."{name}"' for name in columns}
    terms |= {name: f"team_of(k.{name})" for name in ("team", "owner") if name in columns}
    terms |= {name: f"service_of(k.{name})" for name in ("service",) if name in columns}
    joins, cost_ratio, gpu_ratio = "", "1", "1"
    if has_payer := has_moves and {"cluster", "team", "service"} <= columns.keys():
        joins += " left join moved_payers as p using (day, cluster, team, service)"
        terms |= {name: f"coalesce(p.{name}_now, {terms[name]})" for name in ("team", "service")}
        cost_ratio = "if(p.day is null, 1, p.cost_ratio)"
    if has_moves and "workload" in columns:
        joins += " left join moved_workloads as w using (day, workload)"
        # Format 1 kept the costs of tasks without their workload.
        terms["workload"] = f"coalesce(w.workload_now, k.workload{', p.workload_now' * has_payer})"
        cost_ratio, gpu_ratio = f"if(w.day is null, {cost_ratio}, w.cost_ratio)", "if(w.day is null, 1, w.gpu_ratio)"
    elif "workload" in columns:
        # A load covers the workloads that it named, and so bears on the days after these.
        joins += f" left join ({sql.text('builder/renamed_workloads')}) as w using (day, workload)"
        terms["workload"] = "coalesce(w.workload_now, k.workload)"
    for pattern, ratio in ((r"(.*_)?cost", cost_ratio), (r"(.*_)?gpu_hours|gpus", gpu_ratio)):
        for name in filter(re.compile(pattern).fullmatch, columns):
            terms[name] = f"if({ratio} = 1, k.{name}, (k.{name} * {ratio})::{columns[name]})"
    listed = ", ".join(f'({term})::{columns[name]} as "{name}"' for name, term in terms.items())
    return f"select {'' if has_moves else 'distinct'} {listed} from ({kept}) as k{joins}"
