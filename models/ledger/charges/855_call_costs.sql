-- One row per call that names a task or a step, in each window, and payer after the re-charges.
-- needs: published_task_costs, published_api_task_costs
with paid as (from published_task_costs union all by name select *, 0 as gpu_hours from published_api_task_costs),
repeated as (select distinct day, call from published_usage_steps where is_repeated)
select day, cluster, workload, coalesce(r.to_team, team) as team, service, task_id, customer, call, started_at,
    repeated.call is not null as is_repeated, is_priced is not false as is_priced,
    coalesce(part(money(cost), r.running, r.weight, r.total), money(cost)) as cost,
    (3600 * gpu_hours * coalesce(r.weight / r.total, 1))::decimal(24, 9) as gpu_seconds
from paid
left join recharge_parts as r using (day, team, service, workload)
left join repeated using (day, call)
where day between $first_day and $last_day and (task_id is not null or call is not null)
