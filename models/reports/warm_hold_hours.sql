-- One row per workload and hour of the day, for the $top workloads that waited at the greatest cost.
with hours as (
    select workload, hour, sum(waiting_cost) as waiting_cost, sum(cost) as cost
    from warm_hours
    where in_view(day, cluster, team, service)
    group by all
),
totals as (
    select workload, sum(waiting_cost) as total
    from hours
    group by all
    having total > 0
    order by total desc, workload
    limit $top
)
select workload, hour, waiting_cost, cost, waiting_cost / nullif(cost, 0) as waiting_share
from hours
join totals using (workload)
order by total desc, workload, hour
