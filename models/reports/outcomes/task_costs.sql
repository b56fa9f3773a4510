-- One row a service: the working cost of one task, over its tasks that requests name.
with tasks as (
    select service, task_id, sum(cost)::double as cost
    from task_work
    where list_contains($services::varchar[], service)
    group by all
)
select service, count(*) as traced_tasks, avg(cost) as mean_cost,
    quantile_cont(cost, 0.5) as median_cost, quantile_cont(cost, 0.95) as p95_cost
from tasks
group by all
