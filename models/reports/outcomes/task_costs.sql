-- One row a service: the working cost of one task, over its tasks that requests name.
with tasks as (
    select service, task_id, sum(cost) as cost
    from task_work
    where in_period(day) and list_contains($services::varchar[], service)
    group by all
)
-- Summed as decimals, since a sum of doubles differs from one run to the next.
select service, count(*) as traced_tasks, sum(cost)::double / count(*) as mean_cost,
    quantile_cont(cost::double, 0.5) as median_cost, quantile_cont(cost::double, 0.95) as p95_cost
from tasks
group by all
