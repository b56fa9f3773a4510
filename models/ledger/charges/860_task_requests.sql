-- One row a request that names a task, in each window, with the working cost that it took or its hosted API's.
-- publish: by day, visible by team
-- needs: published_task_costs, published_api_task_costs
with paid as (from published_task_costs union all from published_api_task_costs)
select day, cluster, coalesce(r.to_team, team) as team, service, task_id, started_at,
    money(sum(coalesce(part(money(cost), r.running, r.weight, r.total), money(cost)))) as cost
from paid
left join recharge_parts as r using (day, team, service, workload)
where day between $first_day and $last_day
group by all
