-- One row a request that names a task, in each window, with the working cost that it took or its hosted API's.
-- publish: by day, visible by team
with paid as (
    from task_costs
    union all
    select day, cluster, workload, team, service, task_id, started_at, cost
    from api_costs
    where task_id is not null and (is_priced or cost <> 0)
)
select day, cluster, coalesce(r.to_team, team) as team, service, task_id, started_at,
    money(sum(money(cost * coalesce(r.weight / r.total, 1)))) as cost
from paid
left join recharge_parts as r using (day, team, service, workload)
group by all
