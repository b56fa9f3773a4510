-- One row per service: the working cost of the tasks that finished in the period, each over its whole life, and of the
-- period's work that has no outcome record. A service without outcomes goes by the tasks that it worked on.
with tasks as (
    select service, task_id, result, sum(cost) as cost, sum(retry_cost) as retry_cost
    from task_work
    where list_contains($services::varchar[], service)
        and (in_period(finish_day) or in_period(day) and service not in (select service from outcome_loads))
    group by all
),
-- Summed as decimals, since a sum of doubles differs from one run to the next.
traced as (
    select service, count(*) as traced_tasks, sum(cost)::double / count(*) as mean_cost,
        quantile_cont(cost::double, 0.5) as median_cost, quantile_cont(cost::double, 0.95) as p95_cost,
        sum(if(result = 'verified', cost, 0)) as verified_cost, sum(if(result = 'late', cost, 0)) as late_cost,
        sum(if(result = 'failed', cost, 0)) as failed_cost, sum(if(result = 'pending', cost, 0)) as pending_cost,
        sum(retry_cost) as retry_cost
    from tasks
    group by all
),
others as (
    select service, sum(unrecorded) as unrecorded, sum(unnamed) as unnamed
    from (
        select day, service, cost as unrecorded, 0 as unnamed from task_work_daily where result is null
        union all
        select day, service, 0, cost from unnamed_work
    )
    semi join outcome_coverage using (day, service)
    where in_period(day)
    group by all
),
-- Requests are rounded one by one, so a remainder under a millionth of their cost is only that rounding.
parts as (
    select *, pending_cost + coalesce(unrecorded, 0) as ungraded_cost,
        if(unnamed > 1e-6 * (verified_cost + late_cost + failed_cost + ungraded_cost), round(unnamed, 6), 0) as unnamed_cost
    from traced
    left join others using (service)
)
select service, traced_tasks, mean_cost, median_cost, p95_cost,
    verified_cost + late_cost + failed_cost + ungraded_cost + unnamed_cost as working_cost,
    verified_cost, late_cost, failed_cost, ungraded_cost, unnamed_cost, retry_cost
from parts
order by working_cost desc, service
